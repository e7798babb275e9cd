// The stage `search`: goals, and sources of inputs.

#include "Sample.h"

namespace covpath::testgen {
namespace {

constexpr const char *lockSource = R"(
  int opens(unsigned code) {
    if (code * 2654435761u == 1234567u)
      return 1;
    return 0;
  })";

bool opensLock(const SearchResult &result) {
  return llvm::any_of(result.tests, [](const TestCase &test) {
    return test.answer().result.bits == 1;
  });
}

TEST(Search, NeedsTheSolverForWhatChanceCannotFind) {
  Sample sample(lockSource);
  EXPECT_FALSE(opensLock(
      search(sample.evaluatorFor("opens"), 1, Sample::ample, {makeSeeds})));
  EXPECT_TRUE(opensLock(search(sample.evaluatorFor("opens"), 1, Sample::ample,
                               {makeSeeds, makeSolver})));
}

TEST(Search, TakesAnySourceAndTellsItOfEveryTest) {
  static std::vector<uint64_t> heard;
  struct Hint : InputSource {
    StringRef name() const override { return "hint"; }
    bool propose(Submit submit) override {
      if (std::exchange(isSpent, true))
        return false;
      submit(TestCase::ofCall(0, numbers({1487251895U})));
      return true;
    }
    void learn(const Feedback &feedback) override {
      heard.push_back(feedback.test.input()[0].bits);
    }
    bool isSpent = false;
  };
  MakeSource makeHint = [](SearchState &) -> std::unique_ptr<InputSource> {
    return std::make_unique<Hint>();
  };
  Sample sample(lockSource);
  EXPECT_TRUE(opensLock(search(sample.evaluatorFor("opens"), 1, Sample::ample,
                               {makeSeeds, makeHint})));
  ASSERT_GT(heard.size(), 1U);
  EXPECT_EQ(heard.front(), 0U);
}

TEST(Goals, CountAComparisonOnlyWhereItDecidesTheAnswer) {
  Sample sample("int most(int a, int b) { return a < b ? b : a; }");
  Evaluator &evaluator = sample.evaluatorFor("most", /*mayFlip=*/true);
  auto decides = [&](uint64_t a, uint64_t b) {
    Evaluation test = evaluator.evaluate(sample.call("most", numbers({a, b})));
    EXPECT_EQ(test.reached.count(), 1U);
    EXPECT_FALSE(test.met.anyCommon(test.reached));
    evaluator.tryFlips(test, test.reached);
    return test.met.anyCommon(test.reached);
  };
  EXPECT_TRUE(decides(1, 5));
  EXPECT_FALSE(decides(5, 5));
}

} // namespace
} // namespace covpath::testgen
