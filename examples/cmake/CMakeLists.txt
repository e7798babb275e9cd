# A CMake project with GoogleTest.
#
#   cmake -B build -DCMAKE_CXX_COMPILER=clang++
#   cmake --build build --target covpath-report covpath-prune
#   cmake --build build --target covpath-test-pruned

cmake_minimum_required(VERSION 3.22)
project(postage CXX)

set(COVPATH_GIT_URL "" CACHE STRING "Fetch and build covpath from here, if it is not installed")
if(COVPATH_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(covpath GIT_REPOSITORY ${COVPATH_GIT_URL} GIT_TAG HEAD)
  FetchContent_MakeAvailable(covpath)
else()
  find_package(covpath REQUIRED)
endif()
find_package(GTest REQUIRED)

add_library(postage src/postage.cpp)
target_include_directories(postage PUBLIC src)

add_executable(postage_test test/postage_test.cpp)
target_link_libraries(postage_test PRIVATE postage GTest::gtest_main)

enable_testing()
include(GoogleTest)
gtest_discover_tests(postage_test)

covpath_instrument(postage postage_test)
