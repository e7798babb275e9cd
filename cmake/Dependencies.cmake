# Finds the libraries that covpath uses. tools/packages.txt names their packages.

include(FindLlvms)
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS program_options)
find_package(fmt 8 REQUIRED CONFIG)
find_package(PkgConfig REQUIRED)
pkg_check_modules(CBC REQUIRED IMPORTED_TARGET cbc>=2.10)
pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET cpp-httplib>=0.11)
pkg_check_modules(CURL REQUIRED IMPORTED_TARGET libcurl>=7.66)
pkg_check_modules(GRAPHVIZ REQUIRED IMPORTED_TARGET libgvc>=2.42)
pkg_check_modules(SECCOMP REQUIRED IMPORTED_TARGET libseccomp>=2.5)
pkg_check_modules(Z3 REQUIRED IMPORTED_TARGET z3>=4.8.12)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd>=1.4)
