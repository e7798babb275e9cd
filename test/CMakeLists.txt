find_package(GTest REQUIRED CONFIG)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
# Every suite runs with this version, whose IR and tools some tests rely on.
set(main_version 19)
if(NOT main_version IN_LIST COVPATH_PLUGIN_VERSIONS)
  message(FATAL_ERROR "The tests need LLVM ${main_version}. Configure with -DCOVPATH_TESTS=OFF")
endif()
set(main_llvm ${COVPATH_LLVM_${main_version}})
find_program(COVPATH_LIT NAMES lit.py lit REQUIRED HINTS ${main_llvm}/build/utils/lit ${main_llvm}/bin)

file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${unit_sources} ../pass/map/Checkpoints.cpp)
target_include_directories(unit_tests PRIVATE .. ../pass)
target_link_libraries(unit_tests PRIVATE
  covpath_prove covpath_testgen covpath_rt_static GTest::gtest_main)
target_compile_definitions(unit_tests PRIVATE TEST_CLANG="${main_llvm}/bin/clang"
  TEST_PLUGIN="$<TARGET_FILE:covpath_plugin>" TEST_HARNESS="$<TARGET_FILE:covpath_harness_main>")
add_dependencies(unit_tests covpath_plugin covpath_harness_main)
# Headers take most of the compiler's time, so the tests are compiled as two files.
file(GLOB testgen_sources unit/testgen/*.cpp)
set_source_files_properties(${unit_sources} PROPERTIES UNITY_GROUP algorithms)
set_source_files_properties(${testgen_sources} PROPERTIES UNITY_GROUP testgen)
set_target_properties(unit_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_target_properties(unit_tests PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
include(GoogleTest)
gtest_discover_tests(unit_tests DISCOVERY_MODE PRE_TEST)

add_subdirectory(fuzz)

set(COVPATH_CATCH2_V3 "" CACHE PATH "Where Catch2 v3 is installed, to test against it too")
set(COVPATH_LLAMA "" CACHE PATH "A folder with bin/llama-server and model.gguf, to test a real model")
set(suites builds changes command criteria data formats generate graph install mcdc mutate pass programs
  prove prune query report run runtime textbook)
if(COVPATH_CATCH2_V3)
  list(APPEND suites catch2v3)
endif()
if(COVPATH_LLAMA)
  list(APPEND suites llama)
endif()
configure_file(lit/lit.site.cfg.in lit/lit.site.cfg @ONLY)
set(lit Python3::Interpreter -B ${COVPATH_LIT} -v)
foreach(suite IN LISTS suites)
  add_test(NAME lit.${suite} COMMAND ${lit} ${CMAKE_CURRENT_BINARY_DIR}/lit/${suite})
endforeach()

# On x86-64, the programs of these suites are also built for AArch64, and run under QEMU.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  if(NOT aarch64 IN_LIST COVPATH_CROSS_PROCESSORS)
    message(FATAL_ERROR "The tests need the runtime for AArch64. Build with clang, and install "
      "the packages that tools/packages.txt lists as `cross`")
  endif()
  set(emulated runtime graph mcdc/shapes.cpp)
  list(TRANSFORM emulated PREPEND ${CMAKE_CURRENT_BINARY_DIR}/lit/)
  add_test(NAME lit.aarch64 COMMAND ${lit} --param emulated ${emulated})
  add_test(NAME lit.cross COMMAND ${lit} ${CMAKE_CURRENT_BINARY_DIR}/lit/cross)
endif()

# The suites whose results could depend on the compiler run with the others too.
set(COVPATH_TEST_CLANGS "" CACHE STRING "Further versions of clang to test with")
set(portable builds criteria graph prove runtime textbook mcdc/twin.test mcdc/shapes.cpp report/jumps.c
  generate/kinds.test
  changes/nodes.test changes/classes.test changes/other_code.test generate/findings.test generate/library.test programs/forms.test query/points.test query/traces.test
  mutate/operators.test mutate/equivalents.c mutate/machinery.cpp
  mutate/places.c mutate/twins.test mutate/skipping.c run/cmocka.c run/unity.c)
list(TRANSFORM portable PREPEND ${CMAKE_CURRENT_BINARY_DIR}/lit/)
foreach(version IN LISTS COVPATH_TEST_CLANGS)
  if(NOT version IN_LIST COVPATH_PLUGIN_VERSIONS OR NOT EXISTS ${COVPATH_LLVM_${version}}/bin/clang)
    message(FATAL_ERROR "COVPATH_TEST_CLANGS: install clang-${version} and llvm-${version}-dev")
  endif()
  add_test(NAME lit.clang-${version}
    COMMAND ${lit} --param llvm=${COVPATH_LLVM_${version}} ${portable})
  # For AArch64, clang 14 cannot build the inputs with `ifunc` and `target_clones`.
  if(emulated AND version GREATER 14)
    add_test(NAME lit.clang-${version}-aarch64
      COMMAND ${lit} --param llvm=${COVPATH_LLVM_${version}} --param emulated ${emulated})
  endif()
endforeach()

# lit itself uses all cores.
get_directory_property(lit_tests TESTS)
list(FILTER lit_tests INCLUDE REGEX "^lit\\.")
set_tests_properties(${lit_tests} PROPERTIES RUN_SERIAL ON)
