// Rewrites a recording as a newer build would have made it.

#include "store/Carrying.h"

#include "store/Folders.h"
#include "store/TraceEncoder.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace covpath::store {
namespace {

/// Turns the items of one file into those of the newer build.
class Rewriter {
public:
  Rewriter(const Data &data, const Renumberings &renumberings,
           const TraceInfo &info)
      : encoder(info), data(data), renumberings(renumberings) {}

  void add(TraceItem item) {
    if (item.kind == TraceItem::Image)
      addImage(item);
    if (item.kind != TraceItem::Event)
      return encoder.add(item);
    auto [known, isNew] = ids.try_emplace(item.values[0]);
    if (isNew)
      known->second = successorsOf(item.values[0]);
    for (uint32_t id : known->second) {
      item.values[0] = id;
      encoder.add(item);
    }
  }

  TraceEncoder encoder;

private:
  struct Loaded {
    const Renumbering *renumbering;
    std::map<MapId, uint32_t> firstIds; ///< In the newer build.
  };

  /// Each file of a recording lists the images in the same order.
  void addImage(TraceItem &item) {
    const Renumbering &renumbering = renumberings.at(item.values[0]);
    uint64_t first = item.values[1];
    for (const format::ImageEntry &entry :
         data.images.at(item.values[0]).modules) {
      if (entry.idCount != 0)
        modules[first] = {data.mapsByHash.at(entry.mapId), loaded.size()};
      first += entry.idCount;
    }
    item.values = {renumbering.image(data).id, nextId};
    Loaded &image = loaded.emplace_back(&renumbering);
    for (MapId map : renumbering.maps)
      image.firstIds[map] =
          std::exchange(nextId, nextId + data.maps[map].idCount);
  }

  SmallVector<uint32_t, 2> successorsOf(uint64_t id) const {
    auto module = modules.upper_bound(id);
    if (module == modules.begin())
      return {};
    auto [map, index] = (--module)->second;
    const Loaded &image = loaded[index];
    EventId event{map, static_cast<uint32_t>(id - module->first)};
    if (event.id >= data.maps[map].idCount)
      return {};
    if (image.firstIds.contains(map))
      return {image.firstIds.at(map) + event.id};
    SmallVector<uint32_t, 2> successors;
    forEachMember(data, event, [&](EventId member) {
      auto next = image.renumbering->events.find(member.key());
      COVPATH_ASSERT(next != image.renumbering->events.end(),
                     "each event that is carried over must have a successor");
      successors.push_back(image.firstIds.at(next->second.map) +
                           next->second.id);
    });
    return successors;
  }

  const Data &data;
  const Renumberings &renumberings;
  std::vector<Loaded> loaded;
  /// By their older first ids, each with its index in `loaded`.
  std::map<uint64_t, std::pair<MapId, size_t>> modules;
  DenseMap<uint64_t, SmallVector<uint32_t, 2>> ids;
  uint32_t nextId = format::firstEventId;
};

} // namespace

Image Renumbering::image(const Data &data) const {
  Image image;
  for (MapId map : maps)
    image.id = format::addToImageId(
        image.id,
        image.modules.emplace_back(data.maps[map].id, data.maps[map].idCount));
  return image;
}

Error carryRecording(const Data &data, const Recording &recording,
                     const Renumberings &renumberings, uint64_t run,
                     StringRef folder) {
  // Two copies of a folder get the same names, and so still merge.
  TraceInfo info = recording.info;
  info.header.run = run;
  info.header.recording = format::mix(info.header.recording, run);
  for (const TraceFile &file : recording.files) {
    Rewriter rewriter(data, renumberings, info);
    COVPATH_TRY(readItems(data, file,
                          [&](const TraceItem &item) { rewriter.add(item); }));
    COVPATH_TRY(publish(folder, format::traceFile,
                        format::mix(xxHash64(sys::path::stem(file.path)), run),
                        std::move(rewriter.encoder).finish()));
  }
  return Error::success();
}

} // namespace covpath::store
