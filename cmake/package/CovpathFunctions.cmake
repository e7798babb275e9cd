# What a project gets from find_package(covpath) or from FetchContent. The manual's
# page on builds describes it.

include_guard(GLOBAL)
if(CMAKE_VERSION VERSION_LESS 3.19)
  message(FATAL_ERROR "covpath's CMake functions need CMake 3.19 or later")
endif()
cmake_policy(PUSH)
cmake_policy(VERSION 3.19)

option(COVPATH_MUTANTS "Compile covpath's mutants in, and prune so as to keep their kills" OFF)

function(_covpath_import bin lib include)
  if(TARGET covpath::covpath)
    return()
  endif()
  add_executable(covpath::covpath IMPORTED GLOBAL)
  set_property(TARGET covpath::covpath PROPERTY IMPORTED_LOCATION "${bin}/covpath")
  add_library(covpath::plugin MODULE IMPORTED GLOBAL)
  set_property(TARGET covpath::plugin PROPERTY IMPORTED_LOCATION "${lib}/covpath.so")
  add_library(covpath::headers INTERFACE IMPORTED GLOBAL)
  set_property(TARGET covpath::headers PROPERTY INTERFACE_INCLUDE_DIRECTORIES "${include}")
endfunction()

function(_covpath_check_compilers)
  set(others "")
  foreach(language C CXX)
    if(CMAKE_${language}_COMPILER_ID STREQUAL "Clang")
      set(has_clang ON)
    elseif(CMAKE_${language}_COMPILER_LOADED)
      list(APPEND others ${language})
    endif()
  endforeach()
  if(NOT has_clang)
    message(FATAL_ERROR "covpath_instrument needs clang. Configure a new build folder with "
      "-DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++")
  endif()
  set_property(GLOBAL PROPERTY _covpath_unmeasured "${others}")
endfunction()

# covpath_instrument(TARGET...)
function(covpath_instrument)
  if(ARGC EQUAL 0)
    message(FATAL_ERROR "covpath_instrument needs a target")
  endif()
  _covpath_check_compilers()
  get_property(plugin TARGET covpath::plugin PROPERTY IMPORTED_LOCATION)
  if(COVPATH_MUTANTS)
    string(REGEX REPLACE "\\.so$" "-mutants.so" plugin "${plugin}")
  endif()
  get_property(headers TARGET covpath::headers PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
  set(is_clang "$<OR:$<COMPILE_LANG_AND_ID:C,Clang>,$<COMPILE_LANG_AND_ID:CXX,Clang>>")
  foreach(target IN LISTS ARGN)
    if(NOT TARGET ${target})
      message(FATAL_ERROR "covpath_instrument: there is no target '${target}'")
    endif()
    get_property(real TARGET ${target} PROPERTY ALIASED_TARGET)
    if(real)
      set(target ${real})
    endif()
    # A library of headers is measured in the targets that use it.
    get_property(type TARGET ${target} PROPERTY TYPE)
    set(scope PRIVATE)
    if(type STREQUAL "INTERFACE_LIBRARY")
      set(scope INTERFACE)
    endif()
    target_compile_options(${target} ${scope}
      "$<BUILD_INTERFACE:$<${is_clang}:-g>>"
      "$<BUILD_INTERFACE:$<${is_clang}:-fpass-plugin=${plugin}>>")
    target_include_directories(${target} SYSTEM ${scope} "$<BUILD_INTERFACE:${headers}>")
    if(TARGET covpath-build)
      add_dependencies(${target} covpath-build)
    endif()
    set_property(GLOBAL APPEND PROPERTY _covpath_targets ${target})
  endforeach()
  if(NOT TARGET covpath-run)
    _covpath_add_targets()
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _covpath_finish)
  endif()
endfunction()

function(_covpath_warn_of_other_compilers targets)
  get_property(languages GLOBAL PROPERTY _covpath_unmeasured)
  set(C_pattern "\\.c$")
  set(CXX_pattern "\\.(cc|cpp|cxx|C)$")
  foreach(language IN LISTS languages)
    foreach(target IN LISTS targets)
      get_property(sources TARGET ${target} PROPERTY SOURCES)
      list(FILTER sources INCLUDE REGEX "${${language}_pattern}")
      if(sources)
        message(WARNING "covpath cannot measure the ${language} files of ${target}, since "
          "CMAKE_${language}_COMPILER is not clang")
      endif()
    endforeach()
  endforeach()
endfunction()

# The targets below a folder that a plain build makes.
function(_covpath_built_by_default folder result)
  set(found "")
  get_property(targets DIRECTORY "${folder}" PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_property(type TARGET ${target} PROPERTY TYPE)
    get_property(is_left_out TARGET ${target} PROPERTY EXCLUDE_FROM_ALL)
    if(NOT is_left_out AND NOT type STREQUAL "INTERFACE_LIBRARY")
      list(APPEND found ${target})
    endif()
  endforeach()
  get_property(children DIRECTORY "${folder}" PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    get_property(is_left_out DIRECTORY "${child}" PROPERTY EXCLUDE_FROM_ALL)
    if(NOT is_left_out)
      _covpath_built_by_default("${child}" inner)
      list(APPEND found ${inner})
    endif()
  endforeach()
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# It runs last, when all targets are known.
function(_covpath_finish)
  get_property(instrumented GLOBAL PROPERTY _covpath_targets)
  _covpath_warn_of_other_compilers("${instrumented}")
  _covpath_built_by_default("${CMAKE_SOURCE_DIR}" built)
  add_dependencies(covpath-run ${built} ${instrumented})
  add_dependencies(covpath-test-pruned ${built} ${instrumented})
endfunction()

function(_covpath_add_targets)
  get_property(command TARGET covpath::covpath PROPERTY IMPORTED_LOCATION)
  # Not covpath-out, where a run by hand or by a plain ctest would add to it.
  set(data --dir "${CMAKE_BINARY_DIR}/covpath-data")
  set(skipped "${CMAKE_BINARY_DIR}/covpath-skipped.txt")
  # From the sources, so that the project's covpath.ini counts.
  set(manner WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}" USES_TERMINAL VERBATIM COMMAND_EXPAND_LISTS)

  add_custom_target(covpath-run ${manner}
    COMMAND "${command}" run ${data} --ctest "${CMAKE_BINARY_DIR}"
      "$<$<BOOL:${CMAKE_CONFIGURATION_TYPES}>:--;-C;$<CONFIG>>")
  # A gate that fails stops only the second command, so that both reports appear.
  add_custom_target(covpath-report ${manner}
    COMMAND sh -c [["$@" || test $? = 1]] sh
      "${command}" report ${data} --format html -o "${CMAKE_BINARY_DIR}/covpath-html"
    COMMAND "${command}" report ${data} --format text)
  add_custom_target(covpath-prune ${manner}
    COMMAND "${command}" prune ${data} "$<$<BOOL:${COVPATH_MUTANTS}>:--mutants>"
      --format ctest -o "${skipped}")
  add_custom_target(covpath-test-pruned ${manner}
    COMMAND "${CMAKE_COMMAND}" "-DBUILD=${CMAKE_BINARY_DIR}" "-DSKIPPED=${skipped}"
      "-DCONFIG=$<CONFIG>" -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/RunPruned.cmake")
  add_dependencies(covpath-report covpath-run)
  add_dependencies(covpath-prune covpath-run)
endfunction()

cmake_policy(POP)
