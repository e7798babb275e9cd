// Finds which of a function's requirements a run in the harness covers.

#include "generate/Tracker.h"

#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;
using covpath::criteria::PathMatcher;
using covpath::format::harness::Visit;
using covpath::graph::NodeId;

namespace covpath::generate {

struct Tracker::Call {
  uint32_t number;
  std::optional<uint32_t> node;
  PathMatcher::State state = PathMatcher::start;
  criteria::Definitions definitions;
  /// Within the latest node. If it is resumed, only a part of that has run.
  bool isPastSetjmp = false, isResumed = false;
};

Tracker::Tracker(const store::Data &data, const graph::Project &project,
                 const criteria::Coverage &coverage, graph::FunctionId id,
                 graph::CopyId copy, uint32_t entry)
    : function(project.functions[id]),
      requirements(coverage.requirementsOf(id)), entry(entry),
      stored(data.maps[copy.map].module.functions[copy.index]) {
  if (requirements.empty() || !requirements.front().pair) {
    matcher.emplace(map_to_vector(requirements, [](const auto &requirement) {
      return ArrayRef<NodeId>(requirement.path);
    }));
    return;
  }
  criteria::DefUses all =
      *criteria::listDefUses(data, project, function, coverage.criterion.limit);
  for (auto [other, index] : zip(function.copies, all.byCopy))
    if (other.map == copy.map && other.index == copy.index)
      pairs = std::move(index);
}

/// Runs the accesses of the call's latest node.
void Tracker::leave(Call &call, uint32_t lastStage, BitVector &covered) const {
  std::optional<uint32_t> node = std::exchange(call.node, std::nullopt);
  if (matcher || !node || call.isResumed)
    return;
  call.definitions.run(stored.nodes[*node], *node, 0, lastStage,
                       [&](const criteria::Reach &reach) {
                         auto found = std::ranges::lower_bound(
                             pairs, reach, {},
                             &criteria::PairIndex::value_type::first);
                         if (found != pairs.end() && found->first == reach)
                           covered.set(found->second);
                       });
}

void Tracker::advance(Call &call, uint32_t node, BitVector &covered) const {
  if (node == Visit::returns)
    return leave(call, UINT32_MAX, covered);
  bool isAfterSetjmp = node >= Visit::afterSetjmp;
  node %= Visit::afterSetjmp;
  if (node >= stored.nodes.size())
    return;
  // The first return from `setjmp` changes nothing.
  if (isAfterSetjmp && call.node == node &&
      !std::exchange(call.isPastSetjmp, true))
    return;
  bool follows =
      !isAfterSetjmp && call.node &&
      is_contained(map_range(stored.nodes[*call.node].edges,
                             [](const format::Edge &edge) { return edge.to; }),
                   node);
  leave(call, follows ? UINT32_MAX : 0, covered);
  call.node = node;
  call.isResumed = call.isPastSetjmp = isAfterSetjmp;
  if (!follows)
    call.definitions.reset(stored, node == 0 && !isAfterSetjmp);
  if (matcher)
    call.state = matcher->advance(follows ? call.state : PathMatcher::start,
                                  NodeId{node},
                                  [&](size_t index) { covered.set(index); });
}

void Tracker::mark(ArrayRef<Visit> visits, BitVector &covered) const {
  std::vector<Call> calls;
  // Where an exception or a `longjmp` left a node is not known.
  auto abandonAfter = [&](int64_t number) {
    for (; !calls.empty() && calls.back().number > number; calls.pop_back())
      leave(calls.back(), 0, covered);
  };
  for (const Visit &visit : visits) {
    if (visit.function != entry)
      continue;
    abandonAfter(visit.call);
    if (calls.empty() || calls.back().number != visit.call)
      calls.push_back({visit.call});
    advance(calls.back(), visit.node, covered);
  }
  abandonAfter(-1);
}

} // namespace covpath::generate
