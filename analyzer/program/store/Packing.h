// Compresses finished traces, and unpacks them again.
//
// The tests of one program all run its start-up, so their traces are packed
// against one of them, the base.

#pragma once

#include "store/TraceFiles.h"

#include <map>
#include <mutex>

namespace covpath::store {

/// Several threads may use it at once.
class Unpacker {
public:
  /// `bytes` are those of the packed trace at `path`. Damage shortens the
  /// result, or makes its checksums fail.
  Expected<std::string> blocksOf(StringRef path, StringRef bytes,
                                 const TraceInfo &info);

private:
  const std::string *findBase(StringRef folder, uint64_t id);

  std::mutex mutex;
  std::map<uint64_t, std::string> bases;
};

/// Leaves those alone that are small, or that a process may still write.
Error packTraces(const std::string &folder, ArrayRef<TraceEntry> traces);

} // namespace covpath::store
