# A script: runs the tests of BUILD but those that the file SKIPPED matches.

if(NOT EXISTS "${SKIPPED}")
  message(FATAL_ERROR "The suite has not been pruned yet. Build the target covpath-prune first")
endif()
file(READ "${SKIPPED}" pattern)
string(REGEX REPLACE "\n$" "" pattern "${pattern}")
execute_process(COMMAND "${CMAKE_CTEST_COMMAND}" -C "${CONFIG}" -E "${pattern}" --output-on-failure
  WORKING_DIRECTORY "${BUILD}" COMMAND_ERROR_IS_FATAL ANY)
