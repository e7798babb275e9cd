// Unpacks the traces that the first release compressed one by one, each against
// a base: the start of a trace that is like it.

#pragma once

#include "store/TraceReader.h"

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

} // namespace covpath::store
