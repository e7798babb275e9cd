# One library for each folder. Each may use only those that it lists.
function(covpath_library name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;USES")
  list(TRANSFORM ARG_SOURCES PREPEND ${name}/)
  add_library(covpath_${name} STATIC ${ARG_SOURCES})
  target_include_directories(covpath_${name} PUBLIC .)
  target_link_libraries(covpath_${name} PUBLIC ${ARG_USES})
  set_target_properties(covpath_${name} PROPERTIES
    ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

covpath_library(support
  SOURCES Filter.cpp Isolate.cpp Lines.cpp Paths.cpp Text.cpp
  USES covpath_llvm fmt::fmt)
covpath_library(store
  SOURCES Binaries.cpp Data.cpp Events.cpp Folders.cpp MapReader.cpp
    Packing.cpp Runs.cpp Signature.cpp TraceFiles.cpp TraceReader.cpp
  USES covpath_support covpath_format PkgConfig::ZSTD)
covpath_library(source
  SOURCES Exclusions.cpp Git.cpp Operands.cpp SourceText.cpp Statements.cpp
  USES covpath_support)
covpath_library(graph
  SOURCES Changes.cpp Copies.cpp Decisions.cpp Files.cpp Names.cpp Project.cpp
    Replay.cpp Selector.cpp TestCode.cpp
  USES covpath_source covpath_store)
covpath_library(suite
  SOURCES Tests.cpp
  USES covpath_store)
covpath_library(criteria
  SOURCES Checklist.cpp Coverage.cpp Criterion.cpp DataFlow.cpp DefUse.cpp
    Measure.cpp PathMatcher.cpp PrimePaths.cpp Requirements.cpp
  USES covpath_graph covpath_suite)
covpath_library(run
  SOURCES BoostTest.cpp Cases.cpp Catch2.cpp CTest.cpp Doctest.cpp Frameworks.cpp
    GoogleTest.cpp Processes.cpp Recorder.cpp Scheduler.cpp Suites.cpp Verdict.cpp
    Xml.cpp
  USES covpath_suite Boost::headers)
covpath_library(prune
  SOURCES Cbc.cpp Costs.cpp Cover.cpp Needs.cpp Pruning.cpp Reduce.cpp Skips.cpp
    Verification.cpp
  USES covpath_criteria covpath_run PkgConfig::CBC)
covpath_library(logic
  SOURCES Assignment.cpp Operations.cpp Solver.cpp Terms.cpp Z3.cpp
  USES covpath_support PkgConfig::Z3)
covpath_library(prove
  SOURCES Arithmetic.cpp Findings.cpp Flow.cpp Goals.cpp Invariants.cpp Loops.cpp
    Machine.cpp Memory.cpp Paths.cpp Prepare.cpp Program.cpp Prover.cpp Reasons.cpp
    Routes.cpp Shape.cpp Verdicts.cpp Workers.cpp
  USES covpath_criteria covpath_logic)
covpath_library(signature
  SOURCES DataType.cpp DataValue.cpp DebugTypes.cpp DeclaredSizes.cpp Guesses.cpp
    Shapes.cpp Signature.cpp Uses.cpp
  USES covpath_format covpath_source)
covpath_library(harness
  SOURCES Checks.cpp Code.cpp Hooks.cpp Image.cpp Modules.cpp Runner.cpp Server.cpp
    Tables.cpp Thunks.cpp Toolchain.cpp
  USES covpath_prove covpath_run covpath_signature)
covpath_library(symbolic
  SOURCES Executor.cpp Library.cpp Shadow.cpp Trail.cpp Unknowns.cpp
  USES covpath_harness)
covpath_library(testfile
  SOURCES Declarations.cpp Editor.cpp Expectations.cpp FileWriter.cpp Initializers.cpp
    Literals.cpp Stamp.cpp Table.cpp TableWriter.cpp
  USES covpath_logic covpath_signature)
covpath_library(generate
  SOURCES Bench.cpp Builder.cpp Choice.cpp Dictionary.cpp Enliven.cpp Explorer.cpp
    Fitting.cpp Generator.cpp Goals.cpp Libraries.cpp Mutator.cpp Novelty.cpp
    Packaging.cpp Plainness.cpp Prober.cpp Rehearsal.cpp Search.cpp Selection.cpp
    Shrinker.cpp Sources.cpp Steering.cpp Tracker.cpp
  USES covpath_prune covpath_symbolic covpath_testfile)
covpath_library(report
  SOURCES Cobertura.cpp Comparison.cpp GenerationReport.cpp JsonReport.cpp Lcov.cpp
    LineView.cpp Markdown.cpp ProofReport.cpp PruneReport.cpp Sentences.cpp Summary.cpp
    Table.cpp TextReport.cpp Trace.cpp
  USES covpath_generate)
covpath_library(draw
  SOURCES Dot.cpp Graphviz.cpp
  USES covpath_criteria PkgConfig::GRAPHVIZ)
covpath_library(html
  SOURCES FunctionData.cpp Site.cpp SiteFolder.cpp SuiteData.cpp
  USES covpath_draw covpath_report)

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
