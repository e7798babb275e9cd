find_package(GTest REQUIRED CONFIG)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
find_program(COVPATH_LIT NAMES lit.py lit REQUIRED
  HINTS ${LLVM_INSTALL_PREFIX}/build/utils/lit ${LLVM_TOOLS_BINARY_DIR})
find_program(COVPATH_CLANG clang REQUIRED PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)

add_executable(unit_tests
  unit/CoverTest.cpp unit/IdListTest.cpp unit/IsolateTest.cpp unit/LogicTest.cpp
  unit/NumberingTest.cpp unit/RequirementsTest.cpp unit/TextTest.cpp unit/TraceTest.cpp
  ../pass/Checkpoints.cpp)
target_include_directories(unit_tests PRIVATE ..)
target_link_libraries(unit_tests PRIVATE
  covpath_report covpath_rt_static GTest::gtest_main)
set_target_properties(unit_tests PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
include(GoogleTest)
gtest_discover_tests(unit_tests DISCOVERY_MODE PRE_TEST)

add_subdirectory(fuzz)

set(COVPATH_CATCH2_V3 "" CACHE PATH "Where Catch2 v3 is installed, to test against it too")
set(suites builds command criteria data formats graph pass prove prune report run runtime textbook)
if(COVPATH_CATCH2_V3)
  list(APPEND suites catch2v3)
endif()
configure_file(lit/lit.site.cfg.in lit/lit.site.cfg @ONLY)
foreach(suite IN LISTS suites)
  add_test(NAME lit.${suite}
    COMMAND Python3::Interpreter -B ${COVPATH_LIT} -v ${CMAKE_CURRENT_BINARY_DIR}/lit/${suite})
endforeach()
