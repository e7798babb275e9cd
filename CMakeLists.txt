cmake_minimum_required(VERSION 3.22)

if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  include(cmake/Subproject.cmake)
  return()
endif()

project(covpath VERSION 0.1.0 LANGUAGES C CXX ASM
  DESCRIPTION "Path coverage for C and C++")

option(COVPATH_TESTS "Build the tests" OFF)
option(COVPATH_WERROR "Treat compiler warnings as errors" OFF)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(GNUInstallDirs)
include(BuildSettings)
include(Dependencies)

add_subdirectory(rt)
add_subdirectory(pass)
add_subdirectory(analyzer)
add_subdirectory(tools/covpath)
include(Install)
include(DebianPackage)

if(COVPATH_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
