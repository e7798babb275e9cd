// What the tests of a function should do. The search and the choice of tests
// know goals only by this interface, and Goals.cpp has the kinds.

#pragma once

#include "logic/Terms.h"
#include "testgen/execute/Runner.h"
#include "testgen/execute/Tracker.h"
#include "testgen/search/Complexity.h"

namespace covpath::testgen {

/// A test that has just run.
struct Execution {
  const TestCase &test;
  const Runner &runner;
  llvm::BitVector covered; ///< Of its function's requirements.
  Oddity oddity;
};

class Goal {
public:
  enum Progress : uint8_t {
    Missed,
    Reached, ///< It is met if the test's answer changes under `flip`.
    Met
  };

  virtual ~Goal() = default;
  virtual Progress progress(const Execution &execution) const = 0;
  /// What the solver should make true of the operands of `comparison`.
  virtual logic::Term condition(logic::Terms &, logic::Term /*left*/,
                                logic::Term /*right*/) const {
    return logic::Term::False;
  }

  /// Null for a goal that only makes the tests stronger. Those get less work.
  const Requirement *requirement = nullptr;
  /// Where a run must get to. The solver steers towards it.
  std::optional<NodeId> node;
  const llvm::CmpInst *comparison = nullptr;
  Flip flip;
  /// The weaker goal that is met instead if the test fails under `flip`.
  std::optional<size_t> fallback;
  /// A goal that the same test must meet for this one to count.
  std::optional<size_t> evidence;
  /// Together they say in a test's comment what it is for. A comment has only
  /// one line on each topic.
  std::string topic, detail;
};

/// Sets of goals have a bit for each. The requirements come first.
class Goals {
public:
  /// `open` has a bit for each requirement. Comparisons are flipped only if
  /// `mayFlip`, since one may be a guard.
  Goals(const Tracker &tracker, const graph::Project &project, const Code &code,
        const Signature &signature, const llvm::BitVector &open, bool mayFlip);

  size_t size() const { return all.size(); }
  const Goal &operator[](size_t index) const { return *all[index]; }
  bool hasRequirement(const llvm::BitVector &some) const {
    return some.find_first_in(0, requirementCount) >= 0;
  }

  const Tracker &tracker;
  bool isUntested = true; ///< No existing test covers any of the function.

private:
  std::vector<std::unique_ptr<Goal>> all;
  size_t requirementCount = 0;
};

} // namespace covpath::testgen
