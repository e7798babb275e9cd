// Says why a query is impossible.

#include "query/Conflicts.h"

#include "query/Outline.h"

#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace covpath::query {
namespace {

/// With no more points, it tries all smaller sets of them.
constexpr size_t maxExhaustive = 7;

/// Drops ever smaller stretches, for as long as what is left `suffices`.
template <typename T>
void shrinkList(std::vector<T> &list,
                function_ref<bool(const std::vector<T> &)> suffices) {
  for (size_t size = std::bit_ceil(list.size()); size != 0; size /= 2)
    for (size_t start = 0; start < list.size();) {
      std::vector<T> fewer = list;
      fewer.erase(fewer.begin() + start,
                  fewer.begin() + std::min(start + size, list.size()));
      if (suffices(fewer))
        list = std::move(fewer);
      else
        start += size;
    }
}

} // namespace

Conflict explain(const graph::Project &project, const Query &query,
                 const Arcs &infeasible, IsProved isProved) {
  const graph::Function &function = project.functions[query.function];
  Arcs all = scenario::arcsOf(function), feasible = all;
  std::erase_if(feasible, [&](Arc arc) { return infeasible.contains(arc); });
  auto partOf = [&](ArrayRef<size_t> points, bool isOrdered) {
    Query part{query.function, {}, isOrdered, query.earlyExits};
    for (size_t point : points)
      part.points.push_back(query.points[point]);
    return part;
  };
  auto isImpossible = [&](const Query &part) {
    return !outline(function, part, feasible) || isProved(part, {});
  };

  Conflict conflict{.isExplained = true};
  std::vector<size_t> &points = conflict.points;
  append_range(points, seq(query.points.size()));
  shrinkList<size_t>(points, [&](const std::vector<size_t> &some) {
    return isImpossible(partOf(some, query.isOrdered));
  });
  // No one of those can go, but other points may still be fewer.
  for (uint32_t mask = 1;
       query.points.size() <= maxExhaustive && mask < 1U << query.points.size();
       ++mask) {
    std::vector<size_t> some;
    copy_if(seq(query.points.size()), std::back_inserter(some),
            [&](size_t point) { return (mask >> point & 1) != 0; });
    if (some.size() < points.size() && !std::ranges::includes(points, some) &&
        isImpossible(partOf(some, query.isOrdered)))
      points = some;
  }
  conflict.needsOrder = query.isOrdered && points.size() > 1 &&
                        !isImpossible(partOf(points, false));
  Query part = partOf(points, conflict.needsOrder);
  conflict.isInGraph = !outline(function, part, all);
  if (conflict.isInGraph || !isProved(part, {}))
    return conflict;
  for (const graph::Location &line : function.lines)
    if (line.file == function.location.file)
      conflict.lines.push_back(line.line);
  std::vector<uint32_t> lines = conflict.lines;
  shrinkList<uint32_t>(conflict.lines, [&](const std::vector<uint32_t> &kept) {
    std::set<uint32_t> ignored;
    std::ranges::set_difference(lines, kept,
                                std::inserter(ignored, ignored.end()));
    return isProved(part, ignored);
  });
  // Then nothing was learnt.
  if (conflict.lines == lines)
    conflict.lines.clear();
  return conflict;
}

} // namespace covpath::query
