// Rewrites a recording as a newer build would have made it.

#pragma once

#include "store/Events.h"

#include "llvm/ADT/DenseMap.h"

namespace covpath::store {

/// How the events of one image are numbered in its successor.
struct Renumbering {
  std::vector<MapId> maps; ///< The successor's.
  /// By `EventId::key`. The maps that both images hold need no entries.
  llvm::DenseMap<uint64_t, EventId> events;

  Image image(const Data &data) const;
};
using Renumberings = std::map<uint64_t, Renumbering>; ///< By the older image.

/// Writes new traces, which belong to the run `run`. Each of the recording's
/// images and events must have a successor. Several threads may call it.
Error carryRecording(const Data &data, const Recording &recording,
                     const Renumberings &renumberings, uint64_t run,
                     StringRef folder);

} // namespace covpath::store
