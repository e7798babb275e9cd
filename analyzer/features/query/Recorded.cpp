// Finds which recorded tests satisfy a query.
//
// A trace holds no values. So a point with a condition is taken to be visited
// at any or all of the runs of its line, and a test that then may satisfy the
// query is listed as unchecked.

#include "query/Recorded.h"

#include "graph/Replay.h"

#include "llvm/ADT/Sequence.h"

using namespace llvm;
using covpath::graph::Stretch;
using covpath::scenario::Point;

namespace covpath::query {
namespace {

class Follower : public graph::ReplayListener {
public:
  Follower(const Subject &subject, const Query &query, Recorded &result)
      : subject(subject), query(query), result(result) {
    // Such a point may have been visited anywhere.
    for (Point &point : lenient.points)
      if (!point.footprint.isKnown())
        point.least = 0;
  }

  /// It may call the function even if it is not known to.
  void follow(TestId id, bool isKnownCaller) {
    isCaller = isKnownCaller;
    test = id;
    isSatisfied = false;
    doubt.clear();
    for (const store::Recording *recording : subject.tests[id].recordings) {
      store::OrderedRead read = replay(subject.data, *recording, *this);
      bool isWhole =
          !read.droppedRepeats && read.damage.empty() && !recording->lostData;
      if (!isWhole)
        doubt = read.droppedRepeats ? "it ran too long to keep its order, "
                                      "unless with COVPATH_ORDER=full"
                                    : "some of its data is lost";
      // Where the trace is whole, an exception, a `longjmp` or `exit` has ended
      // these.
      for (auto &[thread, calls] : std::exchange(open, {}))
        for (Call &call : calls)
          if (isWhole)
            judge(call);
    }
    if (isSatisfied)
      result.tests.push_back(id);
    else if (!doubt.empty() && isCaller)
      result.unchecked.emplace_back(id, doubt);
  }

  bool wants(graph::CopyId copy) const override {
    // A tail call ends the function before its callee starts.
    return hasCalleePoints ||
           functionOf(copy.map, copy.index) == query.function;
  }

  void onBegin(const Stretch &stretch) override {
    std::vector<Call> &calls = callsRound(stretch);
    latest[stretch.slot].reset();
    if (functionOf(stretch.map, stretch.function) != query.function)
      return;
    isCaller = true;
    if (stretch.start == Stretch::Resumed && !calls.empty() &&
        calls.back().stretch.slot == stretch.slot) {
      calls.back().stretch = stretch;
      return;
    }
    calls.push_back(
        {stretch, scenario::Monitor(lenient), stretch.start == Stretch::Entry});
  }

  void onNode(const Stretch &stretch, NodeId node) override {
    std::optional<NodeId> from = std::exchange(latest[stretch.slot], node);
    std::vector<Call> &calls = callsRound(stretch);
    if (!calls.empty() && calls.back().stretch.number == stretch.number) {
      calls.back().witness.path.push_back(node);
      if (from)
        calls.back().witness.arcs.emplace(*from, node);
    }
    for (size_t point : pointsIn(stretch))
      if (from && query.points[point].footprint.arcs.contains({*from, node}))
        tell(stretch, point, /*starts=*/query.points[point].probe.arcs.empty(),
             true);
    for (size_t point : pointsIn(stretch))
      if (const scenario::Probe &probe = query.points[point].probe;
          !probe.arcs.empty() && probe.decision == node)
        tell(stretch, point, /*starts=*/true, false);
  }

  void onStages(const Stretch &stretch, const format::Node &node,
                uint32_t first, uint32_t last) override {
    SmallVector<std::pair<size_t, size_t>>
        due; // The line's position in the node, and the point.
    for (size_t point : pointsIn(stretch)) {
      if (query.points[point].footprint.node != latest[stretch.slot])
        continue;
      auto line = std::ranges::find(
          node.lines, query.points[point].probe.line.line,
          [](const format::Line &one) { return one.first.line; });
      // A jump has no line there, and comes last.
      if (uint32_t stage = line == node.lines.end() ? node.marks : line->stage;
          stage >= first && stage <= last)
        due.emplace_back(line - node.lines.begin(), point);
    }
    std::ranges::sort(due);
    for (bool visits : {false, true})
      for (size_t point : make_second_range(due))
        tell(stretch, point, !visits, visits);
  }

private:
  struct Call {
    Stretch stretch;
    scenario::Monitor monitor;
    bool hasEntry; ///< The trace has its start.
    Witness witness;
  };

