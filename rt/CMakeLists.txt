add_library(covpath_format INTERFACE)
target_include_directories(covpath_format INTERFACE .)

# Adds the libraries TARGET and TARGET_static. The options that follow go to both
# the compiler and the linker.
function(covpath_runtime target processor folder)
  add_library(${target}_objects OBJECT
    Cases.cpp Folder.cpp ForkServer.cpp Frameworks.cpp Mutants.cpp Process.cpp Record.cpp
    Settings.cpp Skips.cpp System.cpp TraceWriter.cpp cpu/${processor}.S)
  target_link_libraries(${target}_objects PUBLIC covpath_format)
  # Recording must make no hidden call to libc or the C++ library, whatever flags
  # the rest of the build has.
  set(isolation -O2 ${COVPATH_FLAGS_${processor}} -fno-builtin -fno-exceptions -fno-rtti
    -fno-stack-protector -fno-sanitize=all -fno-lto -U_FORTIFY_SOURCE -U_GLIBCXX_ASSERTIONS)
  target_compile_options(${target}_objects PRIVATE ${ARGN} "$<$<COMPILE_LANGUAGE:CXX>:${isolation}>")
  set_target_properties(${target}_objects PROPERTIES UNITY_BUILD OFF POSITION_INDEPENDENT_CODE ON)

  add_library(${target} SHARED $<TARGET_OBJECTS:${target}_objects>)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME covpath_rt SOVERSION 1 LINKER_LANGUAGE C
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}${folder})
  target_link_options(${target} PRIVATE ${ARGN}
    LINKER:--as-needed LINKER:--no-undefined LINKER:-z,now LINKER:-z,nodelete)

  add_library(${target}_static STATIC $<TARGET_OBJECTS:${target}_objects>)
  set_target_properties(${target}_static PROPERTIES OUTPUT_NAME covpath_rt_static
    ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_ARCHIVE_OUTPUT_DIRECTORY}${folder})
endfunction()

covpath_runtime(covpath_rt ${CMAKE_SYSTEM_PROCESSOR} "")

# Clang also builds the runtime for each other processor whose libraries it finds.
set(others ${COVPATH_PROCESSORS})
list(REMOVE_ITEM others ${CMAKE_SYSTEM_PROCESSOR})
set(built "")
list(TRANSFORM CMAKE_SYSROOT PREPEND --sysroot= OUTPUT_VARIABLE sysroot)
foreach(processor IN LISTS others)
  set(option --target=${processor}-linux-gnu)
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/trial.cpp "#include <atomic>\nint main() {}\n")
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} ${option} ${sysroot} trial.cpp -o trial
    WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} RESULT_VARIABLE status ERROR_QUIET)
  if(status EQUAL 0)
    covpath_runtime(covpath_rt_${processor} ${processor} /covpath/${processor} ${option})
    add_dependencies(covpath_rt covpath_rt_${processor} covpath_rt_${processor}_static)
    list(APPEND built ${processor})
  else()
    message(STATUS "covpath: no runtime for ${processor}, as the compiler cannot build for it")
  endif()
endforeach()
set(COVPATH_CROSS_PROCESSORS ${built} PARENT_SCOPE)

configure_file(include/covpath.h ${PROJECT_BINARY_DIR}/include/covpath.h COPYONLY)

# The main program round the functions that `covpath generate` runs.
add_library(covpath_harness_main STATIC
  harness/Globals.cpp harness/Heap.cpp harness/Hooks.cpp harness/NodeHooks.cpp
  harness/Program.cpp harness/Sequence.cpp harness/Server.cpp harness/Variables.cpp)
target_link_libraries(covpath_harness_main PRIVATE covpath_format)
target_compile_options(covpath_harness_main PRIVATE -O2 -fno-exceptions -fno-rtti
  -fno-sanitize=all -fno-lto -U_FORTIFY_SOURCE -U_GLIBCXX_ASSERTIONS)
# The linker must be able to take some of its files and leave the others.
set_target_properties(covpath_harness_main PROPERTIES
  OUTPUT_NAME harness UNITY_BUILD OFF POSITION_INDEPENDENT_CODE ON
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/covpath)

add_executable(covpath_confine confine/Confine.cpp)
target_link_libraries(covpath_confine PRIVATE PkgConfig::SECCOMP)
target_link_options(covpath_confine PRIVATE LINKER:--as-needed)
set_target_properties(covpath_confine PROPERTIES
  OUTPUT_NAME confine RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/lib/covpath>)
