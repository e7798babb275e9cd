// Settles the items of a set-cover problem that need no search.

#include "cover/Reduce.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace covpath::cover {
namespace {

/// A sorted set, with a summary that refutes most inclusions at once.
struct Set {
  const std::vector<uint32_t> *members;
  uint64_t summary = 0;

  explicit Set(const std::vector<uint32_t> &sorted) : members(&sorted) {
    for (uint32_t member : sorted)
      summary |= uint64_t{1} << member % 64;
  }
  bool includes(const Set &other) const {
    return (other.summary & ~summary) == 0 &&
           members->size() >= other.members->size() &&
           std::ranges::includes(*members, *other.members);
  }
};

/// Of the lists that `indexes` name, the shortest.
const std::vector<uint32_t> &
shortestOf(const std::vector<uint32_t> &indexes,
           const std::vector<std::vector<uint32_t>> &lists) {
  return lists[std::ranges::min(
      indexes, {}, [&](uint32_t index) { return lists[index].size(); })];
}

class Reducer {
public:
  explicit Reducer(Problem given)
      : problem(std::move(given)), needs(problem.needsByItem()),
        states(problem.size(), Open) {}

  Reduction run() {
    for (Item item : problem.pinned)
      keep(item);
    do {
      for (const Items &row : problem.rows)
        if (row.size() == 1)
          keep(row.front());
      tidy();
      removeImpliedRows();
    } while (dropOutdoneItems());
    return result();
  }

private:
  enum State : uint8_t { Open, Kept, Dropped };

  void keep(Item first) {
    for (Items work{first}; !work.empty();) {
      Item item = work.back();
      work.pop_back();
      if (std::exchange(states[item], Kept) != Kept)
        append_range(work, needs[item]);
    }
  }

  /// Leaves only distinct rows that are not yet covered, shortest first.
  void tidy() {
    std::erase_if(problem.rows, [&](const Items &row) {
      return any_of(row, [&](Item item) { return states[item] == Kept; });
    });
    std::ranges::sort(problem.rows, [](const Items &left, const Items &right) {
      return left.size() != right.size() ? left.size() < right.size()
                                         : left < right;
    });
    problem.rows.erase(llvm::unique(problem.rows), problem.rows.end());
    for (Items &needed : needs)
      std::erase_if(needed, [&](Item item) { return states[item] == Kept; });
  }

  void removeImpliedRows() {
    MinimalRows rows(problem.size());
    for (Items &row : problem.rows)
      rows.add(std::move(row));
    problem.rows = rows.take();
  }

  bool mayReplace(Item other, Item item) const {
    auto weight = [&](Item one) {
      return std::pair(problem.costs[one], !problem.isPreferred[one]);
    };
    return other != item && states[other] == Open &&
           weight(other) <= weight(item) &&
           std::ranges::includes(needs[item], needs[other]);
  }

  /// Drops each item that covers nothing, or that one other can replace at no
  /// more cost. Of equal items, the first stays.
  bool dropOutdoneItems() {
    std::vector<std::vector<uint32_t>> columns = problem.columns();
    std::vector<Set> sets(columns.begin(), columns.end());
    std::vector<bool> isNeeded(problem.size());
    for (Item item = 0; item < problem.size(); ++item)
      if (states[item] == Open)
        for (Item needed : needs[item])
          isNeeded[needed] = true;
    bool droppedAny = false;
    for (Item item = problem.size(); item-- > 0;) {
      if (states[item] != Open || isNeeded[item])
        continue;
      if (columns[item].empty() ||
          any_of(shortestOf(columns[item], problem.rows), [&](Item other) {
            return mayReplace(other, item) && sets[other].includes(sets[item]);
          })) {
        states[item] = Dropped;
        droppedAny = true;
      }
    }
    for (Items &row : problem.rows)
      std::erase_if(row, [&](Item item) { return states[item] == Dropped; });
    return droppedAny;
  }

  Reduction result() {
    Reduction reduction{std::vector<bool>(problem.size())};
    Problem &core = reduction.core;
    Items inCore(problem.size());
    for (Item item = 0; item < problem.size(); ++item) {
      reduction.isKept[item] = states[item] == Kept;
      if (states[item] != Open)
        continue;
      inCore[item] = core.size();
      reduction.originals.push_back(item);
      core.costs.push_back(problem.costs[item]);
      core.isPreferred.push_back(problem.isPreferred[item]);
    }
    for (Item item : reduction.originals)
      for (Item needed : needs[item])
        core.needs.emplace_back(inCore[item], inCore[needed]);
    core.rows = std::move(problem.rows);
    for (Items &row : core.rows)
      for (Item &item : row)
        item = inCore[item];
    return reduction;
  }

  Problem problem;
  std::vector<Items> needs;
  std::vector<State> states;
};

} // namespace

void MinimalRows::add(Items row) {
  for (Item item : row)
    isInRow[item] = 1;
  bool isImplied = any_of(row, [&](Item first) {
    return any_of(rowsByFirst[first], [&](uint32_t earlier) {
      return all_of(rows[earlier],
                    [&](Item item) { return isInRow[item] != 0; });
    });
  });
  for (Item item : row)
    isInRow[item] = 0;
  if (isImplied)
    return;
  rowsByFirst[row.front()].push_back(rows.size());
  rows.push_back(std::move(row));
}

Reduction reduce(Problem problem) { return Reducer(std::move(problem)).run(); }

} // namespace covpath::cover
