// A project's mutants and what is known of them, as plain data.

#pragma once

#include "graph/Function.h"
#include "support/IdList.h"

namespace covpath::mutants {

enum class MutantId : uint32_t {};
/// What a mutant is tried against: a test, or cases that can only run together.
enum class TargetId : uint32_t {};

enum class MutantStatus : uint8_t {
  Killed,
  Survived,
  NotReached,
  Equivalent,
  Untested ///< `covpath mutate` has not finished with it.
};

/// "killed", "not-reached" and so on.
StringRef statusName(MutantStatus status);

/// Turns a mutant on in one compiled copy of its function.
struct Switch {
  graph::CopyId copy;
  uint32_t site;     ///< An index into that function's sites.
  uint32_t mutation; ///< An index into that site's mutations.
};

struct Mutant {
  uint64_t id = 0; ///< It outlives edits to other functions.
  FunctionId function{};
  /// `original` is the source's text from `location` to just before `end`.
  graph::Location location, end;
  std::string original, replacement;
  std::string description; ///< "`i < n` became `i <= n`"
  StringRef category;      ///< "comparison", "constant" and so on.
  std::vector<Switch> switches;
  /// False where some instance of a template has other code at this place.
  bool isInEveryCopy = true;

  MutantStatus status = MutantStatus::Untested;
  std::string reason; ///< Why it is equivalent.
  IdList<TargetId> reachedBy, killedBy;
  /// Whether it has given another value than the original in some test.
  bool wasInfected = false;
};

using Mutants = IdVector<MutantId, Mutant>;

struct MutantTotals {
  size_t killed = 0, survived = 0, notReached = 0, equivalent = 0, untested = 0;

  void count(MutantStatus status);
  /// Those that the score is out of.
  size_t scored() const { return killed + survived + notReached + untested; }
};

struct Analysis {
  struct Distrust {
    std::string test, reason;
  };

  Mutants mutants;
  IdVector<TargetId, std::string> targets; ///< Their names.
  /// The trusted tests that kill none of the mutants, if that was found out.
  std::optional<std::vector<std::string>> idleTests;
  std::vector<Distrust> distrusted;
  size_t trustedCount = 0;
  size_t functionsWithout = 0; ///< They were not compiled to have mutants.
  bool comparesOutput = false;
  Notes caveats;

  MutantTotals totals() const;
  std::vector<std::string> namesOf(const IdList<TargetId> &ids) const;
};

/// The value of COVPATH_MUTANT that turns the mutant on.
std::string switchText(const Mutant &mutant, const store::Data &data);

/// The number by which the runtime knows a switch's site.
uint32_t siteNumber(const Switch &one, const store::Data &data);

} // namespace covpath::mutants
