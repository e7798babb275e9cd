// RUN: %make_object && cp %s cases.cpp
// RUN: %cxx cases.cpp sign.o -lboost_unit_test_framework -o tests
// RUN: exits 1 covpath run -- ./tests --log_level=all -- mine | FileCheck %s
// CHECK: failed: fails (exit code 201)
// CHECK: check sign(2) == 2 has failed
// CHECK: 6 tests: 4 passed, 1 skipped, 1 failed
// RUN: %json | show.py outcomes | %exactly --check-prefix=ALL
// ALL: fails: failed 1
// ALL: outer/inner/zero: passed 1
// ALL: outer/negative: passed 2
// ALL: outer/zero_again: passed 1
// ALL: positive: passed 1
// ALL: unready: skipped 0

// `negative` depends on `zero`, and so keeps it.
// RUN: covpath prune --verify --format dropped | grep -x outer/zero_again
// RUN: exits 201 ./tests "$(covpath prune --format boost)" | sed -n 's/^ran //p' \
// RUN:   | xargs | grep -x 'zero negative positive fails'
// RUN: exits 201 ./tests "$(covpath prune --keep '*' --format boost)" | grep -c '^ran' | grep -x 5
// RUN: exits 0 covpath run -- ./tests -t positive | grep 'counts as one test: -t needs all cases in one process'
// RUN: export BOOST_TEST_RUN_FILTERS=positive
// RUN: ./tests && exits 0 covpath run --dir one -- ./tests | grep -x '1 test: 1 passed'
// RUN: unset BOOST_TEST_RUN_FILTERS
// RUN: exits 1 covpath run --dir log -- ./tests --log_sink=own.log && grep 'has failed' own.log

#define BOOST_TEST_DYN_LINK
#define BOOST_TEST_MODULE Signs
#include <boost/test/unit_test.hpp>

#include <cstdio>

extern "C" int sign(int);
using namespace boost::unit_test;

#define BODY(name, value)                                                      \
  {                                                                            \
    std::puts("ran " name);                                                    \
    BOOST_CHECK(sign(value) == value);                                         \
  }

BOOST_AUTO_TEST_SUITE(outer)
BOOST_AUTO_TEST_SUITE(inner)
BOOST_AUTO_TEST_CASE(zero, *description("of: nothing")) BODY("zero", 0)
BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_CASE(negative, *depends_on("outer/inner/zero")) BODY("negative", -1)
BOOST_AUTO_TEST_CASE(zero_again) BODY("zero_again", 0)
BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_CASE(positive) BODY("positive", 1)
BOOST_AUTO_TEST_CASE(off, *disabled()) BODY("off", 1)
BOOST_AUTO_TEST_CASE(unready, *precondition([](test_unit_id) { return false; })) BODY("unready", 1)
BOOST_AUTO_TEST_CASE(fails) BODY("fails", 2)
