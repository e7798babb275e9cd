// Tells which module of a process an event's id belongs to.

#pragma once

#include "store/Events.h"

namespace covpath::store {

class IdSpace {
public:
  IdSpace(const Data &data, Notes &damage) : data(data), damage(damage) {}

  void addImage(format::LoadedImage loaded) {
    uint64_t imageId = loaded.id, firstId = loaded.firstEvent;
    if (!added.insert({imageId, firstId}).second)
      return;
    auto image = data.images.find(imageId);
    if (image == data.images.end()) {
      noteMissing(format::imageFile, imageId);
      return;
    }
    for (const format::ImageEntry &entry : image->second.modules) {
      auto map = data.mapsByHash.find(entry.mapId);
      if (map == data.mapsByHash.end()) {
        noteMissing(format::mapFile, entry.mapId);
      } else {
        maps.push_back(map->second);
        if (entry.idCount != 0)
          byFirstId.insert(
              std::ranges::upper_bound(byFirstId, firstId, {}, &Start::first),
              {firstId, map->second});
      }
      firstId += entry.idCount;
    }
  }

  /// Passes on the events that an id stands for: none, if it is unknown.
  void resolve(uint64_t id, const auto &take) const {
    auto after = std::ranges::upper_bound(byFirstId, id, {}, &Start::first);
    if (after == byFirstId.begin())
      return;
    auto [firstId, map] = *--after;
    if (id - firstId < data.maps[map].idCount)
      forEachMember(data, {map, static_cast<uint32_t>(id - firstId)}, take);
  }

  const std::vector<MapId> &loaded() const { return maps; }
  std::vector<uint64_t> images() const {
    auto ids = llvm::make_first_range(added);
    return {ids.begin(), ids.end()};
  }

private:
  void noteMissing(const format::FileKind &kind, uint64_t id) {
    damage.push_back(
        fmt::format("{}/{:016x}{} is missing or unreadable, so what "
                    "the tests ran in its code is left out",
                    kind.folder, id, kind.suffix));
  }

  const Data &data;
  Notes &damage;
  std::set<std::pair<uint64_t, uint64_t>> added;
  using Start = std::pair<uint64_t, MapId>;
  std::vector<Start> byFirstId; ///< Sorted.
  std::vector<MapId> maps;
};

} // namespace covpath::store
