add_executable(covpath
  Clean.cpp Command.cpp Compare.cpp Config.cpp Criteria.cpp Flags.cpp Gate.cpp
  Graph.cpp IniFile.cpp Inputs.cpp Main.cpp Progress.cpp Prove.cpp Prune.cpp
  Report.cpp Run.cpp Running.cpp Trace.cpp Verify.cpp)
target_link_libraries(covpath PRIVATE covpath_html Boost::program_options)
target_compile_definitions(covpath PRIVATE COVPATH_VERSION="${PROJECT_VERSION}")

add_executable(count_steps EXCLUDE_FROM_ALL benchmark/CountSteps.cpp)
target_link_libraries(count_steps PRIVATE covpath_store)
set_target_properties(count_steps PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
