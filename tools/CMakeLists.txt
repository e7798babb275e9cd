add_executable(covpath
  Clean.cpp Command.cpp Flags.cpp Inputs.cpp Main.cpp Report.cpp Trace.cpp)
target_link_libraries(covpath PRIVATE covpath_report Boost::program_options)
target_compile_definitions(covpath PRIVATE COVPATH_VERSION="${PROJECT_VERSION}")
