// The stage `select`: shrinking, covering, and the oracle.

#include "Sample.h"
#include "testgen/select/Minimize.h"
#include "testgen/select/Oracle.h"
#include "testgen/select/Shrink.h"

namespace covpath::testgen {
namespace {

TEST(Select, ShrinksAListTogetherWithItsLength) {
  DataType number = *builtinType("int");
  Signature signature{"f",
                      {{{pointerTo(number), "values"},
                        {.extent = Shape::Counted, .counter = 1}},
                       {{number, "n"}}}};
  DataValue least =
      shrink(signature, {.parts = {numbers({7, 9000, 41, 2}), {4}}}, 600,
             [](const DataValue &input) {
               return llvm::any_of(input[0].parts, [](const DataValue &one) {
                 return one.bits >= 12 && one.bits < 100'000;
               });
             });
  EXPECT_EQ(least, (DataValue{.parts = {numbers({12}), {1}}}));
}

TEST(Select, KeepsTheFewestTestsThatMeetAllGoals) {
  Sample sample("int odd(unsigned n) { if (n & 1) return 1; return 0; }");
  std::vector<TestCase> candidates;
  for (uint64_t n : {1001, 77, 500, 64, 9})
    candidates.push_back(sample.call("odd", numbers({n})));
  std::multiset<uint64_t> answers;
  for (const TestCase &test :
       minimize(sample.evaluatorFor("odd"), candidates, Sample::ample)) {
    EXPECT_LT(test.input()[0].bits, 9U);
    answers.insert(test.answer().result.bits);
  }
  EXPECT_EQ(answers, (std::multiset<uint64_t>{0, 1}));
}

TEST(Select, RejectsAnAnswerThatDependsOnEarlierTests) {
  Sample sample(
      "int next(int step) { static int count; return count += step; }");
  TestCase first = sample.call("next", numbers({2})),
           second = sample.call("next", numbers({3}));
  recordAnswers(*sample.harness, {}, {&first, &second});
  EXPECT_EQ(first.answer().result.bits, 2U);
  EXPECT_EQ(second.observed().kind, Observation::Unusable);
}

} // namespace
} // namespace covpath::testgen
