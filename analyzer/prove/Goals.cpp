// The conditions under which a function runs each of some paths.
//
// The flow gives the state in which a path starts. From there the path itself
// runs exactly, even round a loop.

#include "prove/Goals.h"

using namespace llvm;
using covpath::format::Cause;

namespace covpath::prove {
namespace {

constexpr size_t maxTerms = 6'000'000;

class Follower {
public:
  Follower(Exploration &exploration, const Shape &shape, const Point *start)
      : exploration(exploration), shape(shape), occasion{start} {}

  /// The goals all start with the nodes that have been run.
  void follow(MutableArrayRef<Goal> goals, const BasicBlock &block,
              const State &state, const Frame &frame) {
    size_t length = occasion.steps.size() + 1;
    if (!goals.empty() && goals.front().path.size() == length) {
      goals.front().occasions.push_back(occasion);
      goals = goals.drop_front();
    }
    while (!goals.empty()) {
      uint32_t next = goals.front().path[length];
      MutableArrayRef<Goal> group = goals.take_while(
          [&](const Goal &goal) { return goal.path[length] == next; });
      goals = goals.drop_front(group.size());
      Frame inner{&frame};
      auto arrivals =
          Flow(exploration, shape, inner).runLeg(block, state, next);
      for (Goal &goal : group) {
        goal.isUnsupported |= !arrivals;
        // The reason will want to know which edge was plainly false.
        if (arrivals && arrivals->empty() &&
            !is_contained(goal.falseSteps, length - 1))
          goal.falseSteps.push_back(length - 1);
      }
      for (const auto &[end, last] : arrivals.value_or(Flow::Arrivals())) {
        occasion.steps.push_back(exploration.guardBetween(nullptr, last.point));
        follow(group, *end, last, inner);
        occasion.steps.pop_back();
      }
    }
  }

private:
  Exploration &exploration;
  const Shape &shape;
  Occasion occasion;
};

} // namespace

bool findOccasions(Exploration &exploration, const Shape &shape,
                   MutableArrayRef<Goal> goals) {
  DenseSet<uint32_t> anchored;
  for (auto [block, node] : shape.starts)
    anchored.insert(node);
  for (Goal &goal : goals)
    goal.isUnsupported = !all_of(
        goal.path, [&](uint32_t node) { return anchored.contains(node); });
  Frame frame = exploration.machine.enter(shape.function);
  bool fits = true;
  Flow(exploration, shape, frame)
      .runFunction(
          MemoryId::Initial, [&](const BasicBlock &block, const State &state) {
            auto range = std::ranges::equal_range(
                goals, shape.starts.lookup(&block), {},
                [](const Goal &goal) { return goal.path.front(); });
            fits &= exploration.machine.terms.size() < maxTerms;
            if (fits)
              Follower(exploration, shape, state.point)
                  .follow({range.begin(), range.end()}, block, state, frame);
          });
  return fits;
}

std::vector<Fact> factsOf(const Occasion &occasion, const Shape &shape) {
  std::vector<Fact> facts;
  for (uint32_t step = occasion.steps.size(); step-- > 0;)
    if (occasion.steps[step] != Term::True)
      facts.push_back({occasion.steps[step], {Cause::Step, step}});
  size_t named = facts.size();
  uint32_t below = 0;
  for (const Point *point = occasion.start; point; point = point->dominator) {
    if (auto node = shape.starts.find(point->block);
        node != shape.starts.end()) {
      for (; named < facts.size(); ++named)
        if (facts[named].cause.kind == Cause::Before)
          facts[named].cause.from = node->second;
      below = node->second;
    }
    if (point->guard != Term::True)
      facts.push_back(
          {point->guard,
           {point->isInvariant ? Cause::Turn : Cause::Before, 0, below}});
  }
  return facts;
}

} // namespace covpath::prove
