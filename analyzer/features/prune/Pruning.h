// Chooses the tests to keep, and explains the choice.

#pragma once

#include "coverage/Coverage.h"
#include "mutants/Mutants.h"

namespace covpath::prune {

enum class UnitId : uint32_t {};

/// What is kept or dropped as a whole: a test, or a program's tests.
struct Unit {
  std::string name;
  std::vector<TestId> tests;
  bool isByHand = false; ///< And not by `covpath run`.
  uint64_t cost = 0;     ///< In millionths.
  bool isPinned = false, isPreferred = false;

  /// What its passing tests cover.
  IdList<RequirementId> covers;
  bool isKept = false;
  /// Why it is kept whatever it covers; or empty.
  std::string reason;
  /// If it is kept, what no other kept unit covers.
  std::vector<RequirementId> coversAlone;
  /// If it is dropped, a few kept units that together cover all that it does.
  std::vector<UnitId> coveredBy;
  /// If it is kept, the mutants that no other kept unit kills.
  std::vector<mutants::MutantId> killsAlone;
};

using Units = IdVector<UnitId, Unit>;

struct Pruning {
  Units units;
  /// Tests that belong to no unit were not selected, and are never dropped.
  IdVector<TestId, uint8_t> isDropped;
  size_t requirements = 0; ///< Those that the passing tests cover.
  uint64_t cost = 0, lowerBound = 0;
  bool solverFailed = false;
  /// Under unique-cause MC/DC it keeps one of several pairs for some condition.
  bool hasChosenPairs = false;
  std::vector<std::vector<UnitId>> equalGroups;
  /// The mutants that the suite kills, if the kept tests must do so too.
  std::optional<std::vector<mutants::MutantId>> kills;

  bool isOptimal() const { return cost == lowerBound; }
  std::vector<UnitId> where(bool isKept) const;
};

/// One unit for each selected test, or for each of their programs, by name.
Units makeUnits(const suite::Tests &tests, const std::vector<bool> &isSelected,
                bool byProgram);

struct Settings {
  double seconds;
  /// The user chose only a part of the code, so a test may rightly cover none.
  bool isNarrowed;
  /// Beside what coverage asks, one test of each of these must be kept.
  std::vector<IdList<TestId>> rows;
  /// To keep the first test, one must keep the second.
  std::vector<std::pair<TestId, TestId>> needs;
  std::vector<IdList<TestId>>
      scenarios; ///< Like `rows`, but for saved queries.
};

Pruning pruneUnits(Units units, const suite::Tests &tests,
                   const Coverage &coverage, const Settings &settings);

} // namespace covpath::prune
