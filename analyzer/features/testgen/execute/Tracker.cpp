// Finds which of a function's requirements a run in the harness covers. It only
// splits the run into unbroken stretches of calls, for the criteria's matcher.

#include "testgen/execute/Tracker.h"

#include "criteria/Listing.h"

using namespace llvm;
using covpath::format::harness::Visit;

namespace covpath::testgen {
namespace {

struct OpenCall : criteria::CallMatcher {
  uint32_t number = 0;
  std::optional<uint32_t> latest; ///< The node that it is in.
  /// Within that node. If it is resumed, only a part of the node has run.
  bool isPastSetjmp = false, isResumed = false;
};

} // namespace

Tracker::Tracker(const store::Data &data, const graph::Project &project,
                 const Coverage &coverage, const Subject &subject,
                 uint32_t entry, const Focus *focus)
    : function(project.functions[subject.function]),
      requirements(coverage.requirementsOf(subject.function)), entry(entry),
      focus(focus), copy(subject.copy),
      stored(data.maps[copy.map].module.functions[copy.index]) {
  criteria::Listing listing = criteria::listRequirements(
      data, project, subject.function, coverage.criterion);
  COVPATH_ASSERT(listing.requirements.size() == requirements.size(),
                 "a function's requirements must be listed alike each time");
  matcher = std::move(listing.matcher);
}

std::vector<scenario::Witness>
Tracker::witnessesIn(ArrayRef<Visit> visits) const {
  std::vector<scenario::Witness> witnesses;
  for (const Focus::Call &call : focus->callsIn(visits, entry)) {
    if (!call.monitor.isSatisfied())
      continue;
    scenario::Witness &witness = witnesses.emplace_back();
    for (const Visit &visit : call.visits) {
      if (visit.node >= stored.nodes.size())
        continue;
      NodeId node{visit.node};
      if (&visit != call.visits.data() &&
          (&visit)[-1].node % Visit::afterSetjmp < stored.nodes.size())
        if (NodeId from{(&visit)[-1].node % Visit::afterSetjmp};
            std::ranges::count(function.nodes[from].edges, node,
                               &graph::Edge::to) != 0)
          witness.arcs.emplace(from, node);
      witness.path.push_back(node);
    }
    witness.causes = scenario::causesAlong(stored, witness.path);
  }
  return witnesses;
}

BitVector Tracker::coveredBy(ArrayRef<Visit> visits) const {
  std::vector<Visit> satisfying;
  if (focus) {
    for (const Focus::Call &call : focus->callsIn(visits, entry))
      if (call.monitor.isSatisfied())
        append_range(satisfying, call.visits);
    visits = satisfying;
  }
  BitVector covered(requirements.size());
  auto cover = [&](size_t index) { covered.set(index); };
  // Unless it ran whole, only its first stage is sure to have run.
  auto leaveNode = [&](OpenCall &call, bool ranWhole) {
    if (std::exchange(call.latest, std::nullopt) && !call.isResumed)
      call.runStages(0, ranWhole ? UINT32_MAX : 0, cover);
  };
  auto advance = [&](OpenCall &call, uint32_t node, bool isAfterSetjmp) {
    // The first return from `setjmp` changes nothing.
    if (isAfterSetjmp && call.latest == node &&
        !std::exchange(call.isPastSetjmp, true))
      return;
    bool follows = !isAfterSetjmp && call.latest &&
                   std::ranges::count(stored.nodes[*call.latest].edges, node,
                                      &format::Edge::to) != 0;
    leaveNode(call, follows);
    call.latest = node;
    call.isResumed = call.isPastSetjmp = isAfterSetjmp;
    if (!follows)
      call.begin(matcher, copy, node == 0 && !isAfterSetjmp);
    call.enter(node, cover);
  };
  std::vector<OpenCall> calls;
  // An exception or a `longjmp` has ended these.
  auto abandonAfter = [&](int64_t number) {
    for (; !calls.empty() && calls.back().number > number; calls.pop_back())
      leaveNode(calls.back(), false);
  };
  for (const Visit &visit : visits) {
    if (visit.function != entry)
      continue;
    abandonAfter(visit.call);
    if (calls.empty() || calls.back().number != visit.call)
      calls.emplace_back().number = visit.call;
    if (visit.node == Visit::returns)
      leaveNode(calls.back(), true);
    else if (format::isOperandOutcome(visit.node))
      calls.back().enter(visit.node, cover);
    else if (uint32_t node = visit.node % Visit::afterSetjmp;
             node < stored.nodes.size())
      advance(calls.back(), node, visit.node >= Visit::afterSetjmp);
  }
  abandonAfter(-1);
  return covered;
}

Trackers::Trackers(const store::Data &data, const graph::Project &project,
                   const Coverage &coverage, const Hooks &hooks,
                   const Focus *focus)
    : coverage(coverage) {
  for (auto [index, hooked] : enumerate(hooks.functions)) {
    if (!hooked.copy)
      continue;
    std::optional<FunctionId> id =
        project.copies[hooked.copy->map][hooked.copy->index].function;
    if (id && !coverage.requirementsOf(*id).empty())
      byFunction.try_emplace(index, data, project, coverage,
                             Subject{{}, *id, *hooked.copy}, index, focus);
  }
}

std::vector<uint32_t> Trackers::coveredBy(ArrayRef<Visit> visits) const {
  std::map<uint32_t, std::vector<Visit>> own;
  for (const Visit &visit : visits)
    own[visit.function].push_back(visit);
  std::vector<uint32_t> all;
  for (const auto &[function, list] : own) {
    auto found = byFunction.find(function);
    if (found == byFunction.end())
      continue;
    const Tracker &tracker = found->second;
    auto first =
        static_cast<uint32_t>(coverage.idOf(tracker.requirements.front()));
    BitVector covered =
        tracker.coveredBy(tracker.focus ? visits : ArrayRef(list));
    for (uint32_t index : covered.set_bits())
      all.push_back(first + index);
  }
  return all;
}

} // namespace covpath::testgen
