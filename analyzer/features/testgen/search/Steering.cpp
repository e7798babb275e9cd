// Chooses where along a run the solver should look for another way.

#include "testgen/search/Steering.h"

#include "llvm/IR/CFG.h"

using namespace llvm;
using covpath::format::harness::Visit;
using covpath::logic::Term;

namespace covpath::testgen {
namespace {

/// How often similar queries are asked, by their urgency.
constexpr std::array<unsigned, 4> patience{30, 16, 4, 3};
constexpr size_t historySize = 24, maxLookBack = 400, maxVectorsTried = 32;

/// A loop asks the same at each turn. The first turns and the last are kept.
void thinOut(std::vector<Query> &queries) {
  std::map<uint64_t, std::pair<unsigned, unsigned>> seenOfAll;
  for (const Query &query : queries)
    ++seenOfAll[query.kind].second;
  std::erase_if(queries, [&](const Query &query) {
    auto &[seen, all] = seenOfAll[query.kind];
    ++seen;
    return seen > 2 && seen != all;
  });
}

std::vector<Path> routesOf(const Requirement &requirement) {
  if (!requirement.part)
    return {requirement.path};
  std::vector<uint32_t> vectors = requirement.part->helpfulVectors();
  vectors.resize(std::min(vectors.size(), maxVectorsTried));
  std::vector<Path> routes;
  for (uint32_t number : vectors)
    append_range(routes, requirement.part->decision->routesOf(number));
  return routes;
}

} // namespace

Steering::Steering(const Goals &goals, const Code &code)
    : goals(goals), target(code.targets[goals.tracker.entry]),
      predecessors(graph::predecessorsIn(goals.tracker.function.nodes)) {
  for (size_t index = 0; index < goals.size(); ++index) {
    if (goals[index].comparison)
      goalsByComparison[goals[index].comparison].push_back(index);
    if (!goals[index].requirement)
      continue;
    for (const Path &route : routesOf(*goals[index].requirement)) {
      for (auto [position, node] : enumerate(route))
        holders[node].push_back({index, routes.size(), position});
      routes.push_back(route);
    }
  }
}

void Steering::noteWays(const Runner &runner) {
  for (const format::harness::Event &event : runner.events())
    if (event.site < runner.code().sites.size())
      if (const auto *step =
              dyn_cast<Instruction>(runner.code().sites[event.site].value))
        reached.insert(step->getParent());
  for (const auto &[block, node] : target.starts)
    if (any_of(runner.visits().take_front(maxLookBack),
               [&, node = node](const Visit &visit) {
                 return visit.function == goals.tracker.entry &&
                        visit.node == node;
               }))
      reached.insert(block);
}

/// The latest nodes of the latest call that is still under way.
Steering::Nodes Steering::historyAt(ArrayRef<Visit> visits) const {
  Nodes history;
  std::optional<uint32_t> call;
  uint32_t ended = UINT32_MAX;
  for (const Visit &visit : reverse(visits.take_back(maxLookBack))) {
    if (visit.function != goals.tracker.entry || visit.call >= ended)
      continue;
    if (!call && visit.node == Visit::returns) {
      ended = visit.call;
    } else if (visit.node < predecessors.size() &&
               visit.call == call.value_or(visit.call)) {
      call = visit.call;
      history.push_back(NodeId{visit.node});
    }
    if (history.size() == historySize)
      break;
  }
  std::ranges::reverse(history);
  return history;
}

Steering::Nodes Steering::nodesAfter(const BasicBlock &block) const {
  Nodes nodes;
  SmallSetVector<const BasicBlock *, 8> blocks;
  blocks.insert(&block);
  for (size_t next = 0; next < blocks.size(); ++next) {
    if (auto start = target.starts.find(blocks[next]);
        start != target.starts.end())
      nodes.push_back(NodeId{start->second});
    else
      for (const BasicBlock *after : successors(blocks[next]))
        blocks.insert(after);
  }
  return nodes;
}

/// Those from which an open goal can be reached.
BitVector Steering::promisingNodes(const BitVector &open) const {
  std::vector<NodeId> work;
  for (size_t goal : open.set_bits())
    if (std::optional<NodeId> node = goals[goal].node)
      work.push_back(*node);
  BitVector promising(predecessors.size());
  // A call must still get to its end in the right way.
  if (const Focus *focus = goals.tracker.focus) {
    for (auto [from, to] : focus->viable)
      promising.set(static_cast<size_t>(from)).set(static_cast<size_t>(to));
    return promising;
  }
  while (!work.empty()) {
    NodeId node = work.back();
    work.pop_back();
    if (promising[static_cast<size_t>(node)])
      continue;
    promising.set(static_cast<size_t>(node));
    append_range(work, predecessors[node]);
  }
  return promising;
}

/// An open one that starts with the end of the path and `next`, and of which
/// the least is left.
std::optional<size_t> Steering::requirementAlong(Nodes path, NodeId next,
                                                 const BitVector &open) const {
  path.push_back(next);
  std::optional<size_t> best;
  size_t leastLeft = SIZE_MAX;
  for (auto [index, route, position] : holders.lookup(next)) {
    const Requirement &requirement = *goals[index].requirement;
    ArrayRef<NodeId> start = ArrayRef(routes[route]).take_front(position + 1);
    size_t left = routes[route].size() - start.size();
    bool isOnIt = requirement.pair
                      ? is_contained(path, start.front())
                      : ArrayRef(path).take_back(start.size()) == start;
    if (open[index] && isOnIt && left < leastLeft) {
      best = index;
      leastLeft = left;
    }
  }
  return best;
}

/// Addresses would make the search differ from run to run.
uint64_t Steering::kindOf(const void *place, uint64_t detail,
                          const Nodes &history) {
  uint64_t kind = format::mix(
      numbers.try_emplace(place, numbers.size()).first->second, detail);
  for (NodeId node : ArrayRef(history).take_back(3))
    kind = format::mix(kind, static_cast<uint64_t>(node));
  return kind;
}

std::optional<Query> Steering::queryOf(const Branch &untaken,
                                       const Nodes &history,
                                       const BitVector &open,
                                       const BitVector &promising) {
  Query query{reached.contains(untaken.to) ? Query::Other : Query::Untried,
              untaken.prefix, untaken.condition,
              kindOf(untaken.to, 0, history)};
  Nodes next = untaken.branch->getFunction() == target.function
                   ? nodesAfter(*untaken.to)
                   : Nodes(ArrayRef(history).take_back());
  if (!next.empty() && none_of(next, [&](NodeId node) {
        return format::isOperandOutcome(static_cast<uint32_t>(node)) ||
               promising[static_cast<size_t>(node)];
      }))
    return std::nullopt;
  for (NodeId node : next)
    if (untaken.branch->getFunction() == target.function && !query.goal)
      query.goal = requirementAlong(history, node, open);
  if (query.goal)
    query.urgency = Query::Direct;
  return query;
}

void Steering::addBoundary(PathCondition &path, const Compared &compared,
                           const Nodes &history, const BitVector &open,
                           std::vector<Query> &queries) {
  for (size_t goal : goalsByComparison.lookup(compared.comparison)) {
    if (!open[goal])
      continue;
    Term condition =
        goals[goal].condition(path.terms, compared.left, compared.right);
    if (condition != Term::False && path.valueOf(condition) == 0)
      queries.push_back({Query::Boundary, compared.prefix, condition,
                         kindOf(compared.comparison, goal, history), goal});
  }
}

std::vector<Query> Steering::queriesOf(PathCondition &path,
                                       ArrayRef<Visit> visits,
                                       const BitVector &open, bool isNovel) {
  BitVector promising = promisingNodes(open);
  std::vector<Query> queries;
  for (const Branch &untaken : path.untaken)
    if (std::optional<Query> query = queryOf(
            untaken, historyAt(visits.take_front(untaken.prefix.visits)), open,
            promising))
      queries.push_back(*query);
  for (const Compared &compared : path.comparisons)
    if (compared.comparison->getFunction() == target.function)
      addBoundary(path, compared,
                  historyAt(visits.take_front(compared.prefix.visits)), open,
                  queries);
  thinOut(queries);
  std::erase_if(queries, [&](const Query &query) {
    return asked[query.kind] >= patience[query.urgency] &&
           !(isNovel && query.urgency != Query::Boundary);
  });
  std::ranges::stable_sort(queries, {}, [&](const Query &query) {
    unsigned times = asked[query.kind];
    return std::tuple(times >= patience[query.urgency], query.urgency, times);
  });
  return queries;
}

} // namespace covpath::testgen
