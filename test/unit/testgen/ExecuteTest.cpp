// The stage `execute`: real runs of tests.

#include "Sample.h"

namespace covpath::testgen {
namespace {

TEST(Execute, RunsTheStepsOfATestInOneProcess) {
  Sample sample(R"(
    static int total;
    void share(int n) { total = 60 / n; }
    int plus(int n) { return total + n; })");
  auto afterSharing = [&](uint64_t n) {
    TestCase test = sample.call("plus", numbers({1}));
    test.steps.insert(test.steps.begin(),
                      sample.call("share", numbers({n})).steps[0]);
    sample.harness->confirm(test);
    return test;
  };
  EXPECT_EQ(afterSharing(4).answer().result.bits, 16U);
  EXPECT_EQ(afterSharing(0).observed().what, "division by zero");

  afterSharing(4);
  TestCase alone = sample.call("plus", numbers({1}));
  sample.harness->confirm(alone);
  EXPECT_EQ(alone.answer().result.bits, 1U);
}

TEST(Execute, ObservesOutputsOverrunsAndUnsetMemory) {
  Sample sample(R"(
    void twice(int values[2], int last) { for (int i = 0; i <= last; ++i) values[i] *= 2; }
    int unset(void) { int cells[2]; return cells[1]; })");
  auto twice = [&](uint64_t last) {
    TestCase test = sample.call("twice", {.parts = {numbers({3, 4}), {last}}});
    sample.harness->confirm(test);
    return test;
  };
  EXPECT_EQ(twice(1).answer().after[0], numbers({6, 8}));
  EXPECT_EQ(twice(2).observed().what, "it reaches past the end of `values`");

  TestCase test = sample.call("unset", {});
  sample.harness->confirm(test);
  EXPECT_EQ(test.observed().kind, Observation::Unusable);
}

} // namespace
} // namespace covpath::testgen
