// Works out where the changes of a merge's two sides can meet.
//
// A side influences an exported function if that can reach something which the
// side has changed, or reads memory which an influenced function writes. The
// sides meet where both have influence, or where both write.

#pragma once

#include "versions/Merge.h"

namespace covpath::versions {

/// Stands for all the inline code of the headers that no object holds.
inline constexpr llvm::StringLiteral uncompiledCode = "inline code in headers";

struct Meeting {
  ByRole<std::vector<std::string>> changed; ///< For each side, the names.
  /// For each exported function's symbol, the sides that have influence.
  std::map<std::string, Sides, std::less<>> influence;
  /// Those that only some of the versions have, each with the reason.
  std::map<std::string, std::string> partial;
  /// In each version, the sides that have changed each function's nodes.
  ByRole<std::map<std::pair<MapId, uint32_t>, std::vector<Sides>>> nodes;
  ByRole<std::set<Line>> lines; ///< Of each side's own changed nodes.

  Sides influenceOn(StringRef symbol) const;
  bool isPossible() const;
};

Expected<Meeting> findMeeting(const Versions &versions);

} // namespace covpath::versions
