# Finds each LLVM that has headers, and sets:
#
#   COVPATH_LLVM_<N>          the prefix of version N
#   COVPATH_PLUGIN_VERSIONS   the versions that get a plugin, rising
#   COVPATH_ANALYZER_VERSION  the newest of them
#   COVPATH_LLVM_RANGE        definitions for code that names the supported versions
#   covpath_llvm              the target for that version's library
#   covpath_libclang          the target for its libclang, which reads headers

set(COVPATH_OLDEST_LLVM 14)
set(COVPATH_OLDEST_ANALYZER_LLVM 19)
set(COVPATH_NEWEST_LLVM 22)
set(COVPATH_LLVM_RANGE
  COVPATH_OLDEST_LLVM=${COVPATH_OLDEST_LLVM} COVPATH_NEWEST_LLVM=${COVPATH_NEWEST_LLVM})
set(COVPATH_LLVM_PREFIXES "" CACHE STRING "Where further LLVMs are installed")
set(COVPATH_LLVM_VERSIONS "" CACHE STRING "Use only these versions of LLVM; empty for all")

file(GLOB system_llvms /usr/lib/llvm-* /usr/lib/llvm[0-9]* /usr/lib64/llvm[0-9]* /usr/lib/llvm/*)
set(COVPATH_PLUGIN_VERSIONS "")
foreach(prefix IN LISTS COVPATH_LLVM_PREFIXES CMAKE_PREFIX_PATH system_llvms ITEMS /usr/local /usr)
  set(header ${prefix}/include/llvm/Config/llvm-config.h)
  if(NOT EXISTS ${header} OR NOT EXISTS ${prefix}/include/llvm/IR/Module.h)
    if(prefix IN_LIST COVPATH_LLVM_PREFIXES)
      message(FATAL_ERROR "COVPATH_LLVM_PREFIXES: there is no ${header}")
    endif()
    continue()
  endif()
  file(STRINGS ${header} line REGEX "^#define LLVM_VERSION_MAJOR ")
  string(REGEX MATCH "[0-9]+" version "${line}")
  if(version GREATER_EQUAL COVPATH_OLDEST_LLVM AND version LESS_EQUAL COVPATH_NEWEST_LLVM
      AND NOT version IN_LIST COVPATH_PLUGIN_VERSIONS
      AND (NOT COVPATH_LLVM_VERSIONS OR version IN_LIST COVPATH_LLVM_VERSIONS))
    list(APPEND COVPATH_PLUGIN_VERSIONS ${version})
    set(COVPATH_LLVM_${version} ${prefix})
  endif()
endforeach()
foreach(version IN LISTS COVPATH_LLVM_VERSIONS)
  if(NOT version IN_LIST COVPATH_PLUGIN_VERSIONS)
    message(FATAL_ERROR "Found no usable LLVM ${version}. Install llvm-${version}-dev, "
      "or add its prefix to COVPATH_LLVM_PREFIXES")
  endif()
endforeach()
list(SORT COVPATH_PLUGIN_VERSIONS COMPARE NATURAL)

# An LLVM reads the bitcode of older ones, but not of newer ones.
set(COVPATH_ANALYZER_VERSION 0 ${COVPATH_PLUGIN_VERSIONS})
list(GET COVPATH_ANALYZER_VERSION -1 COVPATH_ANALYZER_VERSION)
if(COVPATH_ANALYZER_VERSION LESS COVPATH_OLDEST_ANALYZER_LLVM)
  message(FATAL_ERROR "covpath needs an LLVM from ${COVPATH_OLDEST_ANALYZER_LLVM} to "
    "${COVPATH_NEWEST_LLVM}. Install llvm-${COVPATH_OLDEST_ANALYZER_LLVM}-dev, or add a "
    "prefix to COVPATH_LLVM_PREFIXES")
endif()
set(prefix ${COVPATH_LLVM_${COVPATH_ANALYZER_VERSION}})
find_library(COVPATH_LIBLLVM_${COVPATH_ANALYZER_VERSION} NAMES LLVM-${COVPATH_ANALYZER_VERSION} LLVM
  PATHS ${prefix}/lib ${prefix}/lib64 NO_DEFAULT_PATH)
execute_process(COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} ${prefix}/bin/llvm-config --has-rtti
  OUTPUT_VARIABLE has_rtti)
if(NOT COVPATH_LIBLLVM_${COVPATH_ANALYZER_VERSION} OR has_rtti MATCHES NO)
  message(FATAL_ERROR "The analyzer needs the LLVM in ${prefix} as a shared library with "
    "RTTI. COVPATH_LLVM_VERSIONS can leave that version out")
endif()
add_library(covpath_llvm INTERFACE)
target_include_directories(covpath_llvm SYSTEM INTERFACE ${prefix}/include)
# Through a link, the command would get a run path that hides the library's package.
file(REAL_PATH ${COVPATH_LIBLLVM_${COVPATH_ANALYZER_VERSION}} library)
target_link_libraries(covpath_llvm INTERFACE ${library})

set(libclang COVPATH_LIBCLANG_${COVPATH_ANALYZER_VERSION})
find_library(${libclang} NAMES clang PATHS ${prefix}/lib ${prefix}/lib64 NO_DEFAULT_PATH)
if(NOT ${libclang} OR NOT EXISTS ${prefix}/include/clang-c/Index.h)
  message(FATAL_ERROR "The analyzer needs libclang with its headers in ${prefix}. Install "
    "libclang-${COVPATH_ANALYZER_VERSION}-dev, or leave that version out of COVPATH_LLVM_VERSIONS")
endif()
add_library(covpath_libclang INTERFACE)
file(REAL_PATH ${${libclang}} library)
target_link_libraries(covpath_libclang INTERFACE ${library})

list(JOIN COVPATH_PLUGIN_VERSIONS ", " versions)
message(STATUS "covpath: plugins for clang ${versions}; the analyzer uses LLVM ${COVPATH_ANALYZER_VERSION}")
