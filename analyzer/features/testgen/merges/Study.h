// What the two searches for a merge's conflicts share.

#pragma once

#include "testgen/Pipeline.h"
#include "versions/Meeting.h"

namespace covpath::testgen::merges {

using versions::ByRole, versions::Conflict, versions::ConflictKind,
    versions::Role, versions::roles;
using enum versions::Role;

/// A value counts only if each version gives it so many times over.
inline constexpr unsigned repeats = 3;
/// How often a conflict of one function and kind is tried, if it never repeats.
inline constexpr unsigned maxConfirmations = 6;
inline constexpr llvm::StringLiteral crashes = "crashes", hangs = "hangs";

/// One thing that a caller sees, in each version.
struct Sighting {
  uint32_t call = 0;
  std::string function;
  std::string observed, what; ///< As in a `Conflict`.
  ByRole<std::string> values;

  bool shows(ConflictKind kind) const {
    return llvm::is_contained(versions::conflictsIn(values), kind);
  }
  /// Names a result for the worst that became of the call.
  void nameEnding();
  bool operator==(const Sighting &) const = default;
};
using Sightings = std::vector<Sighting>;

/// What every round of runs sees alike. `look` takes the round's number.
Sightings steadyIn(function_ref<Sightings(unsigned)> look);

/// Whether a fault is one of arithmetic that C leaves undefined, but that ends
/// no program. Such an input says nothing about a version.
bool isSilentFault(StringRef what);

struct Study {
  const versions::Versions &versions;
  const versions::Meeting &meeting;
  bool isDirected;
  double seconds; ///< For both searches.
  function_ref<void(StringRef)> showProgress;
  Notes &notes;
  ByRole<Options> options;
  ByRole<std::unique_ptr<Pipeline>> pipelines;
  Coverage coverage; ///< Of the merge, with all open.
  versions::MergeResult result;

  bool isWanted(StringRef symbol) const {
    return !isDirected || meeting.influenceOn(symbol) == versions::bothSides;
  }
  bool hasFound(StringRef function, ConflictKind kind) const;
  /// A text that a version has given, without the folder that it was built in
  /// and the numbers of its lines.
  std::string neutral(Role role, StringRef text) const;
  /// Takes the lines that a compared call has run in one side's version, and
  /// returns those of them that the side has changed.
  std::set<versions::Line> noteLines(Role side,
                                     const std::set<versions::Line> &ran);
};

/// For the test of a conflict.
Lines commentOn(const Conflict &conflict);

/// Whether the same names stand in other places, so that a call means another
/// thing.
bool areReordered(ArrayRef<std::string> a, ArrayRef<std::string> b);

} // namespace covpath::testgen::merges