  std::optional<FunctionId> functionOf(MapId map, uint32_t index) const {
    return subject.project.copies[map][index].function;
  }

  SmallVector<size_t> pointsIn(const Stretch &stretch) const {
    SmallVector<size_t> points;
    copy_if(seq(query.points.size()), std::back_inserter(points),
            [&](size_t point) {
              return query.points[point].probe.function ==
                     functionOf(stretch.map, stretch.function);
            });
    return points;
  }

  /// The calls of the function that are under way in the thread, once those
  /// that this shows to be over have been judged.
  std::vector<Call> &callsRound(const Stretch &stretch) {
    std::vector<Call> &calls = open[stretch.thread];
    auto goesOn = [&](const Call &call) {
      return call.stretch.depth < stretch.depth ||
             call.stretch.number == stretch.number ||
             (stretch.start == Stretch::Resumed &&
              call.stretch.slot == stretch.slot);
    };
    for (; !calls.empty() && !goesOn(calls.back()); calls.pop_back())
      if (stretch.mayBeTailCalled && stretch.start == Stretch::Entry &&
          hasCalleePoints)
        doubt =
            "a trace does not show where a tail call through a pointer leads";
      else if (hasEnded(calls.back()) || stretch.start != Stretch::Unknown)
        judge(calls.back());
    return calls;
  }

  bool hasEnded(const Call &call) const {
    return !call.witness.path.empty() &&
           subject.project.functions[query.function]
               .nodes[call.witness.path.back()]
               .edges.empty();
  }

  void tell(const Stretch &stretch, size_t point, bool starts, bool visits) {
    std::vector<Call> &calls = callsRound(stretch);
    for (Call &call : MutableArrayRef(calls).take_back(
             query.isOwn(query.points[point]) ? 1 : calls.size())) {
      if (starts)
        call.monitor.start(point);
      if (visits)
        call.monitor.visit(point);
    }
  }

  void judge(Call &call) {
    // Only a crash ends a call anywhere else.
    if (call.witness.path.empty() ||
        (!hasEnded(call) &&
         !query.earlyExits.contains(call.witness.path.back())))
      return;
    if (!call.hasEntry) {
      doubt = "its trace lacks the start of a call";
      return;
    }
    StringRef ownDoubt;
    for (auto [index, point] : enumerate(query.points)) {
      bool hasCondition = !point.probe.condition.empty(),
           isMet = call.monitor.isMet(index);
      if (!point.footprint.isKnown())
        ownDoubt = "a trace does not show the line of a point";
      else if (!isMet && !(hasCondition && call.monitor.isInOrder(index) &&
                           call.monitor.visitsTo(index) >= point.least))
        return;
      else if (hasCondition && (!isMet || point.least != 0))
        ownDoubt =
            "a trace holds no values, so the conditions were not checked";
    }
    if (!ownDoubt.empty()) {
      doubt = ownDoubt;
      return;
    }
    isSatisfied = true;
    if (!result.calls.empty() &&
        std::ranges::includes(taken, call.witness.arcs))
      return;
    taken.insert(call.witness.arcs.begin(), call.witness.arcs.end());
    call.witness.causes =
        scenario::causesAlong(subject.data.maps[call.stretch.map]
                                  .module.functions[call.stretch.function],
                              call.witness.path);
    result.calls.emplace_back(test, std::move(call.witness));
  }

  const Subject &subject;
  const Query &query;
  Query lenient = query;
  const bool hasCalleePoints = !all_of(
      query.points, [&](const Point &point) { return query.isOwn(point); });
  Recorded &result;
  Arcs taken;
  TestId test{};
  bool isSatisfied = false, isCaller = false;
  std::string doubt;
  std::map<uint32_t, std::vector<Call>>
      open; ///< By thread; the innermost last.
  std::map<uint32_t, std::optional<NodeId>>
      latest; ///< The node of each call, by its slot.
};

} // namespace

Recorded searchTraces(const Subject &subject, const Query &query) {
  std::set<TestId> callers;
  for (const Requirement &edge : subject.edges.requirementsOf(query.function))
    callers.insert(edge.tests.begin(), edge.tests.end());
  // A call that ends in its first node takes no edge.
  bool mayHaveOthers = query.earlyExits.contains(NodeId{0}) &&
                       subject.edges.functions[query.function].wasCalled;
  Recorded result;
  Follower follower(subject, query, result);
  for (TestId test : subject.tests.ids())
    if (subject.tests[test].hasPassed() &&
        (mayHaveOthers || callers.contains(test)))
      follower.follow(test, callers.contains(test));
  return result;
}

} // namespace covpath::query
