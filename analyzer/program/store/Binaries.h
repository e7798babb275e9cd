// Reads the maps that the plugin embedded in programs, libraries and objects.

#pragma once

#include "store/MapReader.h"

namespace covpath::store {

/// Takes a map, its bytes, and when its file was written, in nanoseconds since
/// 1970.
using MapSink = function_ref<Error(Map, StringRef, uint64_t)>;

/// `path` is a file or a whole build folder. Finding no map is an error.
/// `configuration` picks one of the builds in a folder of CMake's that holds
/// several.
Error readEmbeddedMaps(StringRef path, MapSink sink,
                       StringRef configuration = "");

/// A quick test that parses nothing, so it suits any file that a test reads.
bool isInstrumentedElf(StringRef bytes);

} // namespace covpath::store
