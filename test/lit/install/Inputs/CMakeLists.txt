cmake_minimum_required(VERSION 3.22)
project(arguments C)
find_package(covpath REQUIRED)

add_library(headers INTERFACE)
add_executable(arguments arguments.c)
target_link_libraries(arguments PRIVATE headers)
covpath_instrument(headers)
export(TARGETS headers FILE exported.cmake)

add_custom_target(data ALL COMMAND ${CMAKE_COMMAND} -E touch data.txt)
add_custom_target(further COMMAND ${CMAKE_COMMAND} -E touch further.txt)
add_dependencies(covpath-run further)

enable_testing()
add_test(NAME without COMMAND sh -c "test -f data.txt -a -f further.txt && ./arguments")
add_test(NAME with COMMAND arguments 1)
