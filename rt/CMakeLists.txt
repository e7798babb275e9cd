add_library(covpath_format INTERFACE)
target_include_directories(covpath_format INTERFACE .)

add_library(covpath_rt_objects OBJECT
  Cases.cpp CountStep.S Folder.cpp ForkServer.cpp Frameworks.cpp Mutants.cpp Process.cpp
  Record.cpp Settings.cpp Skips.cpp Stubs.S System.cpp TraceWriter.cpp Trampoline.S)
target_link_libraries(covpath_rt_objects PUBLIC covpath_format)
# Recording must leave vector registers alone and make no hidden call to libc or
# the C++ library, whatever flags the rest of the build has.
set(isolation -O2 -mno-sse -mno-mmx -fno-builtin -fno-exceptions -fno-rtti
  -fno-stack-protector -fno-sanitize=all -fno-lto
  -U_FORTIFY_SOURCE -U_GLIBCXX_ASSERTIONS)
target_compile_options(covpath_rt_objects PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${isolation}>")
set_target_properties(covpath_rt_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_library(covpath_rt SHARED $<TARGET_OBJECTS:covpath_rt_objects>)
set_target_properties(covpath_rt PROPERTIES SOVERSION 1 LINKER_LANGUAGE C)
target_link_options(covpath_rt PRIVATE
  LINKER:--as-needed LINKER:--no-undefined LINKER:-z,now LINKER:-z,nodelete)

add_library(covpath_rt_static STATIC $<TARGET_OBJECTS:covpath_rt_objects>)

configure_file(include/covpath.h ${PROJECT_BINARY_DIR}/include/covpath.h COPYONLY)

# The main program round the functions that `covpath generate` runs.
add_library(covpath_harness_main STATIC
  harness/Globals.cpp harness/Heap.cpp harness/Hooks.cpp harness/NodeHooks.cpp
  harness/Program.cpp harness/Sequence.cpp harness/Server.cpp harness/Variables.cpp)
target_link_libraries(covpath_harness_main PRIVATE covpath_format)
target_compile_options(covpath_harness_main PRIVATE -O2 -fno-exceptions -fno-rtti
  -fno-sanitize=all -fno-lto -U_FORTIFY_SOURCE -U_GLIBCXX_ASSERTIONS)
set_target_properties(covpath_harness_main PROPERTIES
  OUTPUT_NAME harness POSITION_INDEPENDENT_CODE ON
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/covpath)

add_executable(covpath_confine confine/Confine.cpp)
target_link_libraries(covpath_confine PRIVATE PkgConfig::SECCOMP)
target_link_options(covpath_confine PRIVATE LINKER:--as-needed)
set_target_properties(covpath_confine PROPERTIES
  OUTPUT_NAME confine RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/lib/covpath>)
