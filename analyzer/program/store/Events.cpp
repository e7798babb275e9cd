// Reads the events of a recording, from all of its files.

#include "store/Events.h"

#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace covpath::store {
namespace {

/// Tells which module of a process an id belongs to.
class IdSpace {
public:
  IdSpace(const Data &data, Notes &damage) : data(data), damage(damage) {}

  void addImage(const TraceItem &item) {
    uint64_t imageId = item.values[0], firstId = item.values[1];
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
    auto ids = make_first_range(added);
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

/// An open trace file, which reports its damage once it has been read.
class TraceFile {
public:
  TraceFile(const Data &data, const std::string &path, TraceDecoder::Mode mode,
            Notes &damage)
      : path(path), damage(damage) {
    if (Error error = open(data, mode))
      damage.push_back(
          fmt::format("{} is left out: {}", path, toString(std::move(error))));
  }

  bool next(TraceItem &item) {
    if (decoder && decoder->next(item))
      return true;
    if (decoder && decoder->damage())
      damage.push_back(fmt::format("only a part of {} (test '{}') is used: {}",
                                   path, test, decoder->damage()));
    decoder.reset();
    return false;
  }

private:
  Error open(const Data &data, TraceDecoder::Mode mode) {
    auto file =
        MemoryBuffer::getFile(path, false, /*RequiresNullTerminator=*/false);
    if (!file)
      return errorCodeToError(file.getError());
    buffer = std::move(*file);
    TraceInfo info = COVPATH_TRY(readTraceInfo(buffer->getBuffer()));
    StringRef blocks =
        buffer->getBuffer().substr(format::headerSize(info.header));
    if (info.packing) {
      unpacked =
          COVPATH_TRY(data.unpacker->blocksOf(path, buffer->getBuffer(), info));
      blocks = unpacked;
    }
    test = info.test;
    decoder.emplace(blocks, info.header, mode);
    return Error::success();
  }

  const std::string &path;
  Notes &damage;
  std::string test, unpacked;
  std::unique_ptr<MemoryBuffer> buffer;
  std::optional<TraceDecoder> decoder;
};

/// Merges the files of a recording by the numbers of their segments.
class Merger {
public:
  Merger(const Data &data, EventVisitor &visitor)
      : data(data), space(data, result.damage), visitor(visitor) {}

  OrderedRead run(const Recording &recording) {
    std::vector<TraceFile> files;
    files.reserve(recording.files.size());
    for (const std::string &path : recording.files)
      readSegment(
          files.emplace_back(data, path, TraceDecoder::InOrder, result.damage),
          {});
    for (uint64_t expected = 0; !waiting.empty();) {
      auto [file, segment] = waiting.begin()->second;
      waiting.erase(waiting.begin());
      auto [number, thread, isOrdered] = segment.values;
      if (number != std::exchange(expected, number + 1))
        visitor.onGap();
      result.droppedRepeats |= isOrdered == 0;
      size_t faults = result.damage.size();
      readSegment(*file, isOrdered != 0 ? std::optional<uint32_t>(thread)
                                        : std::nullopt);
      if (result.damage.size() != faults)
        visitor.onGap();
    }
    return std::move(result);
  }

private:
  /// Passes the events on if they have a thread.
  void readSegment(TraceFile &file, std::optional<uint32_t> thread) {
    for (TraceItem item; file.next(item);) {
      if (item.kind == TraceItem::Segment) {
        waiting.emplace(item.values[0], std::pair(&file, item));
        return;
      }
      if (item.kind == TraceItem::Image)
        space.addImage(item);
      else if (thread)
        space.resolve(item.values[0], [&](EventId event) {
          visitor.onEvent(*thread, event, item.values[1]);
        });
    }
  }

  const Data &data;
  OrderedRead result;
  IdSpace space;
  EventVisitor &visitor;
  std::multimap<uint64_t, std::pair<TraceFile *, TraceItem>> waiting;
};

} // namespace

EventSet readEventSet(const Data &data, const Recording &recording) {
  EventSet result;
  IdSpace space(data, result.damage);
  std::vector<uint32_t> ids;
  size_t tidyAt = size_t{1} << 16;
  for (const std::string &path : recording.files) {
    TraceFile file(data, path, TraceDecoder::IdsOnly, result.damage);
    for (TraceItem item; file.next(item);) {
      if (item.kind == TraceItem::Event)
        ids.push_back(item.values[0]);
      else if (item.kind == TraceItem::Image)
        space.addImage(item);
      if (ids.size() == tidyAt) {
        llvm::sort(ids);
        ids.erase(llvm::unique(ids), ids.end());
        tidyAt = std::max(tidyAt, 2 * ids.size());
      }
    }
  }
  result.events.reserve(ids.size());
  for (uint64_t id : ids)
    space.resolve(id, [&](EventId event) { result.events.push_back(event); });
  result.images = space.images();
  result.loaded = space.loaded();
  return result;
}

Error readItems(const Data &data, const std::string &path,
                function_ref<void(const TraceItem &)> take) {
  Notes damage;
  TraceFile file(data, path, TraceDecoder::InOrder, damage);
  for (TraceItem item; file.next(item);)
    take(item);
  return damage.empty() ? Error::success() : failure("{}", damage.front());
}

OrderedRead readEventsInOrder(const Data &data, const Recording &recording,
                              EventVisitor &visitor) {
  return Merger(data, visitor).run(recording);
}

} // namespace covpath::store
