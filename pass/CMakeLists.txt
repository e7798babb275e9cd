file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX /Loader.cpp$)

# Mutants have a loader of their own, since a compiler cache ignores a macro that
# the source does not use, and a plugin can take no option under every clang.
function(covpath_loader target name entry)
  add_library(${target} MODULE loader/Loader.cpp)
  target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
  target_compile_definitions(${target} PRIVATE ${COVPATH_LLVM_RANGE} COVPATH_ENTRY="${entry}")
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name})
endfunction()
covpath_loader(covpath_plugin covpath llvmGetPassPluginInfo)
covpath_loader(covpath_mutants_plugin covpath-mutants covpathGetMutatingPluginInfo)
add_dependencies(covpath_plugin covpath_mutants_plugin covpath_rt covpath_rt_static)

# Each takes LLVM's symbols from the clang that loads it, which may lack RTTI.
foreach(version IN LISTS COVPATH_PLUGIN_VERSIONS)
  set(plugin covpath_llvm_${version})
  add_library(${plugin} MODULE ${sources})
  target_include_directories(${plugin} SYSTEM PRIVATE ${COVPATH_LLVM_${version}}/include)
  target_include_directories(${plugin} PRIVATE .)
  target_link_libraries(${plugin} PRIVATE covpath_format ${CMAKE_DL_LIBS})
  # An entry point has C linkage but returns a C++ type, as LLVM requires.
  target_compile_options(${plugin} PRIVATE -fno-exceptions -fno-rtti -Wno-return-type-c-linkage)
  target_compile_definitions(${plugin} PRIVATE COVPATH_VERSION="${PROJECT_VERSION}")
  # Nearly all of the compiler's time would go into LLVM's headers.
  set_target_properties(${plugin} PROPERTIES
    PREFIX "" OUTPUT_NAME llvm-${version} UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/covpath)
  add_dependencies(covpath_plugin ${plugin})
endforeach()
