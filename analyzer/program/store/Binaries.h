// Reads the maps that the plugin embedded in programs, libraries and objects.

#pragma once

#include "store/MapReader.h"

#include <map>

namespace covpath::store {

/// A map as it lies in a file.
struct EmbeddedMap {
  std::string file;
  uint64_t written; ///< When the file was, in nanoseconds since 1970.
  uint64_t id;
  StringRef bytes;
  StringRef build; ///< The folder in which the file was found; or empty.

  /// Nothing if it comes from a build system's trial of the compiler.
  Expected<std::optional<Map>> read() const;
};
using MapSink = function_ref<Error(const EmbeddedMap &)>;

/// `path` is a file or a whole build folder. Finding no map is an error.
/// `configuration` picks one of the builds in a folder of CMake's that holds
/// several.
Error readEmbeddedMaps(StringRef path, MapSink sink,
                       StringRef configuration = "");

/// A quick test that parses nothing, so it suits any file that a test reads.
bool isInstrumentedElf(StringRef bytes);

/// Whether it is a program or a shared library.
bool isLinked(const std::string &file);

/// What a program or a shared library was made from, with the plugin or
/// without.
struct LinkedParts {
  bool isStripped = true;
  std::vector<std::string>
      sources; ///< Their names. Assembly code often has none.
  std::multimap<uint64_t, std::string>
      functions;          ///< The global ones, by address.
  uint64_t libraries = 0; ///< A hash of the names of those that it needs.
};
LinkedParts partsOf(const std::string &file);

} // namespace covpath::store
