// Which tests cover which requirements, as plain data. The criteria fill it in,
// and all other features and outputs read it.

#pragma once

#include "coverage/Criterion.h"
#include "coverage/Decision.h"
#include "format/Scope.h"
#include "graph/Project.h"
#include "suite/Tests.h"
#include "support/IdList.h"

#include "llvm/ADT/BitVector.h"

namespace covpath {

enum class RequirementId : uint32_t {};
enum class Status : uint8_t { Covered, Infeasible, Excluded, Open };

StringRef statusName(Status status);

/// What the prover made of an open requirement.
enum class WhyOpen : uint8_t {
  Pending,
  Allowed,
  TooHard,
  TooBig,
  Unsupported,
  Crashed
};

StringRef whyOpenName(WhyOpen why);
StringRef scopeName(format::Scope scope);
StringRef needName(format::Need need);

/// A definition of a variable, and a use that it can reach.
struct DefUse {
  struct End {
    NodeId node;
    graph::Location location;

    auto operator<=>(const End &) const = default;
  };
  std::string variable;
  End definition, use;
  bool isPassedIn = false; ///< The definition is the call's start.
  bool isDirect = false;   ///< The use follows within the node.
  /// The nodes that no value of the variable gets through, sorted.
  std::shared_ptr<const std::vector<NodeId>> blockers;

  /// Among the pairs with the same places, as in a macro, it is `rank` of
  /// `twins`.
  uint32_t rank = 1, twins = 1;

  /// The nodes of its ends; one, if it is direct.
  Path ends() const {
    return isDirect ? Path{use.node} : Path{definition.node, use.node};
  }
};

struct Requirement {
  Path path; ///< Of a def-use pair or a decision, only some nodes.
  std::shared_ptr<const DefUse> pair; ///< Null if it is a path.
  Status status = Status::Open;
  WhyOpen whyOpen = WhyOpen::Pending;
  format::Need need = format::Need::Nothing;     ///< If it is open.
  format::Scope scope = format::Scope::Function; ///< If it is infeasible.
  IdList<TestId> tests;
  /// Why it is infeasible; or, if a justification excludes it, the user's
  /// reason.
  std::string reason;
  std::shared_ptr<const DecisionPart> part; ///< Null unless it is about one.
  /// For an open condition, the vectors that would cover it.
  SmallVector<uint32_t, 2> missing;

  bool isPath() const { return !pair && !part; }
  bool isJustified() const {
    return status == Status::Excluded && !reason.empty();
  }
};

struct Totals {
  size_t covered = 0, infeasible = 0, excluded = 0, open = 0;

  size_t requirements() const { return covered + infeasible + excluded + open; }
  void count(Status status);
  Totals &operator+=(const Totals &other);
  /// covered / (covered + open), rounded down. None if both are 0.
  std::optional<unsigned> permille() const;
};

/// A node that was proved unable to run.
struct DeadNode {
  NodeId node;
  std::string reason;
  format::Scope scope;
};

struct LineCoverage {
  graph::Location location; ///< With column 0.
  Status status;            ///< Never `Infeasible`; see `report::viewByLine`.
  IdList<TestId> tests;     ///< If the criterion `listsTestsOfLines`.
};

struct EdgeCoverage {
  std::optional<TestId> example; ///< The shortest test that takes it.
  /// `Infeasible` or `Excluded`, where a proof or a justification says so.
  Status ifMissed = Status::Open;
};

struct NodeCoverage {
  std::optional<TestId> example;  ///< The shortest test that enters it.
  Status ifMissed = Status::Open; ///< As for an edge.
  SmallVector<EdgeCoverage, 2> edges;
};

struct FunctionCoverage {
  /// Its requirements. Paths are sorted, and pairs are in source order.
  size_t firstRequirement = 0, requirementCount = 0;
  std::vector<LineCoverage> lines; ///< Sorted. They include its jumps.
  IdVector<NodeId, NodeCoverage> nodes;
  Totals totals;
  bool wasCalled = false;
  bool lostOrder = false; ///< As for some test that calls it.
  bool isSkipped = false; ///< Then it has no requirements.
  /// For def-use, the variables that it has no pairs for.
  std::vector<std::string> untracked;
  std::vector<DeadNode> deadNodes;

