// The outlines of all maps, and their cache on disk.

#pragma once

#include "prove/Settings.h"
#include "prove/summaries/Outliner.h"

namespace covpath::prove {

struct Outlines {
  /// One without symbols stands for a map that has none.
  IdVector<MapId, outline::Outline> byMap;
  /// The maps whose bitcode cannot be read, and those that the clock left out.
  std::set<MapId> unreadable, late;

  bool isComplete() const { return unreadable.empty() && late.empty(); }
};

/// Makes those that the folders lack, in workers, and saves them if it can.
Outlines loadOutlines(const store::Data &data, ArrayRef<std::string> folders,
                      const Settings &settings);

} // namespace covpath::prove
