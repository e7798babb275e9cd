# Finds the libraries that covpath uses. tools/packages.txt names their packages.

find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19/lib/cmake/llvm)
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS program_options)
find_package(fmt 8 REQUIRED CONFIG)
find_package(PkgConfig REQUIRED)
pkg_check_modules(CBC REQUIRED IMPORTED_TARGET cbc>=2.10)
pkg_check_modules(GRAPHVIZ REQUIRED IMPORTED_TARGET libgvc>=2.42)
pkg_check_modules(Z3 REQUIRED IMPORTED_TARGET z3>=4.8.12)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd>=1.4)

# The plugin takes LLVM's symbols from the clang that loads it.
add_library(covpath_llvm_headers INTERFACE)
target_include_directories(covpath_llvm_headers SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
if(NOT LLVM_ENABLE_RTTI)
  message(FATAL_ERROR "covpath needs an LLVM built with LLVM_ENABLE_RTTI")
endif()

add_library(covpath_llvm INTERFACE)
target_link_libraries(covpath_llvm INTERFACE covpath_llvm_headers LLVM)
