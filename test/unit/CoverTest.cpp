// The set-cover solver against trying every subset.

#include "cover/Cover.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>
#include <set>

namespace covpath::cover {
namespace {

Problem randomProblem(unsigned seed) {
  std::mt19937 random(seed);
  auto below = [&](uint32_t limit) -> uint32_t { return random() % limit; };
  Problem problem;
  Item size = 2 + below(12);
  uint32_t costRange = std::array{1, 3, 10, 1000000000}[below(4)];
  bool hasPreferences = below(2) == 0;
  for (Item item = 0; item < size; ++item) {
    problem.costs.push_back(costRange == 1 ? 1 : below(costRange));
    problem.isPreferred.push_back(hasPreferences && below(2) == 0);
  }
  for (uint32_t count = below(30); count > 0; --count) {
    std::set<Item> row;
    for (uint32_t draws = 2 + below(3); draws > 0; --draws)
      row.insert(below(size));
    problem.rows.emplace_back(row.begin(), row.end());
  }
  for (uint32_t count = below(2) * below(6); count > 0; --count)
    problem.needs.push_back({below(size), below(size)});
  if (below(4) == 0)
    problem.pinned.push_back(below(size));
  return problem;
}

/// The cost, and then how many kept items are not preferred.
std::pair<uint64_t, size_t> rank(const Problem &problem,
                                 const std::vector<bool> &isKept) {
  size_t unpreferred = 0;
  for (Item item = 0; item < problem.size(); ++item)
    unpreferred += isKept[item] && !problem.isPreferred[item] ? 1 : 0;
  return {problem.costOf(isKept), unpreferred};
}

std::pair<uint64_t, size_t> bestRank(const Problem &problem) {
  std::pair<uint64_t, size_t> best{UINT64_MAX, 0};
  std::vector<bool> isKept(problem.size());
  for (uint32_t subset = 0; subset >> problem.size() == 0; ++subset) {
    for (Item item = 0; item < problem.size(); ++item)
      isKept[item] = (subset >> item & 1) != 0;
    if (problem.isSolvedBy(isKept))
      best = std::min(best, rank(problem, isKept));
  }
  return best;
}

void expectNothingSpare(const Problem &problem, std::vector<bool> isKept) {
  ASSERT_TRUE(problem.isSolvedBy(isKept));
  for (Item item = 0; item < problem.size(); ++item) {
    if (!isKept[item])
      continue;
    isKept[item] = false;
    EXPECT_FALSE(problem.isSolvedBy(isKept)) << "item " << item;
    isKept[item] = true;
  }
}

TEST(Cover, AgreesWithBruteForce) {
  for (unsigned seed = 0; seed < 1500; ++seed) {
    SCOPED_TRACE(seed);
    Problem problem = randomProblem(seed);
    Solution solution = solve(problem, 600);
    auto [cost, unpreferred] = bestRank(problem);
    expectNothingSpare(problem, solution.isKept);
    EXPECT_EQ(problem.costOf(solution.isKept), cost);
    EXPECT_EQ(solution.cost, cost);
    EXPECT_EQ(solution.lowerBound, cost);
    if (std::ranges::count(problem.isPreferred, true) != 0) {
      EXPECT_EQ(rank(problem, solution.isKept).second, unpreferred);
    }
    if (seed % 10 == 0) {
      EXPECT_EQ(solve(problem, 600).isKept, solution.isKept);
    }
  }
}

TEST(Cover, WithNoTimeGivesAMinimalCoverAndATrueBound) {
  size_t unproved = 0;
  for (unsigned seed = 0; seed < 1500; ++seed) {
    SCOPED_TRACE(seed);
    Problem problem = randomProblem(seed);
    Solution solution = solve(problem, 0);
    expectNothingSpare(problem, solution.isKept);
    EXPECT_LE(solution.lowerBound, bestRank(problem).first);
    unproved += solution.isOptimal() ? 0 : 1;
  }
  EXPECT_GT(unproved, 100U) << "too few of these problems need the solver";
}

} // namespace
} // namespace covpath::cover
