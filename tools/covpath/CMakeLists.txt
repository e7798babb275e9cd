file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX /Main.cpp$)
add_library(covpath_commands OBJECT ${sources})
target_include_directories(covpath_commands PUBLIC .)
target_precompile_headers(covpath_commands REUSE_FROM covpath_support)
target_link_libraries(covpath_commands PUBLIC Boost::program_options
  covpath_changes covpath_html covpath_justify covpath_mutate covpath_prove covpath_prune
  covpath_query covpath_testgen)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(covpath_commands
  PUBLIC COVPATH_VERSION="${PROJECT_VERSION}"
  PRIVATE COVPATH_BIN_TO_LIB="${bin_to_lib}" ${COVPATH_LLVM_RANGE})

add_executable(covpath Main.cpp)
target_link_libraries(covpath PRIVATE covpath_commands)
add_dependencies(covpath covpath_harness_main covpath_confine)
set_target_properties(covpath PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

add_executable(describe_commands describe/Describe.cpp)
target_link_libraries(describe_commands PRIVATE covpath_commands)
function(covpath_describe kind name)
  set(template ${CMAKE_CURRENT_SOURCE_DIR}/describe/${name}.in)
  add_custom_command(OUTPUT ${name} DEPENDS describe_commands ${template} VERBATIM
    COMMAND describe_commands ${kind} ${template} ${name})
  add_custom_target(covpath_${kind} ALL DEPENDS ${name})
endfunction()
covpath_describe(man covpath.1)
covpath_describe(bash covpath.bash)

add_executable(count_steps EXCLUDE_FROM_ALL ../benchmark/CountSteps.cpp)
target_link_libraries(count_steps PRIVATE covpath_store)
set_target_properties(count_steps describe_commands PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
