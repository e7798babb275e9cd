// Recognises one function's requirements in its calls. Recorded traces and the
// generator's own runs both go through it.

#pragma once

#include "criteria/DefUse.h"
#include "criteria/PathMatcher.h"
#include "criteria/VectorMatcher.h"

namespace covpath::criteria {

struct Matcher {
  /// The def-use pairs of one compiled copy of the function.
  struct Pairs {
    const format::Function *code;
    PairIndex index;
  };

  std::optional<PathMatcher> paths;
  std::map<std::pair<MapId, uint32_t>, Pairs> pairsByCopy;
  VectorMatchers vectorsByCopy;
  /// Under masking MC/DC, the requirements that each vector covers. Otherwise
  /// the vectors are the requirements.
  std::vector<SmallVector<uint32_t, 2>> shownByVector;
};

/// Follows one call. `onMatch` takes the index, within the function, of each
/// requirement that the call covers.
class CallMatcher {
public:
  /// Starts an unbroken stretch of the call: at its entry, or later, as in a
  /// catch handler. No requirement is joined across a break.
  void begin(const Matcher &matcher, graph::CopyId copy, bool isAtEntry) {
    paths = matcher.paths ? &*matcher.paths : nullptr;
    state = PathMatcher::start;
    node = format::noNode;
    evaluations.clear();
    auto decisions = matcher.vectorsByCopy.find({copy.map, copy.index});
    vectors =
        decisions == matcher.vectorsByCopy.end() ? nullptr : &decisions->second;
    shownByVector = matcher.shownByVector;
    auto found = matcher.pairsByCopy.find({copy.map, copy.index});
    pairs = found == matcher.pairsByCopy.end() ? nullptr : &found->second;
    if (pairs)
      definitions.reset(*pairs->code, isAtEntry);
  }

  /// `next` may be a `format::operandOutcome`.
  void enter(uint32_t next, const auto &onMatch) {
    if (vectors && node != format::noNode)
      matchVector(vectors->advance(evaluations, node, next), onMatch);
    if (format::isOperandOutcome(next))
      return;
    node = next;
    if (paths)
      state = paths->advance(state, NodeId{node}, onMatch);
  }

  /// Says that the stages `first` to `last` of the latest node have run. Each
  /// call within a node ends a stage.
  void runStages(uint32_t first, uint32_t last, const auto &onMatch) {
    if (!pairs)
      return;
    definitions.run(
        pairs->code->nodes[node], node, first, last, [&](const Reach &reach) {
          auto found = std::ranges::lower_bound(pairs->index, reach, {},
                                                &PairIndex::value_type::first);
          if (found != pairs->index.end() && found->first == reach)
            onMatch(found->second);
        });
  }

  /// For the event of a vector's probe.
  void record(const format::Event &event, const auto &onMatch) {
    if (vectors)
      matchVector(vectors->recorded(event), onMatch);
  }

private:
  void matchVector(std::optional<uint32_t> vector, const auto &onMatch) const {
    if (vector && shownByVector.empty())
      onMatch(*vector);
    else if (vector)
      llvm::for_each(shownByVector[*vector], onMatch);
  }

  const VectorMatcher *vectors = nullptr;
  ArrayRef<SmallVector<uint32_t, 2>> shownByVector;
  VectorMatcher::State evaluations;
  const PathMatcher *paths = nullptr;
  const Matcher::Pairs *pairs = nullptr;
  PathMatcher::State state{};
  uint32_t node = 0;
  Definitions definitions;
};

} // namespace covpath::criteria
