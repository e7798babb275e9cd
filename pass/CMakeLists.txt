add_library(covpath_pass OBJECT
  Bitcode.cpp Bundler.cpp Checkpoints.cpp Expand.cpp Expression.cpp
  HiddenBranches.cpp Includes.cpp Instrument.cpp Linkage.cpp
  MapWriter.cpp Markers.cpp Outcomes.cpp Plan.cpp Probes.cpp Roles.cpp
  ScopeExits.cpp Selection.cpp ShortCircuits.cpp SourceFiles.cpp SourceGraph.cpp
  Symbols.cpp TailCalls.cpp TestHooks.cpp Variables.cpp Walk.cpp)
target_link_libraries(covpath_pass PUBLIC covpath_format covpath_llvm_headers)
target_compile_options(covpath_pass PRIVATE -fno-exceptions)
set_target_properties(covpath_pass PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_library(covpath_plugin MODULE Plugin.cpp)
target_link_libraries(covpath_plugin PRIVATE covpath_pass ${CMAKE_DL_LIBS})
target_compile_definitions(covpath_plugin PRIVATE COVPATH_VERSION="${PROJECT_VERSION}")
set_target_properties(covpath_plugin PROPERTIES PREFIX "" OUTPUT_NAME covpath)
add_dependencies(covpath_plugin covpath_rt covpath_rt_static)
