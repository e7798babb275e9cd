// The stages of a whole program's tests that need no program to run.

#include "testgen/programs/data/GivenLimits.h"
#include "testgen/programs/data/Limits.h"
#include "testgen/programs/search/Classes.h"
#include "testgen/programs/search/Shaper.h"
#include "testgen/programs/select/Selection.h"

#include <gtest/gtest.h>

namespace covpath::testgen::programs {
namespace {

/// A count `n`, and then as many numbers `x`.
Form listForm() {
  Form form;
  form.fields = {
      {.name = "n", .isNumber = true, .range = {1, 9}, .isCount = true},
      {.name = "x", .isNumber = true, .range = {1, 50}, .isCounted = true}};
  form.relations = {{Relation::Counts, 0, 1}};
  return form;
}

Tokens listOf(const std::vector<int> &values) {
  Tokens tokens{{0, std::to_string(values.size())}};
  for (int value : values)
    tokens.push_back({1, std::to_string(value)});
  return tokens;
}

TEST(Programs, NamesTheLimitThatAnInputBreaks) {
  Form form = listForm();
  EXPECT_EQ(breachOf(form, listOf({3, 50})), "");
  EXPECT_EQ(breachOf(form, listOf({3, 51})), "`x` is outside its limits");
  EXPECT_EQ(breachOf(form, {{0, "2"}, {1, "3"}}),
            "`x` is not as many as n says");
  form.relations.push_back({Relation::Distinct, 1, 1});
  EXPECT_EQ(breachOf(form, listOf({3, 4, 3})), "`x` is not distinct");
}

TEST(Programs, WidensOnlyTheLimitsThatWereNotGiven) {
  Form form = listForm();
  admit(form, listOf({-4}));
  EXPECT_EQ(form.fields[1].range, (Range{-4, 50}));
  ASSERT_FALSE(overrule(form, "x=0..2*10^3", /*isAlphabet=*/false));
  admit(form, listOf({-7}));
  EXPECT_EQ(form.fields[1].range, (Range{0, 2000}));
}

TEST(Programs, ReadsRangesFromAStatement) {
  auto rangeOfX = [](StringRef statement) {
    Form form = listForm();
    readStatement(form, statement, {listOf({3, 40})});
    return form.fields[1].range;
  };
  EXPECT_EQ(rangeOfX("Read $0 \\le x_i \\le 10^4$."), (Range{0, 10'000}));
  EXPECT_EQ(rangeOfX("Read n (1 <= n <= 5) marks from 0 to 100.\n"),
            (Range{0, 100}));
  // It could mean either number, or the example breaks it.
  EXPECT_EQ(rangeOfX("Read n marks from 0 to 100.\n"), (Range{1, 50}));
  EXPECT_EQ(rangeOfX("With 1 <= x <= 30."), (Range{1, 50}));
}

TEST(Programs, TellsANegativeAnswerThatTheInputDoesNotExplain) {
  EXPECT_TRUE(hasStrayNegative(listOf({3}), "change -20\n"));
  EXPECT_TRUE(hasStrayNegative(listOf({3}), "0:-1\n"));
  EXPECT_FALSE(hasStrayNegative(listOf({-3}), "-20\n"));
  EXPECT_FALSE(hasStrayNegative(listOf({3}), "-1\n"));
  EXPECT_FALSE(hasStrayNegative(listOf({3}), "10-20\n"));
}

TEST(Programs, GivesEachOrderOfThreeValuesAClass) {
  std::set<std::vector<uint32_t>> distinct;
  for (int code = 0; code < 27; ++code)
    distinct.insert(
        classesOf(listForm(), {},
                  listOf({code % 3 + 2, code / 3 % 3 + 2, code / 9 + 2}), {}));
  EXPECT_EQ(distinct.size(), 13U);
}

TEST(Programs, KeepsAListAsLongAsItsCountSays) {
  Form form = listForm();
  Builds builds;
  Random random(1);
  Shaper shaper(form, builds, random);
  Tokens tokens = listOf({3, 4});
  std::set<size_t> sizes;
  for (int step = 0; step < 500; ++step) {
    shaper.change(tokens, {});
    shaper.conform(tokens);
    ASSERT_EQ(breachOf(form, tokens), "");
    sizes.insert(tokens.size() - 1);
  }
  EXPECT_EQ(sizes.size(), 9U);
}

TEST(Programs, KeepsTheExamplesAndTheFewestOtherTests) {
  std::vector<Candidate> candidates{{{{{}, "example"}}, {0}, true},
                                    {{{{}, "one"}}, {1}},
                                    {{{{}, "other"}}, {2}},
                                    {{{{}, "both"}}, {0, 1, 2}}};
  Texts kept;
  for (const Candidate &test : chooseFewest(candidates).tests)
    kept.push_back(test.input.text);
  EXPECT_EQ(kept, (Texts{"example", "both"}));
}

} // namespace
} // namespace covpath::testgen::programs
