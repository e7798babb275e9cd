// A framework's cases run in batches, but a kill names the case that makes it.
// Only the last of the many cases checks anything.

// RUN: git init -q . && cp %S/../run/Inputs/sign.c . && %mutating_cc -c sign.c && mkdir tests && cp %s tests/cases.cpp
// RUN: check() { %clang --driver-mode=g++ -std=c++17 tests/cases.cpp sign.o -o program "$@"; \
// RUN:   covpath clean; covpath run -- ./program; rm -rf logs; COVPATH_DEBUG=logs %mutants >result; \
// RUN:   show.py mutants <result | grep '^7:' | sed 's/Cases.//' | %exactly; \
// RUN:   grep -E ' [3-9] tests from .*: as ever' logs/trials.log; grep -F '"untrusted_tests":[]' result; }
// RUN: check -DGOOGLE -lgtest -lgtest_main && check -DDOCTEST && check -DBOOST -lboost_unit_test_framework
// CHECK: 7: `return 1` became `return 2`: killed by checks
// CHECK: 7: `return 1` became `return 0`: killed by checks

// Under CTest a fixture runs round each trial, and a mutant in it shows in the
// test that needs it.
// RUN: cp %S/../run/Inputs/signs.c tests && %mutating_cc tests/signs.c sign.o -o signs && covpath clean
// RUN: echo 'add_test(clean rm made)' >CTestTestfile.cmake
// RUN: echo 'add_test(reads grep -x "sign 1" made)' >>CTestTestfile.cmake
// RUN: echo 'add_test(makes sh -c "test ! -e made && ./signs 5 >made")' >>CTestTestfile.cmake
// RUN: for role in 'clean CLEANUP' 'reads REQUIRED' 'makes SETUP'; do \
// RUN:   printf 'set_tests_properties(%%s PROPERTIES FIXTURES_%%s file)\n' $role >>CTestTestfile.cmake; done
// RUN: covpath run --ctest . && %mutants | show.py mutants | grep '^7:' | sed s/reads/checks/ | %exactly

extern "C" int sign(int);

#if defined(GOOGLE)
#include <gtest/gtest.h>
#define CASE(name) TEST(Cases, name)
#define HOLDS EXPECT_TRUE
#elif defined(DOCTEST)
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>
#define CASE(name) TEST_CASE(#name)
#define HOLDS CHECK
#else
#define BOOST_TEST_DYN_LINK
#define BOOST_TEST_MODULE cases
#include <boost/test/unit_test.hpp>
#define CASE BOOST_AUTO_TEST_CASE
#define HOLDS BOOST_CHECK
#endif

#define IDLE(name) CASE(name) { sign(1); }
IDLE(a) IDLE(b) IDLE(c) IDLE(d) IDLE(e) IDLE(f) IDLE(g) IDLE(h)
CASE(checks) { HOLDS(sign(1) == 1); }
