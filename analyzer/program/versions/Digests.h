// The digests of a folder's maps, each made when it is first needed.

#pragma once

#include "versions/Digest.h"

namespace covpath::versions {

class Digests {
public:
  explicit Digests(const store::Data &data)
      : data(data), all(data.maps.size()), names(data.maps.size()) {}

  /// Makes those that are missing, on all cores.
  Error prepare(ArrayRef<MapId> maps);
  bool has(MapId map) const { return all[map].has_value(); }
  const Digest &operator[](MapId map) const {
    COVPATH_ASSERT(all[map].has_value(), "a digest must be prepared first");
    return *all[map];
  }

  /// Those of the maps that have a wanted symbol. That is far quicker to learn
  /// than their digests.
  std::vector<MapId> mentioning(ArrayRef<MapId> maps,
                                function_ref<bool(StringRef)> isWanted);

  const store::Data &data;

private:
  IdVector<MapId, std::optional<Digest>> all;
  IdVector<MapId, std::optional<std::vector<std::string>>> names;
};

} // namespace covpath::versions
