# One library for each folder. Each may use only those that it lists.
function(covpath_library name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "USES")
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(covpath_${name} STATIC ${sources})
  target_include_directories(covpath_${name} PUBLIC .)
  target_link_libraries(covpath_${name} PUBLIC ${ARG_USES})
  set_target_properties(covpath_${name} PROPERTIES
    ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

covpath_library(support USES covpath_llvm fmt::fmt)
covpath_library(store USES covpath_support covpath_format PkgConfig::ZSTD)
covpath_library(source USES covpath_support)
covpath_library(graph USES covpath_source covpath_store)
covpath_library(suite USES covpath_store)
covpath_library(criteria USES covpath_graph covpath_suite)
covpath_library(run USES covpath_suite Boost::headers)
covpath_library(prune USES covpath_criteria covpath_run PkgConfig::CBC)
covpath_library(logic USES covpath_support PkgConfig::Z3)
covpath_library(prove USES covpath_criteria covpath_logic)
covpath_library(signature USES covpath_format covpath_source)
covpath_library(harness USES covpath_prove covpath_run covpath_signature)
covpath_library(symbolic USES covpath_harness)
covpath_library(testfile USES covpath_logic covpath_signature)
covpath_library(generate USES covpath_prune covpath_symbolic covpath_testfile)
covpath_library(report USES covpath_generate)
covpath_library(draw USES covpath_criteria PkgConfig::GRAPHVIZ)
covpath_library(html USES covpath_draw covpath_report)

file(GLOB assets CONFIGURE_DEPENDS html/assets/*.css html/assets/*.html html/assets/*.js)
set(embed ${PROJECT_SOURCE_DIR}/cmake/EmbedAssets.cmake)
add_custom_command(OUTPUT Assets.cpp DEPENDS ${embed} ${assets} VERBATIM
  COMMAND ${CMAKE_COMMAND} "-DFILES=${assets}" -DOUTPUT=Assets.cpp -P ${embed})
# Apart from covpath_html, whose sources the linter reads without building.
add_library(covpath_assets STATIC ${CMAKE_CURRENT_BINARY_DIR}/Assets.cpp)
target_include_directories(covpath_assets PRIVATE .)
set_target_properties(covpath_assets PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(covpath_html PRIVATE covpath_assets)

# Cached proofs hold only for the prover that found them, and its LLVM.
file(GLOB prover_files CONFIGURE_DEPENDS logic/* prove/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${prover_files})
set(revision ${COVPATH_ANALYZER_VERSION})
foreach(file IN LISTS prover_files)
  file(SHA256 ${file} hash)
  string(SHA256 revision "${revision}${hash}")
endforeach()
string(SUBSTRING ${revision} 0 16 revision)
set_source_files_properties(prove/Findings.cpp PROPERTIES
  COMPILE_DEFINITIONS COVPATH_PROVER_REVISION=0x${revision}U)
