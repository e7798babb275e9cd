// A trace that is being read, wherever it lies.

#pragma once

#include "store/Data.h"

namespace covpath::store {

/// It reports its damage once it has been read.
class OpenTrace {
public:
  OpenTrace(const Data &data, const TraceFile &file, TraceDecoder::Mode mode,
            Notes &damage);

  bool next(TraceItem &item) {
    if (decoder && decoder->next(item))
      return true;
    close();
    return false;
  }
  /// In the place of `next`.
  format::EventList listEvents();

private:
  Error open(const Data &data, TraceDecoder::Mode mode);
  Expected<StringRef> load(const Data &data);
  void close();

  const TraceFile &file;
  Notes &damage;
  std::string test;
  std::shared_ptr<const void> owner; ///< Of the bytes.
  std::optional<TraceDecoder> decoder;
};

} // namespace covpath::store
