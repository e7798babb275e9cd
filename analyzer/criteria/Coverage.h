// Which tests cover which requirements.

#ifndef COVPATH_CRITERIA_COVERAGE_H
#define COVPATH_CRITERIA_COVERAGE_H

#include "criteria/Requirements.h"
#include "graph/Project.h"
#include "suite/Tests.h"
#include "support/IdList.h"

namespace covpath::criteria {

enum class RequirementId : uint32_t {};
enum class Status : uint8_t { Covered, Infeasible, Excluded, Open };

llvm::StringRef statusName(Status status);

/// What the prover made of an open requirement.
enum class WhyOpen : uint8_t {
  Pending,
  Allowed,
  TooHard,
  TooBig,
  Unsupported,
  Crashed
};

llvm::StringRef whyOpenName(WhyOpen why);

struct Requirement {
  Path path;
  Status status = Status::Open;
  WhyOpen whyOpen = WhyOpen::Pending;
  IdList<suite::TestId> tests;
  std::string reason; ///< Why it is infeasible.
};

struct Totals {
  size_t covered = 0, infeasible = 0, excluded = 0, open = 0;

  size_t requirements() const { return covered + infeasible + excluded + open; }
  void count(Status status);
  Totals &operator+=(const Totals &other);
  /// covered / (covered + open), rounded down. None if both are 0.
  std::optional<unsigned> permille() const;
};

struct FunctionCoverage {
  /// Its requirements, sorted by path. There are none if it is skipped.
  size_t firstRequirement = 0, requirementCount = 0;
  std::vector<bool> ranLines; ///< One for each of the function's lines.
  Totals totals;
  bool wasCalled = false;
  /// The nodes that were proved unable to run, each with the reason.
  std::vector<std::pair<graph::NodeId, std::string>> deadNodes;
};

struct TestCoverage {
  size_t covered = 0, coveredAlone = 0; ///< Requirements.
  /// It ran an older version of a file, and has not run with the newest.
  bool isStale = false;
  bool hasEvents = false; ///< Also in code that is not selected.
  bool lostData = false;  ///< A file of it is damaged, or could not be written.
};

struct Coverage {
  Criterion criterion;
  IdVector<RequirementId, Requirement> requirements;
  IdVector<graph::FunctionId, FunctionCoverage> functions;
  IdVector<suite::TestId, TestCoverage> tests;
  /// Those of the project, and those with too many requirements.
  std::vector<graph::SkippedFunction> skipped;
  Totals totals;
  std::vector<graph::FileId> staleFiles; ///< Those that made a test stale.
  Notes damage;

  llvm::ArrayRef<Requirement> requirementsOf(graph::FunctionId function) const {
    return llvm::ArrayRef<Requirement>(requirements)
        .slice(functions[function].firstRequirement,
               functions[function].requirementCount);
  }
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

Coverage measure(const store::Data &data, const graph::Project &project,
                 const suite::Tests &tests, const Criterion &criterion);

/// The requirement must be open.
void markInfeasible(Coverage &coverage, graph::FunctionId function,
                    RequirementId requirement, std::string reason);

/// Removes each host that passed and covers nothing: it is then no test, but
/// just the runner of its cases.
void removeIdleHosts(suite::Tests &tests, Coverage &coverage);

IdVector<suite::TestId, IdList<RequirementId>>
requirementsByTest(const Coverage &coverage);

/// The function that a requirement belongs to.
graph::FunctionId functionOf(const Coverage &coverage,
                             RequirementId requirement);

} // namespace covpath::criteria

#endif
