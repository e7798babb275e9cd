include(Layers)

set(scripts ${PROJECT_SOURCE_DIR}/cmake)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB_RECURSE all_files CONFIGURE_DEPENDS *.h *.cpp)
add_custom_command(OUTPUT includes.checked VERBATIM
  DEPENDS ${all_files} ${scripts}/Layers.cmake ${scripts}/CheckIncludes.cmake
  COMMAND ${CMAKE_COMMAND} -P ${scripts}/CheckIncludes.cmake
  COMMAND ${CMAKE_COMMAND} -E touch includes.checked)
add_custom_target(covpath_includes DEPENDS includes.checked)

foreach(name IN LISTS COVPATH_LIBRARIES)
  file(GLOB_RECURSE files_${name} ${COVPATH_FOLDER_${name}}/*.h ${COVPATH_FOLDER_${name}}/*.cpp)
  add_library(covpath_${name} STATIC ${files_${name}})
  add_dependencies(covpath_${name} covpath_includes)
  cmake_path(GET COVPATH_FOLDER_${name} PARENT_PATH floor)
  target_include_directories(covpath_${name} PUBLIC ${floor})
  list(TRANSFORM COVPATH_USES_${name} PREPEND covpath_ OUTPUT_VARIABLE used)
  target_link_libraries(covpath_${name} PUBLIC ${used})
  if(NOT name STREQUAL support)
    target_precompile_headers(covpath_${name} REUSE_FROM covpath_support)
  endif()
  set_target_properties(covpath_${name} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(file IN LISTS files_${name})
    cmake_path(GET file PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${file} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endforeach()

# Most folders read these, so they are compiled once. Executables do not reuse them, since
# clang refuses to mix -fPIC and -fPIE.
target_precompile_headers(covpath_support PRIVATE
  <chrono> <deque> <filesystem> <list> <map> <mutex> <random> <set> <thread> <fmt/format.h>
  <llvm/ADT/BitVector.h> <llvm/ADT/MapVector.h> <llvm/ADT/Sequence.h> <llvm/ADT/SetVector.h>
  <llvm/ADT/StringExtras.h> <llvm/ADT/StringSet.h> <llvm/IR/DebugInfoMetadata.h>
  <llvm/IR/IRBuilder.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h> <llvm/Support/FileSystem.h>
  <llvm/Support/JSON.h> <llvm/Support/MemoryBuffer.h> <llvm/Support/Parallel.h>
  <llvm/Support/Path.h> <llvm/Support/Process.h> <llvm/Support/Regex.h>)

target_link_libraries(covpath_support PUBLIC covpath_format covpath_llvm fmt::fmt)
target_link_libraries(covpath_logic PUBLIC PkgConfig::Z3)
target_link_libraries(covpath_chat PRIVATE PkgConfig::CURL)
target_link_libraries(covpath_http PRIVATE PkgConfig::HTTPLIB)
target_link_libraries(covpath_cover PRIVATE PkgConfig::CBC)
target_link_libraries(covpath_store PRIVATE PkgConfig::ZSTD)
target_link_libraries(covpath_draw PRIVATE PkgConfig::GRAPHVIZ)
target_link_libraries(covpath_run PRIVATE Boost::headers)
target_link_libraries(covpath_testgen PRIVATE covpath_libclang)

# Adds to a library the source that SCRIPT writes from the files that follow.
# It gets a target of its own, since the linter reads the library without building.
function(covpath_generated library script salt)
  add_custom_command(OUTPUT ${script}.cpp DEPENDS ${scripts}/${script}.cmake ${ARGN} VERBATIM
    COMMAND ${CMAKE_COMMAND} "-DFILES=${ARGN}" "-DSALT=${salt}" -DOUTPUT=${script}.cpp
            -P ${scripts}/${script}.cmake)
  add_library(${library}_data OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${script}.cpp)
  target_include_directories(${library}_data PRIVATE features output)
  set_target_properties(${library}_data PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_link_libraries(${library} PRIVATE ${library}_data)
endfunction()

file(GLOB assets CONFIGURE_DEPENDS
  output/html/assets/*.css output/html/assets/*.html output/html/assets/*.js)
covpath_generated(covpath_html EmbedAssets "" ${assets})

# Cached proofs hold only for the code that found them: the prover, every library
# that it can reach, and the file formats.
file(GLOB prover_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rt/format/*)
foreach(name IN LISTS COVPATH_REACH_prove)
  list(APPEND prover_files ${files_${name}})
endforeach()
covpath_generated(covpath_prove HashSources
  "LLVM ${COVPATH_ANALYZER_VERSION}, Z3 ${Z3_VERSION}" ${prover_files})
