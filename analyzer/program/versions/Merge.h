// The four versions of a merge, and what is found in them, as plain data.

#pragma once

#include "graph/Project.h"

namespace covpath::versions {

enum Role : uint8_t { Base, Left, Right, Merged };
inline constexpr std::array roles{Base, Left, Right, Merged};
inline constexpr std::array sides{Left, Right};
inline constexpr std::array roleNames{"base", "left", "right", "merge"};
template <typename T> using ByRole = std::array<T, roles.size()>;

/// A bit for each side.
using Sides = uint8_t;
constexpr Sides bitOf(Role side) { return 1 << side; }
inline constexpr Sides bothSides = bitOf(Left) | bitOf(Right);

/// A file, relative to the top of its version, and a line.
using Line = std::pair<std::string, uint32_t>;

struct Version {
  std::string revision; ///< As the user would name it.
  std::string commit;   ///< Empty for a merge that covpath has made.
  std::string folder;   ///< With the sources, and what the build has left.
  std::unique_ptr<store::Data> data;
  std::vector<store::Binary> binaries;
  std::optional<graph::Project> project;
  // Only of the two sides.
  /// The first and last lines of its edits, by file.
  std::map<std::string, std::vector<std::pair<uint32_t, uint32_t>>> edits;
  std::string story; ///< Its commit messages and its diff.

  Line lineOf(MapId map, const format::Place &place) const {
    return {project->files[project->files.find(map, place.file)].shown,
            place.line};
  }
};

using Versions = ByRole<Version>;

enum class ConflictKind : uint8_t { LeftLost, RightLost, NewBehaviour };
inline constexpr std::array conflictKindNames{"left-lost", "right-lost",
                                              "new-behaviour"};

/// The kinds of conflict that one observed value shows.
inline SmallVector<ConflictKind, 2>
conflictsIn(const ByRole<std::string> &value) {
  SmallVector<ConflictKind, 2> kinds;
  if (value[Left] != value[Base] && value[Merged] != value[Left])
    kinds.push_back(ConflictKind::LeftLost);
  if (value[Right] != value[Base] && value[Merged] != value[Right])
    kinds.push_back(ConflictKind::RightLost);
  if (value[Left] == value[Base] && value[Right] == value[Base] &&
      value[Merged] != value[Base])
    kinds.push_back(ConflictKind::NewBehaviour);
  return kinds;
}

/// The version whose value the merge should have kept.
constexpr Role expectedRole(ConflictKind kind) {
  return std::array{Left, Right, Base}[static_cast<size_t>(kind)];
}

struct Conflict {
  std::string function;
  ConflictKind kind;
  std::vector<std::string> statements; ///< The last one shows it.
  /// "result", "output", "field", "printed text", "exception", "crash" or
  /// "test".
  std::string observed;
  std::string what; ///< Which output or field; or empty.
  ByRole<std::string> values;
  ByRole<std::set<Line>> lines; ///< Each side's changed lines that ran.
};

struct MergeResult {
  bool canMeet = true;
  ByRole<std::vector<std::string>> changed; ///< What each side has changed.
  std::vector<Conflict> conflicts;
  std::set<std::string> examined;
  std::map<std::string, std::string> notExamined; ///< Each with the reason.
  /// Each side's changed lines, and those that a compared call has run.
  ByRole<std::set<Line>> lines, ranLines;
  bool wasCutShort = false; ///< By the time.
  std::string tests;        ///< A file's text, if one is wanted.
  size_t testCount = 0;
};

} // namespace covpath::versions
