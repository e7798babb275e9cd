# A script: fails if a file of analyzer/ has an #include that Layers.cmake forbids.

cmake_minimum_required(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/Layers.cmake)

set(analyzer ${CMAKE_CURRENT_LIST_DIR}/../analyzer)
file(GLOB_RECURSE files RELATIVE ${analyzer} ${analyzer}/*.h ${analyzer}/*.cpp)
foreach(file IN LISTS files)
  # The generator's folders `sequences` and `programs` have the same stages as the generator.
  string(REGEX REPLACE "testgen/(sequences|programs)/" testgen/ staged ${file})
  string(REGEX MATCH "^[^/]+/([^/]+)/([^/]+)" _ ${staged})
  set(library ${CMAKE_MATCH_1})
  list(FIND COVPATH_STAGES_${library} "${CMAKE_MATCH_2}" stage)
  file(STRINGS ${analyzer}/${file} lines REGEX "^[ \t]*#[ \t]*include")
  foreach(line IN LISTS lines)
    string(REGEX REPLACE "testgen/(sequences|programs)/" testgen/ line "${line}")
    string(REGEX MATCH "[\"<](([^/\">]*)/?([^/\">]*)[^\">]*)" _ "${line}")
    set(header "${CMAKE_MATCH_1}")
    set(used "${CMAKE_MATCH_2}")
    list(FIND COVPATH_STAGES_${library} "${CMAKE_MATCH_3}" used_stage)
    if(header MATCHES "\\.\\./" OR
       (used IN_LIST COVPATH_LIBRARIES AND NOT used IN_LIST COVPATH_REACH_${library}) OR
       (used STREQUAL library AND stage GREATER -1 AND
        (used_stage EQUAL -1 OR used_stage GREATER stage)))
      message(SEND_ERROR " analyzer/${file} may not include ${header}. See cmake/Layers.cmake")
    endif()
  endforeach()
endforeach()
