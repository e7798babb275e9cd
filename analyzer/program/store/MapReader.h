// Reads and checks maps and images. Nothing in them is trusted.

#pragma once

#include "format/Bundles.h"
#include "format/Files.h"
#include "format/Numbering.h"
#include "format/Sites.h"
#include "support/Support.h"

namespace covpath::store {

/// A compressed part of a map.
struct PackedPart {
  format::PartHeader header;
  std::string bytes;
};

struct Map {
  uint64_t id = 0;
  /// It has a file, and every index in it is in range.
  format::Module module;
  std::vector<format::Numbering> numberings; ///< One for each function.
  PackedPart sources, bitcode;
  std::vector<format::Bundle> bundles;
  uint32_t idCount = 0; ///< Of functions and bundles.
  /// An object or a library that it was found in; or empty.
  std::string linkable;
  std::optional<format::Schema> schema; ///< If it was compiled with mutants.
  bool hasFormulas = false;             ///< Otherwise an older plugin wrote it.

  /// The file that was compiled.
  const std::string &source() const { return module.files.front().path; }

  /// The index of the function that `eventId` belongs to, which must be less
  /// than `module.idCount`.
  size_t functionOf(uint32_t eventId) const;
};

/// The id and the size of the map at the start of `bytes`, by its header.
Expected<std::pair<uint64_t, uint64_t>> measureMap(StringRef bytes);

/// Reads the map at the start of `bytes`.
Expected<Map> readMap(StringRef bytes);

Expected<std::string> unpack(const PackedPart &part);

struct Image {
  uint64_t id = 0;
  std::vector<format::ImageEntry> modules;
};

/// As the runtime writes it.
std::string imageBytes(const Image &image);
Expected<Image> readImage(StringRef bytes);

} // namespace covpath::store
