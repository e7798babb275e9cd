// Weighted set cover: reductions, then a greedy answer and a bound, and CBC
// where those two differ.

#include "cover/Cover.h"

#include "cover/Cbc.h"
#include "cover/Reduce.h"
#include "support/Support.h"

#include "llvm/ADT/STLExtras.h"

#include <chrono>
#include <numeric>
#include <queue>

using namespace llvm;

namespace covpath::cover {
namespace {

/// Repeatedly keeps the item that covers most for its cost.
std::vector<bool> greedy(const Problem &problem) {
  std::vector<std::vector<uint32_t>> columns = problem.columns();
  std::vector<Items> needs = problem.needsByItem();
  std::vector<bool> isKept(problem.size()), isCovered(problem.rows.size());
  auto worth = [&](Item item) {
    auto gain =
        count_if(columns[item], [&](auto row) { return !isCovered[row]; });
    uint64_t cost = problem.costs[item];
    for (Item needed : needs[item])
      cost += isKept[needed] ? 0 : problem.costs[needed];
    return static_cast<double>(gain) / (static_cast<double>(cost) + 1e-9);
  };
  std::priority_queue<std::pair<double, Item>> queue;
  for (Item item = 0; item < problem.size(); ++item)
    queue.emplace(worth(item), item);
  while (!queue.empty()) {
    auto [promised, best] = queue.top();
    queue.pop();
    if (double actual = worth(best); actual == 0 || actual < promised) {
      if (actual != 0)
        queue.emplace(actual, best);
      continue;
    }
    for (Items work{best}; !work.empty();) {
      Item item = work.back();
      work.pop_back();
      if (isKept[item])
        continue;
      isKept[item] = true;
      append_range(work, needs[item]);
      for (uint32_t row : columns[item])
        isCovered[row] = true;
    }
  }
  return isKept;
}

/// Drops what is spare, the dearest first.
void dropSpareItems(const Problem &problem, std::vector<bool> &isKept) {
  std::vector<std::vector<uint32_t>> columns = problem.columns();
  std::vector<Items> needs = problem.needsByItem();
  std::vector<size_t> coverers(problem.rows.size()), needers(problem.size());
  auto count = [&](Item item, int change) {
    for (uint32_t row : columns[item])
      coverers[row] += change;
    for (Item needed : needs[item])
      needers[needed] += change;
  };
  Items order;
  for (Item item = 0; item < problem.size(); ++item) {
    if (isKept[item]) {
      order.push_back(item);
      count(item, 1);
    }
  }
  std::ranges::sort(order, std::greater(), [&](Item item) {
    return std::tuple(problem.costs[item], !problem.isPreferred[item], item);
  });
  for (size_t before = SIZE_MAX;
       std::exchange(before, order.size()) != order.size();)
    std::erase_if(order, [&](Item item) {
      if (needers[item] != 0 ||
          any_of(columns[item], [&](auto row) { return coverers[row] == 1; }))
        return false;
      isKept[item] = false;
      count(item, -1);
      return true;
    });
}

/// Gives each row a price such that no item's rows cost more than the item.
uint64_t dualBound(const Problem &problem) {
  std::vector<uint64_t> slack = problem.costs;
  uint64_t bound = 0;
  for (const Items &row : problem.rows) {
    uint64_t price = slack[std::ranges::min(
        row, {}, [&](Item item) { return slack[item]; })];
    for (Item item : row)
      slack[item] -= price;
    bound += price;
  }
  return bound;
}

/// Takes CBC's answer in the place of `best` if that is cheaper.
void improve(const Problem &problem, const std::optional<Budget> &budget,
             double seconds, Solution &best) {
  best.cost = problem.costOf(best.isKept);
  best.lowerBound = dualBound(problem);
  if (best.isOptimal() || seconds <= 0)
    return;
  Solution found = solveWithCbc(problem, budget, seconds);
  best.solverFailed = found.solverFailed;
  if (found.isKept.empty())
    return;
  dropSpareItems(problem, found.isKept);
  if (uint64_t cost = problem.costOf(found.isKept); cost < best.cost) {
    best.isKept = std::move(found.isKept);
    best.cost = cost;
  }
  // A bound above a known solution is a numerical fault, and proves nothing.
  if (found.lowerBound <= best.cost)
    best.lowerBound = std::max(best.lowerBound, found.lowerBound);
}

/// A second search, among the sets that cost no more than `best`.
void applyPreferences(const Problem &problem, double seconds, Solution &best) {
  Problem unpreferred = problem;
  for (Item item = 0; item < problem.size(); ++item)
    unpreferred.costs[item] = problem.isPreferred[item] ? 0 : 1;
  Solution tied{best.isKept};
  improve(unpreferred, Budget{problem.costs, best.cost}, seconds, tied);
  dropSpareItems(problem, tied.isKept);
  if (problem.costOf(tied.isKept) <= best.cost)
    best.isKept = std::move(tied.isKept);
}

} // namespace

std::vector<std::vector<uint32_t>> Problem::columns() const {
  std::vector<std::vector<uint32_t>> result(size());
  for (uint32_t row = 0; row < rows.size(); ++row)
    for (Item item : rows[row])
      result[item].push_back(row);
  return result;
}

std::vector<Items> Problem::needsByItem() const {
  std::vector<Items> result(size());
  for (auto [item, needed] : needs)
    if (item != needed)
      result[item].push_back(needed);
  for (Items &items : result) {
    llvm::sort(items);
    items.erase(llvm::unique(items), items.end());
  }
  return result;
}

uint64_t Problem::costOf(const std::vector<bool> &isKept) const {
  uint64_t total = 0;
  for (Item item = 0; item < size(); ++item)
    total += isKept[item] ? costs[item] : 0;
  return total;
}

bool Problem::isSolvedBy(const std::vector<bool> &isKept) const {
  auto has = [&](Item item) -> bool { return isKept[item]; };
  return all_of(pinned, has) &&
         all_of(rows, [&](const Items &row) { return any_of(row, has); }) &&
         all_of(needs, [&](auto need) {
           return !has(need.first) || has(need.second);
         });
}

Solution solve(Problem problem, double seconds) {
  COVPATH_ASSERT(none_of(problem.rows, std::mem_fn(&Items::empty)),
                 "each row needs an item that covers it");
  auto started = std::chrono::steady_clock::now();
  auto timeLeft = [&] {
    std::chrono::duration<double> spent =
        std::chrono::steady_clock::now() - started;
    return seconds - spent.count();
  };
  Problem prices{problem.costs};
  bool hasPreferences = is_contained(problem.isPreferred, true);
  Reduction reduction = reduce(std::move(problem));
  const Problem &core = reduction.core;
  Solution best{greedy(core)};
  dropSpareItems(core, best.isKept);
  improve(core, std::nullopt, timeLeft(), best);
  if (hasPreferences)
    applyPreferences(core, timeLeft(), best);

  COVPATH_ASSERT(core.isSolvedBy(best.isKept), "a cover must cover every row");
  uint64_t settled = prices.costOf(reduction.isKept);
  for (Item item = 0; item < core.size(); ++item)
    reduction.isKept[reduction.originals[item]] = best.isKept[item];
  return {std::move(reduction.isKept), settled + core.costOf(best.isKept),
          settled + best.lowerBound, best.solverFailed};
}

} // namespace covpath::cover
