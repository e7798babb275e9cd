cmake_minimum_required(VERSION 3.22)
project(covpath VERSION 0.1.0 LANGUAGES C CXX ASM
  DESCRIPTION "Path coverage for C and C++")

option(COVPATH_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(COVPATH_WERROR "Treat compiler warnings as errors" OFF)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(BuildSettings)
include(Dependencies)

add_subdirectory(rt)
add_subdirectory(pass)
add_subdirectory(analyzer)
add_subdirectory(tools)

if(COVPATH_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
