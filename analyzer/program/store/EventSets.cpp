// Reads which events some recordings hold, regardless of order.

#include "store/EventSets.h"

#include "store/IdSpace.h"
#include "store/OpenTrace.h"
#include "store/Unpacked.h"
#include "support/Bits.h"

#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace covpath::store {
namespace {

template <typename T> void tidy(std::vector<T> &list) {
  llvm::sort(list);
  list.erase(llvm::unique(list), list.end());
}

std::shared_ptr<const EventTable> resolve(const Data &data,
                                          const format::EventList &list) {
  auto table = std::make_shared<EventTable>(list.ids.size());
  IdSpace space(data, table->damage);
  for (format::LoadedImage image : list.images)
    space.addImage(image);
  table->events.reserve(list.ids.size());
  for (uint32_t position = 0; position < list.ids.size(); ++position)
    space.resolve(list.ids[position], [&](EventId event) {
      table->events.emplace_back(position, event);
    });
  table->images = space.images();
  table->loaded = space.loaded();
  return table;
}

Unpacked::Index readIndex(const Data &data, const std::string &archive) {
  format::EventIndex stored;
  Unpacked::Index index{.fault = "it is malformed"};
  if (Error error = readEventIndex(archive).moveInto(stored))
    index.fault = toString(std::move(error));
  for (const format::EventList &list : stored.lists)
    index.bytes +=
        index.tables.emplace_back(resolve(data, list))->events.size() *
        sizeof(EventTable().events[0]);
  index.entries = std::move(stored.entries);
  for (const format::EventIndex::Entry &entry : index.entries)
    index.bytes += sizeof(entry) + entry.bits.size();
  return index;
}

class SetReader {
public:
  explicit SetReader(const Data &data) : data(data) {}

  void addLoose(const TraceFile &file) {
    format::EventList list =
        OpenTrace(data, file, TraceDecoder::IdsOnly, set.damage).listEvents();
    std::vector<uint32_t> &ids = loose[list.images];
    // What a process runs between its cases can have many thousands of traces.
    if (ids.size() + list.ids.size() > ids.capacity()) {
      tidy(ids);
      ids.reserve(2 * ids.size() + list.ids.size());
    }
    append_range(ids, list.ids);
  }

  void addArchived(const TraceFile &file) {
    auto index = data.unpacked->indexes.get(
        *file.archive, [&] { return readIndex(data, *file.archive); });
    if (file.position >= index->entries.size()) {
      set.damage.push_back(
          fmt::format("{} is left out: {}", *file.archive, index->fault));
      return;
    }
    const auto &[list, bits] = index->entries[file.position];
    auto *bytes =
        reinterpret_cast<uint8_t *>(bitsOf(index->tables[list]).data());
    // A last byte of 0 may lie beyond the list.
    StringRef used = StringRef(bits).rtrim('\0');
    std::transform(used.bytes_begin(), used.bytes_end(), bytes, bytes,
                   std::bit_or());
  }

  EventSet finish() && {
    for (auto &[images, ids] : loose)
      std::ranges::fill(bitsOf(resolve(data, {images, std::move(ids)})),
                        UINT64_MAX);
    tidy(set.images);
    tidy(set.loaded);
    return std::move(set);
  }

private:
  std::vector<uint64_t> &
  bitsOf(const std::shared_ptr<const EventTable> &table) {
    auto [found, isNew] = parts.try_emplace(table.get(), set.parts.size());
    if (isNew) {
      set.parts.push_back(
          {table, std::vector<uint64_t>(divideCeil(table->size, wordBits))});
      append_range(set.images, table->images);
      append_range(set.loaded, table->loaded);
      append_range(set.damage, table->damage);
    }
    return set.parts[found->second].bits;
  }

  const Data &data;
  EventSet set;
  SmallDenseMap<const EventTable *, size_t> parts;
  std::map<std::vector<format::LoadedImage>, std::vector<uint32_t>> loose;
};

} // namespace

std::vector<EventId> EventSet::events() const {
  std::vector<EventId> all;
  for (const auto &[table, bits] : parts)
    for (auto [position, event] : table->events)
      if ((bits[position / wordBits] >> position % wordBits & 1) != 0)
        all.push_back(event);
  return all;
}

EventSet readEventSet(const Data &data,
                      ArrayRef<const Recording *> recordings) {
  SetReader reader(data);
  for (const Recording *recording : recordings)
    for (const TraceFile &file : recording->files)
      file.archive ? reader.addArchived(file) : reader.addLoose(file);
  return std::move(reader).finish();
}

DenseMap<uint64_t, uint64_t> setsByEvent(ArrayRef<EventSet> sets) {
  using Holder = std::pair<size_t, const EventSet::Part *>;
  MapVector<const EventTable *, SmallVector<Holder, 1>> holders;
  size_t most = 0;
  for (auto [index, set] : enumerate(sets)) {
    for (const EventSet::Part &part : set.parts) {
      holders[part.table.get()].emplace_back(index, &part);
      most = std::max(most, part.table->events.size());
    }
  }
  DenseMap<uint64_t, uint64_t> byEvent(most);
  std::vector<BitMatrix> byPosition;
  for (const auto &[table, parts] : holders) {
    byPosition.assign(divideCeil(table->size, wordBits), {});
    for (auto [word, matrix] : enumerate(byPosition)) {
      for (auto [index, part] : parts)
        matrix[index] = part->bits[word];
      transpose(matrix);
    }
    for (auto [position, event] : table->events)
      if (uint64_t bits = byPosition[position / wordBits][position % wordBits])
        byEvent[event.key()] |= bits;
  }
  return byEvent;
}

} // namespace covpath::store
