// The one place that calls COIN-OR CBC.
//
// It runs in a child process: CBC prints, takes over Ctrl-C, may abort, and
// does not look at the clock in every phase.

#include "cover/Cbc.h"

#include "process/Workers.h"
#include "support/DebugLog.h"

#include <Cbc_C_Interface.h>
#include <cmath>
#include <numeric>

namespace covpath::cover {
namespace {

constexpr double infinity = 1e30;

struct Answer {
  Items kept;
  uint64_t lowerBound = 0;

  static void fields(auto &self, auto &io) { io(self.kept, self.lowerBound); }
};

/// Integer weights over their common factor, which CBC can then round with.
struct Scaled {
  std::vector<double> values;
  uint64_t unit = 0;

  explicit Scaled(const std::vector<uint64_t> &weights) {
    for (uint64_t weight : weights)
      unit = std::gcd(unit, weight);
    unit = std::max<uint64_t>(unit, 1);
    for (uint64_t weight : weights)
      values.push_back(scale(weight));
  }
  double scale(uint64_t weight) const {
    uint64_t whole = weight / unit;
    return static_cast<double>(whole);
  }
};

void load(Cbc_Model *model, const Problem &problem, const Scaled &costs,
          const std::optional<Budget> &budget) {
  std::vector<std::vector<std::pair<int, double>>> columns(problem.size());
  std::vector<double> least;
  for (const Items &row : problem.rows) {
    for (Item item : row)
      columns[item].emplace_back(least.size(), 1);
    least.push_back(1);
  }
  for (auto [item, needed] : problem.needs) {
    columns[item].emplace_back(least.size(), -1);
    columns[needed].emplace_back(least.size(), 1);
    least.push_back(0);
  }
  if (budget) {
    Scaled weights(budget->weights);
    for (Item item = 0; item < problem.size(); ++item)
      columns[item].emplace_back(least.size(), -weights.values[item]);
    least.push_back(-weights.scale(budget->most));
  }
  std::vector<CoinBigIndex> starts{0};
  std::vector<int> rows;
  std::vector<double> values, ones(problem.size(), 1);
  for (const auto &column : columns) {
    for (auto [row, value] : column) {
      rows.push_back(row);
      values.push_back(value);
    }
    starts.push_back(rows.size());
  }
  std::vector<double> most(least.size(), infinity);
  Cbc_loadProblem(model, problem.size(), least.size(), starts.data(),
                  rows.data(), values.data(), nullptr, ones.data(),
                  costs.values.data(), least.data(), most.data());
  for (Item item = 0; item < problem.size(); ++item)
    Cbc_setInteger(model, item);
}

Answer search(const Problem &problem, const std::optional<Budget> &budget,
              double seconds) {
  Cbc_Model *model = Cbc_newModel();
  Scaled costs(problem.costs);
  load(model, problem, costs, budget);
  Cbc_setLogLevel(model, 0);
  Cbc_setParameter(model, "timeMode", "elapsed");
  Cbc_setParameter(model, "seconds", std::to_string(seconds).c_str());
  Cbc_setParameter(model, "ratioGap", "0");
  Cbc_setParameter(model, "allowableGap", "0.5");
  Cbc_solve(model);
  Answer answer;
  const double *values = Cbc_bestSolution(model);
  if (!values)
    return answer;
  uint64_t cost = 0;
  for (Item item = 0; item < problem.size(); ++item) {
    if (values[item] > 0.5) {
      answer.kept.push_back(item);
      cost += problem.costs[item];
    }
  }
  double bound = Cbc_getBestPossibleObjValue(model);
  if (Cbc_isProvenOptimal(model))
    answer.lowerBound = cost;
  else if (bound > 0 && bound < costs.scale(cost))
    answer.lowerBound =
        static_cast<uint64_t>(std::ceil(bound * (1 - 1e-6))) * costs.unit;
  return answer;
}

} // namespace

Solution solveWithCbc(const Problem &problem,
                      const std::optional<Budget> &budget, double seconds) {
  process::TaskResult<Answer> result = process::runTask<Answer>(
      seconds * 1.1 + 2, [&] { return search(problem, budget, seconds); });
  if (result.replies.empty()) {
    logFailure("CBC gave no answer: " + result.failure);
    return {.solverFailed = !result.hasTimedOut};
  }
  std::vector<bool> isKept(problem.size());
  for (Item item : result.replies.front().kept)
    isKept[item] = true;
  if (!problem.isSolvedBy(isKept))
    return {};
  return {std::move(isKept), 0, result.replies.front().lowerBound};
}

} // namespace covpath::cover
