option(COVPATH_LIBFUZZER "Link the fuzz target with libFuzzer" OFF)

add_executable(fuzz_readers Readers.cpp)
target_link_libraries(fuzz_readers PRIVATE covpath_criteria covpath_report)
set_target_properties(fuzz_readers PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
if(COVPATH_LIBFUZZER)
  target_compile_definitions(fuzz_readers PRIVATE COVPATH_LIBFUZZER)
  target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer)
else()
  target_sources(fuzz_readers PRIVATE Replay.cpp)
endif()