  /// Whether it is open, but may lie in what a long test has dropped.
  bool mayHaveRun(const Requirement &requirement) const;
};

struct TestCoverage {
  size_t covered = 0, coveredAlone = 0; ///< Requirements.
  /// It ran an older version of a file, and has not run with the newest.
  bool isStale = false;
  bool hasEvents = false; ///< Also in code that is not selected.
  bool lostData = false;  ///< A file of it is damaged, or could not be written.
  bool ranSelectedCode = false;
  bool lostOrder = false; ///< And the criterion needs it.
};

/// A line that follows a call in its node. Entering the node does not show that
/// it ran, since the call can throw, jump or end the program.
struct LateLine {
  graph::Location location;
  std::string place; ///< "file:line"
  IdList<TestId> tests;
};

struct Coverage {
  Criterion criterion;
  IdVector<RequirementId, Requirement> requirements;
  IdVector<FunctionId, FunctionCoverage> functions;
  IdVector<TestId, TestCoverage> tests;
  /// Those of the project, and then those that the criterion cannot measure.
  std::vector<graph::SkippedFunction> skipped;
  /// How many there are of the latter, without those that markers exclude.
  size_t tooComplex = 0, withoutVariables = 0, withoutFormulas = 0;
  Totals totals;
  /// Those that never ran, although their node was entered. In source order.
  std::vector<LateLine> unreachedLines;
  /// Those that ran in a node that no edge leaves, so that no requirement can
  /// stand for them.
  std::vector<LateLine> lastLines;
  std::vector<FileId> staleFiles; ///< Those that made a test stale.
  Notes damage;
  /// Under MC/DC, the coverage of vectors from which this one follows.
  std::shared_ptr<Coverage> vectors;
  /// The justifications that hold, as "file:line: claim, because reason".
  std::vector<std::string> justified;
  /// Those that a test contradicts or that match nothing, and what is wrong.
  std::vector<std::pair<graph::Location, std::string>> faultyJustifications;
  std::vector<std::string> unusedFunctions; ///< Those that have no code.

  ArrayRef<Requirement> requirementsOf(FunctionId function) const {
    return ArrayRef<Requirement>(requirements)
        .slice(functions[function].firstRequirement,
               functions[function].requirementCount);
  }
  MutableArrayRef<Requirement> requirementsOf(FunctionId function) {
    return MutableArrayRef<Requirement>(requirements)
        .slice(functions[function].firstRequirement,
               functions[function].requirementCount);
  }
  RequirementId idOf(const Requirement &requirement) const {
    return static_cast<RequirementId>(&requirement - requirements.data());
  }
  /// Brings all totals up to date with the requirements.
  void recount();
  /// Whether everything that the tests ran is accounted for.
  bool isExact() const;
  /// The open requirements that the prover has not tried.
  size_t proofsPending() const;
};

/// Some tests, and what they cover.
struct Measured {
  suite::Tests tests;
  Coverage coverage;
};

/// The requirement must be open.
void markInfeasible(Coverage &coverage, FunctionId function,
                    RequirementId requirement, std::string reason);

/// Runs `work` while only the requirements that are `wanted` count as open.
void whileOnlyOpen(Coverage &coverage, const llvm::BitVector &wanted,
                   function_ref<void()> work);

/// Removes each host that passed and ran none of the selected code: it is then
/// no test, but just the runner of its cases.
void removeIdleHosts(suite::Tests &tests, Coverage &coverage);

IdVector<TestId, IdList<RequirementId>>
requirementsByTest(const Coverage &coverage);

/// The function that a requirement belongs to.
FunctionId functionOf(const Coverage &coverage, RequirementId requirement);

} // namespace covpath
