// The conditions under which a function runs each of some paths.
//
// The flow gives the state in which a path starts. From there the path itself
// runs exactly, even round a loop.

#include "prove/Obligations.h"

using namespace llvm;
using covpath::format::Cause;

namespace covpath::prove {
namespace {

constexpr size_t maxTerms = 6'000'000;

class Follower {
public:
  Follower(Exploration &exploration, const ControlFlow &cfg, const Point *start)
      : exploration(exploration), cfg(cfg), occasion{start} {}

  /// The obligations all start with the nodes that have been run.
  void follow(MutableArrayRef<Obligation> obligations, const BasicBlock &block,
              const State &state, const Frame &frame) {
    size_t length = occasion.steps.size() + 1;
    if (!obligations.empty() && obligations.front().path.size() == length) {
      obligations.front().occasions.emplace_back(occasion).known = state.known;
      obligations = obligations.drop_front();
    }
    while (!obligations.empty()) {
      uint32_t next = obligations.front().path[length];
      MutableArrayRef<Obligation> group =
          obligations.take_while([&](const Obligation &obligation) {
            return obligation.path[length] == next;
          });
      obligations = obligations.drop_front(group.size());
      Frame inner{&frame};
      auto arrivals = Flow(exploration, cfg, inner).runLeg(block, state, next);
      for (Obligation &obligation : group) {
        obligation.isUnsupported |= !arrivals;
        // The reason will want to know which edge was plainly false.
        if (arrivals && arrivals->empty() &&
            !is_contained(obligation.falseSteps, length - 1))
          obligation.falseSteps.push_back(length - 1);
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
  const ControlFlow &cfg;
  Occasion occasion;
};

} // namespace

bool findOccasions(Exploration &exploration, bool knowsArguments,
                   MutableArrayRef<Obligation> obligations) {
  const ControlFlow &cfg = *exploration.chain.front().cfg;
  DenseSet<uint32_t> anchored;
  for (const ir::NodeStarts *starts : {&cfg.starts, &cfg.operandOutcomes})
    for (auto [block, node] : *starts)
      anchored.insert(node);
  for (Obligation &obligation : obligations)
    obligation.isUnsupported = !all_of(obligation.path, [&](uint32_t node) {
      return anchored.contains(node);
    });
  bool fits = true;
  auto visit = [&](const BasicBlock &block, const State &state,
                   const Frame &frame) {
    auto range = std::ranges::equal_range(
        obligations, cfg.starts.lookup(&block), {},
        [](const Obligation &obligation) { return obligation.path.front(); });
    fits &= exploration.machine.terms.size() < maxTerms;
    if (fits)
      Follower(exploration, cfg, state.point)
          .follow({range.begin(), range.end()}, block, state, frame);
  };
  exploration.visitor = visit;
  exploration.run(knowsArguments);
  return fits;
}

std::vector<Fact> factsOf(const Occasion &occasion, ArrayRef<Level> chain) {
  std::vector<Fact> facts;
  for (uint32_t step = occasion.steps.size(); step-- > 0;)
    if (occasion.steps[step] != Term::True)
      facts.push_back({occasion.steps[step], {Cause::Step, step}});
  size_t named = facts.size();
  std::optional<uint32_t> below = 0;
  unsigned level = 0;
  for (const Point *point = occasion.start; point; point = point->dominator) {
    if (std::exchange(level, point->level) != point->level) {
      named = facts.size();
      below.reset();
    }
    const ir::NodeStarts &starts = chain[level].cfg->starts;
    if (auto node = starts.find(point->block); node != starts.end()) {
      for (; named < facts.size(); ++named)
        if (facts[named].cause.kind == Cause::Before)
          facts[named].cause.from = node->second;
      below = node->second;
    }
    Cause::Kind kind = point->isInvariant ? Cause::Turn : Cause::Before;
    if (point->guard != Term::True)
      facts.push_back({point->guard,
                       {below ? kind : Cause::Call, 0, below.value_or(0),
                        chain[level].caller}});
  }
  return facts;
}

} // namespace covpath::prove
