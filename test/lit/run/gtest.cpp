// RUN: %make_object && cp %s cases.cpp
// RUN: build() { %cxx cases.cpp sign.o -lgtest -lgtest_main -o tests "$@"; }
// RUN: build
// RUN: GTEST_TOTAL_SHARDS=9 GTEST_SHARD_INDEX=1 exits 1 covpath run -j1 -- ./tests \
// RUN:   | FileCheck %s
// CHECK: failed: Bad.Fails (exit code 1)
// CHECK: cases.cpp:{{[0-9]+}}: Failure
// CHECK: crashed: Bad.Crashes (signal 6
// CHECK: not run: Bad.Leaves (the program did not write a whole report)
// CHECK: 13 tests: 9 passed, 1 skipped, 1 not run, 1 failed, 1 crashed

// RUN: %json | show.py outcomes | %exactly --check-prefix=ALL
// ALL: Bad.Crashes: crashed 1
// ALL: Bad.Fails: failed 1
// ALL: Bad.Leaves: not-run 1
// ALL: Bad.Skips: skipped 0
// ALL: Few/Values.Sign/0: passed 1
// ALL: Few/Values.Sign/1: passed 1
// ALL: Odd.a-b: passed 2
// ALL: Odd.a_b: passed 1
// ALL: Odd.é <&>: passed 1
// ALL: Sign.Empty: passed 0
// ALL: Sign.Negative: passed 1
// ALL: Sign.Zero: passed 1
// ALL: SignDeathTest.Child: passed 1

// The filter runs just the kept tests, and one that is added later. No filter
// names a-b without a_b, so those two stay together.
// RUN: covpath clean && covpath run -- ./tests '--gtest_filter=-Bad.*'
// RUN: covpath prune --verify --keep 'Odd.a_b' --format gtest >filter
// RUN: covpath prune --keep 'Odd.a_b' --format kept >kept
// RUN: FileCheck %s --check-prefix=KEPT <kept
// KEPT: Odd.a-b
// KEPT-NEXT: Odd.a_b
// KEPT-NEXT: Sign.Empty
// A plain run of the whole program stands in for no test.
// RUN: ./tests '--gtest_filter=-Bad.*' >/dev/null
// RUN: covpath prune --keep 'Odd.a_b' --verify --format gtest | diff - filter
// RUN: build -DLATER && ./tests "$(cat filter):Bad.*" >output
// RUN: sed -n 's/^\[ RUN      \] //p' output | sort | diff - <(echo Later.Added | sort - kept)

// Only the whole program retires tests.
// RUN: exits 1 covpath run -- ./tests >/dev/null && build
// RUN: exits 0 covpath run -- ./tests --gtest_filter=Sign.Zero | not grep retired
// RUN: exits 1 covpath run -- ./tests | grep -F 'retired 1 test that the suite no longer has (Later.Added)'
// RUN: exits 2 covpath run -- ./tests --gtest_filter=None | grep 'lists no test to run'

// A suite whose setup fails skips its cases, and that is still a failure.
// RUN: BROKEN=1 exits 1 covpath run -- ./tests --gtest_filter=Few/Values.Sign/0 | grep -x '1 test: 1 failed'

// Listing the tests, as CMake does after a build, is no test.
// RUN: covpath clean && ./tests --gtest_list_tests && not test -e covpath-out

#include <gtest/gtest.h>

extern "C" int sign(int);

TEST(Sign, Negative) { EXPECT_EQ(sign(-1), -1); }
TEST(Sign, Zero) { EXPECT_EQ(sign(0), 0); }
TEST(Sign, Empty) {}
TEST(Sign, DISABLED_Off) { sign(1); }
TEST(SignDeathTest, Child) { EXPECT_DEATH((sign(1), abort()), ""); }
TEST(Bad, Fails) { EXPECT_EQ(sign(0), 1); }
TEST(Bad, Crashes) { sign(0), abort(); }
TEST(Bad, Leaves) { sign(0), _exit(0); }
TEST(Bad, Skips) { GTEST_SKIP(); }
#ifdef LATER
TEST(Later, Added) {}
#endif

struct Values : testing::TestWithParam<int> {
  static void SetUpTestSuite() { ASSERT_FALSE(getenv("BROKEN")); }
};
TEST_P(Values, Sign) { EXPECT_EQ(sign(GetParam()), 1); }
INSTANTIATE_TEST_SUITE_P(Few, Values, testing::Values(1, 2));

struct Odd : testing::Test {
  int value;
  explicit Odd(int value) : value(value) {}
  void TestBody() override { sign(value); }
};
static auto *add(const char *name, int value) {
  return testing::RegisterTest("Odd", name, nullptr, nullptr, __FILE__, __LINE__,
                               [=] { return new Odd(value); });
}
static auto *added = (add("a-b", -1), add("a_b", 0), add("é <&>", -1));
