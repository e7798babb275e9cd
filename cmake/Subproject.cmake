# Serves a project that adds covpath with FetchContent or add_subdirectory.
#
# covpath gets a build of its own. The project's clang may be too old for its
# source, and the project's flags must not reach the plugin or the runtime.

include(ExternalProject)
include(ProcessorCount)
include(${CMAKE_CURRENT_LIST_DIR}/package/CovpathFunctions.cmake)

find_program(COVPATH_CXX_COMPILER NAMES clang++-19 g++ clang++ REQUIRED
  DOC "The compiler for covpath itself: clang 19, GCC 12, or a later one")
string(REGEX REPLACE "clang\\+\\+([^/]*)$" "clang\\1" c_compiler "${COVPATH_CXX_COMPILER}")
string(REGEX REPLACE "g\\+\\+([^/]*)$" "gcc\\1" c_compiler "${c_compiler}")
ProcessorCount(cores)

set(folder "${CMAKE_CURRENT_BINARY_DIR}/own")
ExternalProject_Add(covpath-build
  SOURCE_DIR "${CMAKE_CURRENT_SOURCE_DIR}"
  BINARY_DIR "${folder}"
  CMAKE_CACHE_ARGS
    -DCMAKE_BUILD_TYPE:STRING=Release
    "-DCMAKE_C_COMPILER:FILEPATH=${c_compiler}"
    "-DCMAKE_CXX_COMPILER:FILEPATH=${COVPATH_CXX_COMPILER}"
    -DCMAKE_C_FLAGS:STRING= -DCMAKE_CXX_FLAGS:STRING= -DCMAKE_EXE_LINKER_FLAGS:STRING=
    -DCMAKE_MODULE_LINKER_FLAGS:STRING= -DCMAKE_SHARED_LINKER_FLAGS:STRING=
    "-DCOVPATH_LLVM_PREFIXES:STRING=${COVPATH_LLVM_PREFIXES}"
    "-DCOVPATH_LLVM_VERSIONS:STRING=${COVPATH_LLVM_VERSIONS}"
  BUILD_COMMAND "${CMAKE_COMMAND}" --build . --config Release --parallel ${cores}
    --target covpath covpath_plugin
  BUILD_ALWAYS ON
  BUILD_BYPRODUCTS "${folder}/bin/covpath" "${folder}/lib/covpath.so"
  USES_TERMINAL_BUILD ON
  INSTALL_COMMAND "")
_covpath_import("${folder}/bin" "${folder}/lib" "${CMAKE_CURRENT_SOURCE_DIR}/rt/include")
