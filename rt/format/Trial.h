// How `covpath mutate` and the runtime talk during one trial: a run of some
// tests with at most one mutant switched on. All processes of the trial share
// one `TrialPage`, and none of them records coverage.

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace covpath::format {

inline constexpr uint64_t trialVersion = 1;

/// In a note's bits. Bit N says that the site's mutation N would have given, or
/// did give, another value than the original.
inline constexpr uint8_t reachedBit = 0x80;

struct TrialNote {
  enum Kind : uint8_t {
    Unfinished, ///< Its process died while it wrote the note.
    Loaded,     ///< Of a map.
    Visited,    ///< Of a map's site.
    CaseBegan,  ///< Of the `nameHash` of a case.
    CaseFailed
  };
  uint64_t subject;
  uint32_t site;
  uint8_t bits;
  Kind kind;
};

/// Most of it is never touched, and so takes no memory.
struct TrialPage {
  uint64_t version;
  /// A process that finds one of these negative kills itself.
  int64_t stepsLeft, forksLeft;
  /// Whether all sites are noted. Otherwise only the functions' entries and the
  /// mutant's own sites are.
  uint64_t isSurvey;
  uint64_t noteCount; ///< It can exceed the room for notes.
  /// The sites of the mutant, as in the variable COVPATH_MUTANT.
  std::array<char, size_t{1} << 20> switches;
  std::array<TrialNote, size_t{1} << 23> notes;
};

/// FNV-1a. To hash several texts as one, pass the hash of those before.
constexpr uint64_t nameHash(const char *name,
                            uint64_t hash = 0xcbf29ce484222325) {
  for (; *name; ++name)
    hash = (hash ^ static_cast<unsigned char>(*name)) * 0x100000001b3;
  return hash;
}

} // namespace covpath::format
