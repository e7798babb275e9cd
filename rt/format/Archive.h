// An archive: finished traces, compressed together so that what they share is
// stored once. See docs/formats.md.
//
// After the signature, each part is one zstd frame with a checksum.

#pragma once

#include "format/Files.h"

#include <string>
#include <vector>

namespace covpath::format {

enum ArchivePart : uint8_t {
  CataloguePart, ///< A `Catalogue`, stored by Fields.h.
  IndexPart,     ///< An `EventIndex`, likewise.
  /// The blocks of each trace in turn, with 0 for each checksum.
  BlocksPart,
  ArchivePartCount
};
/// No part unpacks to more.
inline constexpr uint64_t maxArchivePartSize = uint64_t{1} << 26;

struct Catalogue {
  struct Entry {
    uint64_t id = 0;    ///< The number in the name that its file had.
    std::string header; ///< Up to its first block.
    uint32_t blocksSize = 0;

    static void fields(auto &self, auto &io) {
      io(self.id, self.header, self.blocksSize);
    }
  };
  std::vector<Entry> entries;

  static void fields(auto &self, auto &io) { io(self.entries); }
};

struct LoadedImage {
  uint64_t id = 0;
  uint32_t firstEvent = 0;

  auto operator<=>(const LoadedImage &) const = default;
  static void fields(auto &self, auto &io) { io(self.id, self.firstEvent); }
};

/// Events, by the ids that they have in a process with these images.
struct EventList {
  std::vector<LoadedImage> images;
  std::vector<uint32_t> ids;

  static void fields(auto &self, auto &io) { io(self.images, self.ids); }
};

/// Which events each trace holds, for the readers that need no order.
struct EventIndex {
  struct Entry {
    uint32_t list = 0;
    /// One for each id of that list, from the lowest bit of the first byte.
    /// Zeros at the end may be left out.
    std::string bits;

    static void fields(auto &self, auto &io) { io(self.list, self.bits); }
  };
  std::vector<EventList> lists;
  std::vector<Entry> entries; ///< As in the catalogue.

  static void fields(auto &self, auto &io) { io(self.lists, self.entries); }
};

} // namespace covpath::format
