# A script: runs the tests of BUILD but those that the file SKIPPED matches.

if(NOT EXISTS "${SKIPPED}")
  message(FATAL_ERROR "The suite has not been pruned yet. Build the target covpath-prune first")
endif()
file(READ "${SKIPPED}" pattern)
string(REGEX REPLACE "\n$" "" pattern "${pattern}")
# What this run records is not wanted.
set(ENV{COVPATH_DIR} "${BUILD}/covpath-scratch")
execute_process(COMMAND "${CMAKE_CTEST_COMMAND}" -C "${CONFIG}" -E "${pattern}" --output-on-failure
  WORKING_DIRECTORY "${BUILD}" RESULT_VARIABLE status)
file(REMOVE_RECURSE "$ENV{COVPATH_DIR}")
if(NOT status EQUAL 0)
  message(FATAL_ERROR "The pruned suite failed")
endif()
