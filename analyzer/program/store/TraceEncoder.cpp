// Makes a whole trace in memory.

#include "store/TraceEncoder.h"

#include "llvm/Support/LEB128.h"

#include <cstring>

using namespace llvm;
using namespace covpath::format;

namespace covpath::store {
namespace {

constexpr int noSlot = -1;
/// A head, a slot, and a control with three operands.
constexpr size_t maxItemSize = 5 + 3 * maxNumberSize;

} // namespace

TraceEncoder::TraceEncoder(const TraceInfo &info) : header(info.header) {
  header.signature = traceFile.signature;
  file = std::string(sizeof(header), 0) + info.test + info.program;
  file.resize(headerSize(header));
  std::memcpy(file.data(), &header, sizeof(header));
  StringRef checked = StringRef(file).substr(offsetof(TraceHeader, recording));
  header.check = sum =
      checksum(checksumSeed, checked.bytes_begin(), checked.size());
}

void TraceEncoder::add(const TraceItem &item) {
  if (item.kind == TraceItem::Event)
    addEvent(item.values[0], item.values[1]);
  else if (item.kind == TraceItem::Image)
    addControl(Control::Image, ArrayRef(item.values).take_front(2));
  else
    addControl(Control::Segment, item.values);
}

void TraceEncoder::addEvent(uint32_t id, uint64_t frameAddress) {
  uint64_t last = std::exchange(frame, frameAddress / frameUnit);
  auto change = static_cast<int32_t>(frame - last);
  if (last + change != frame) {
    addControl(Control::Frame, frame);
    change = 0;
  }
  uint64_t event = packEvent(id, change);
  unsigned rank = predictor->observe(event);
  if (rank == 0) {
    if (++run == maxRun)
      addControl(Control::Nothing, {});
  } else if (rank < Predictor::guesses) {
    addItem(rank == 1 ? Op::SecondGuess : Op::ThirdGuess, noSlot, {});
  } else if (uint8_t slot = Predictor::slotOf(event);
             std::exchange(predictor->recent(slot), event) == event) {
    addItem(Op::Recent, slot, {});
  } else {
    addItem(Op::Literal, noSlot, {id, zigzag(change)});
  }
}

void TraceEncoder::addControl(Control kind, ArrayRef<uint64_t> operands) {
  SmallVector<uint64_t, 4> numbers{static_cast<uint64_t>(kind)};
  append_range(numbers, operands);
  addItem(Op::Recent, controlSlot, numbers);
}

void TraceEncoder::addItem(Op op, int slot, ArrayRef<uint64_t> numbers) {
  std::array<uint8_t, maxItemSize> bytes;
  if (payload.size() + bytes.size() > sizeof(Block::bytes))
    endBlock();
  uint8_t *end = bytes.data();
  *end++ = std::min(run, longRun) << 2 | static_cast<uint8_t>(op);
  if (run >= longRun)
    end += encodeULEB128(run, end);
  if (slot != noSlot)
    *end++ = slot;
  for (uint64_t number : numbers)
    end += encodeULEB128(number, end);
  payload.append(bytes.data(), end);
  run = 0;
}

void TraceEncoder::endBlock() {
  sum = checksum(sum, StringRef(payload).bytes_begin(), payload.size());
  Block block{packCommit(payload.size(), std::exchange(run, 0), sum), {}};
  copy(std::exchange(payload, {}), block.bytes.begin());
  file.append(reinterpret_cast<const char *>(&block), sizeof(block));
}

std::string TraceEncoder::finish() && {
  endBlock();
  header.state = packState({static_cast<uint32_t>(file.size() / blockSize),
                            unpackState(header.state).lost});
  std::memcpy(file.data(), &header, sizeof(header));
  return std::move(file);
}

} // namespace covpath::store
