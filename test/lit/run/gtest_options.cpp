// GoogleTest's options work under covpath as they do without, or a note says that they do not.
// RUN: %make_object && cp %s cases.cpp && %clang --driver-mode=g++ cases.cpp sign.o -lgtest_main -lgtest -o tests
// RUN: failed() { sed -n 's/^\[  FAILED  \] \([A-Za-z_.]*\)$/\1/p;s/^failed: \([A-Za-z_.]*\) .*/\1/p' | sort -u; }
// RUN: agree() { COVPATH_DIR=plain exits 1 ./tests "$@" | failed >own; grep DISABLED own; \
// RUN:   exits 1 covpath run -- ./tests "$@" | failed | diff own -; }
// RUN: agree --gtest_also_run_disabled_tests
// RUN: GTEST_ALSO_RUN_DISABLED_TESTS=1 agree
// RUN: echo --gtest_also_run_disabled_tests >flags && agree --gtest_flagfile=flags
// RUN: covpath run -- ./tests --gtest_also_run_disabled_tests=0 | grep -x '2 tests: 2 passed'

// RUN: exits 0 covpath run -- ./tests --gtest_output=xml:own.xml | grep 'counts as one test: --gtest_output'
// RUN: grep -c '<testcase' own.xml | grep -x 3
// RUN: exits 0 covpath run -- ./tests --gtest_shuffle | grep 'warning: --gtest_shuffle has no effect'
// RUN: covpath run -- ./tests --gtest_list_tests | grep -x '1 test: 1 passed'

// A skip list holds the filter of the recorded run, wherever that came from.
// RUN: GTEST_FILTER='*.One' covpath run --dir some -- ./tests
// RUN: covpath prune --dir some --format gtest | grep -F -e '--gtest_filter=*.One-'

#include <gtest/gtest.h>
extern "C" int sign(int);
TEST(Sign, One) { EXPECT_EQ(sign(1), 1); }
TEST(Sign, Zero) { EXPECT_EQ(sign(0), 0); }
TEST(Sign, DISABLED_Wrong) { EXPECT_EQ(sign(-1), 1); }
