# The language, warnings and output folders of every target.

include(${PROJECT_SOURCE_DIR}/rt/cpu/Processors.cmake)
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT CMAKE_SYSTEM_PROCESSOR IN_LIST COVPATH_PROCESSORS)
  message(FATAL_ERROR "covpath runs only on Linux, on x86-64 or AArch64")
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

# Most of the compiler's time would go into reading LLVM's headers again and again.
option(CMAKE_UNITY_BUILD "Compile each folder as one file" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# An expression keeps a generator from adding a folder for each configuration.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin>)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/lib>)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/lib>)

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
# Clang 19 blames callers for what libstdc++ 12 does inside std::stable_sort, and
# a new LLVM deprecates functions whose successors the older ones lack.
add_compile_options(-Wno-deprecated-declarations)
if(COVPATH_WERROR)
  add_compile_options(-Werror)
endif()

find_program(COVPATH_CCACHE ccache)
if(COVPATH_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Depend mode spares a run of the preprocessor. The sloppiness and clang's option let
  # ccache keep the files that use a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER
    env CCACHE_DEPEND=1 CCACHE_SLOPPINESS=pch_defines,time_macros ${COVPATH_CCACHE})
  add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()
