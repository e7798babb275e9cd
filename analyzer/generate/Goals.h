// What the tests of one function should do: cover its open requirements, tell
// each of its comparisons from a slightly different one, and show each output.

#ifndef COVPATH_GENERATE_GOALS_H
#define COVPATH_GENERATE_GOALS_H

#include "generate/Plainness.h"
#include "generate/Tracker.h"
#include "harness/Runner.h"

namespace covpath::generate {

/// A comparison that the programmer wrote.
struct Boundary {
  uint32_t comparison; ///< Its number in the harness.
  const llvm::CmpInst *test;
  graph::NodeId node;
  uint32_t line;
  std::string text; ///< "`a < b`", or where it stands.

  /// The side on which the result is not the one for equal operands.
  format::harness::Relation farSide() const;
};

/// The requirements come first, by their index within the function. Then come
/// the boundaries' aims, and last the outputs.
class Goals {
public:
  /// What a test can do for a boundary.
  enum class Aim : uint8_t {
    Equal,
    Beside, ///< The operands differ by 1, with the other result.
    /// One for each `Relation`: where it holds, the opposite result would
    /// change the answer.
    Decides,
    Breaks = Decides + 3, ///< Likewise, but the call would fail.
    Count = Breaks + 3
  };

  /// `open` has a bit for each requirement.
  Goals(const Tracker &tracker, const graph::Project &project,
        const harness::Code &code, const signature::Signature &signature,
        llvm::BitVector open, bool mayFlip);

  size_t size() const { return wanted.size(); }
  size_t requirementCount() const { return tracker.requirements.size(); }
  size_t goalOf(size_t boundary, Aim aim,
                format::harness::Relation relation = {}) const;
  /// The `Breaks` goal that goes with a `Decides` one.
  static size_t breaksOf(size_t goal) {
    return goal + static_cast<size_t>(Aim::Breaks) -
           static_cast<size_t>(Aim::Decides);
  }
  /// That a test changes what a parameter points to. One past the last
  /// parameter stands for a result other than zero.
  size_t outputGoal(size_t parameter) const {
    return goalOf(boundaries.size(), Aim::Equal) + parameter;
  }
  bool isOfBoundary(size_t goal) const {
    return goal >= requirementCount() && goal < outputGoal(0);
  }
  bool decides(size_t goal) const {
    return isOfBoundary(goal) && aimOf(goal) == Aim::Decides;
  }
  /// These three take a boundary's goal.
  const Boundary &boundaryOf(size_t goal) const;
  Aim aimOf(size_t goal) const;
  format::harness::Relation relationOf(size_t goal) const;

  /// The wanted goals that the runner's latest call has met. `flips` gets those
  /// that it has met if a run with the comparison turned round says so.
  llvm::BitVector metBy(const harness::Runner &runner, Look look,
                        llvm::BitVector &flips) const;

  const Tracker &tracker;
  std::vector<Boundary> boundaries;
  llvm::BitVector wanted;
  bool isUntested; ///< No existing test covers any of the function.
};

} // namespace covpath::generate

#endif
