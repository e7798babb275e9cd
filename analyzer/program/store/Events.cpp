// Reads the events of a recording in order, from all of its files.

#include "store/Events.h"

#include "store/IdSpace.h"
#include "store/OpenTrace.h"

using namespace llvm;

namespace covpath::store {
namespace {

/// Merges the files of a recording by the numbers of their segments.
class Merger {
public:
  Merger(const Data &data, EventVisitor &visitor)
      : data(data), space(data, result.damage), visitor(visitor) {}

  OrderedRead run(const Recording &recording) {
    std::vector<OpenTrace> files;
    files.reserve(recording.files.size());
    for (const TraceFile &file : recording.files)
      readSegment(
          files.emplace_back(data, file, TraceDecoder::InOrder, result.damage),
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
  void readSegment(OpenTrace &file, std::optional<uint32_t> thread) {
    for (TraceItem item; file.next(item);) {
      if (item.kind == TraceItem::Segment) {
        waiting.emplace(item.values[0], std::pair(&file, item));
        return;
      }
      if (item.kind == TraceItem::Image)
        space.addImage({item.values[0], static_cast<uint32_t>(item.values[1])});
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
  std::multimap<uint64_t, std::pair<OpenTrace *, TraceItem>> waiting;
};

} // namespace

Error readItems(const Data &data, const TraceFile &trace,
                function_ref<void(const TraceItem &)> take) {
  Notes damage;
  OpenTrace file(data, trace, TraceDecoder::InOrder, damage);
  for (TraceItem item; file.next(item);)
    take(item);
  return damage.empty() ? Error::success() : failure("{}", damage.front());
}

OrderedRead readEventsInOrder(const Data &data, const Recording &recording,
                              EventVisitor &visitor) {
  return Merger(data, visitor).run(recording);
}

} // namespace covpath::store
