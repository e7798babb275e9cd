// Reads and writes one archive of traces.

#pragma once

#include "format/Archive.h"
#include "support/Support.h"

namespace covpath::store {

/// A trace, with the bytes that its own file has.
struct WholeTrace {
  uint64_t id;
  std::string bytes;
};

Expected<format::Catalogue> readCatalogue(const std::string &archive);
/// Every list and every bit that it names exists.
Expected<format::EventIndex> readEventIndex(const std::string &archive);
Expected<std::vector<WholeTrace>> readWholeTraces(const std::string &archive);

using ArchiveParts = std::array<std::string, format::ArchivePartCount>;

Expected<std::string> readPart(const std::string &archive,
                               format::ArchivePart part);
Expected<std::string> archiveBytes(const ArchiveParts &parts);

/// Passes over the traces that are damaged, and returns the ids of the others.
Expected<std::vector<uint64_t>> writeArchive(StringRef folder,
                                             std::vector<WholeTrace> traces);

} // namespace covpath::store
