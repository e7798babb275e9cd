// Reads one trace file.

#include "store/TraceReader.h"

#include "store/Signature.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/LEB128.h"

using namespace llvm;
using namespace covpath::format;

namespace covpath::store {

Expected<TraceInfo> readTraceInfo(StringRef bytes) {
  bool isPacked = hasMagic(bytes, packedTraceFile);
  auto header = COVPATH_TRY(
      readHeader<TraceHeader>(bytes, isPacked ? packedTraceFile : traceFile));
  if (headerSize(header) + (isPacked ? sizeof(PackHeader) : 0) > bytes.size())
    return failure("its header is cut off or corrupt");
  StringRef checked =
      bytes.slice(offsetof(TraceHeader, recording), headerSize(header));
  if (checksum(checksumSeed, checked.bytes_begin(), checked.size()) !=
      header.check)
    return failure("its header is corrupt");
  StringRef names = bytes.substr(sizeof(header));
  TraceInfo info{header, names.take_front(header.testSize).str(),
                 names.substr(header.testSize, header.programSize).str()};
  if (isPacked)
    std::memcpy(&info.packing.emplace(), checked.end(), sizeof(PackHeader));
  return info;
}

TraceDecoder::TraceDecoder(StringRef blocks, const TraceHeader &header,
                           Mode mode)
    : blocks(blocks),
      predictor(mode == InOrder ? std::make_unique<Predictor>() : nullptr),
      sum(header.check) {
  TraceState state = unpackState(header.state);
  if (packState(state) != header.state)
    fault = "its header is corrupt";
  else if ((headerSize(header) + blocks.size()) / blockSize < state.blocks)
    fault = "it is cut off";
}

void TraceDecoder::fail() {
  if (!fault)
    fault = "it is corrupt";
  blocks = payload = {};
  run = runAfterPayload = 0;
  pending.reset();
}

bool TraceDecoder::nextBlock() {
  if (blocks.size() < sizeof(Block::commit))
    return false;
  uint64_t commit = 0;
  std::memcpy(&commit, blocks.data(), sizeof(commit));
  if (commit == 0) {
    // A process can die with the first item of a block half written.
    if (blocks.substr(blockSize).find_first_not_of('\0') != StringRef::npos)
      fail();
    blocks = {};
    return false;
  }
  payload =
      blocks.slice(sizeof(commit), blockSize).take_front(commitUsed(commit));
  blocks = blocks.substr(blockSize);
  runAfterPayload = commitRun(commit);
  sum = checksum(sum, payload.bytes_begin(), payload.size());
  if (packCommit(payload.size(), runAfterPayload, sum) == commit &&
      runAfterPayload <= maxRun)
    return true;
  fail();
  return false;
}

/// Returns a value that no operand has if the number is malformed.
uint64_t TraceDecoder::longNumber() {
  unsigned size = 0;
  const char *error = nullptr;
  uint64_t value =
      decodeULEB128(payload.bytes_begin(), &size,
                    payload.take_front(maxNumberSize).bytes_end(), &error);
  payload = payload.substr(size);
  if (!error)
    return value;
  fail();
  return UINT64_MAX;
}

/// Returns whether the operation yields an item.
bool TraceDecoder::apply(Op op, TraceItem &item) {
  if (op == Op::SecondGuess || op == Op::ThirdGuess) {
    emit(predictor->guess(op == Op::SecondGuess ? 1 : 2), item);
    return true;
  }
  if (op == Op::Literal) {
    uint64_t id = number(), change = number();
    if (id <= UINT32_MAX && change <= UINT32_MAX) {
      uint64_t event = packEvent(id, unzigzag(change));
      emit(predictor->recent(Predictor::slotOf(event)) = event, item);
      return true;
    }
  } else if (!payload.empty()) {
    uint8_t slot = byte();
    if (slot == controlSlot)
      return applyControl(item);
    emit(predictor->recent(slot), item);
    return true;
  }
  fail();
  return false;
}

bool TraceDecoder::applyControl(TraceItem &item) {
  uint64_t first = number();
  if (first == static_cast<uint64_t>(Control::Nothing))
    return false;
  if (first == static_cast<uint64_t>(Control::Frame)) {
    frame = number();
    return false;
  }
  if (first == static_cast<uint64_t>(Control::Image)) {
    item = {TraceItem::Image, {number(), number()}};
    if (item.values[1] <= UINT32_MAX)
      return true;
  } else if (first == static_cast<uint64_t>(Control::Segment)) {
    item = {TraceItem::Segment, {number(), number(), number()}};
    if (item.values[1] <= UINT32_MAX && item.values[2] <= 1)
      return true;
  }
  fail();
  return false;
}

/// Sets `run`, perhaps to too much.
Op TraceDecoder::readHead() {
  uint8_t head = byte();
  run = head >> 2 == longRun ? number() : head >> 2;
  return static_cast<Op>(head & 3);
}

bool TraceDecoder::scan(TraceItem &item) {
  while (!payload.empty() || nextBlock()) {
    if (payload.empty())
      continue;
    Op op = readHead();
    if (std::exchange(run, 0) > maxRun ||
        (op >= Op::Literal && payload.empty())) {
      fail();
    } else if (op == Op::Literal) {
      item = {TraceItem::Event, {number()}};
      if (number() <= UINT32_MAX && item.values[0] <= UINT32_MAX)
        return true;
      fail();
    } else if (op == Op::Recent && byte() == controlSlot &&
               applyControl(item)) {
      return true;
    }
  }
  return false;
}

bool TraceDecoder::decode(TraceItem &item) {
  while (run == 0) {
    if (pending) {
      Op op = *pending;
      pending.reset();
      if (apply(op, item))
        return true;
    } else if (!payload.empty()) {
      pending = readHead();
      if (run > maxRun)
        fail();
    } else if (runAfterPayload != 0) {
      run = std::exchange(runAfterPayload, 0);
    } else if (!nextBlock()) {
      return false;
    }
  }
  return next(item);
}

EventList listEvents(TraceDecoder &decoder) {
  EventList list;
  // Most ids are small, but a forged one must not take memory.
  constexpr uint32_t smallIds = 1 << 24;
  BitVector isListed;
  DenseSet<uint64_t> large;
  auto isNew = [&](uint32_t id) {
    if (id >= smallIds)
      return large.insert(id).second;
    if (id >= isListed.size())
      isListed.resize(NextPowerOf2(id));
    return !isListed[id] && (isListed.set(id), true);
  };
  for (TraceItem item; decoder.next(item);)
    if (item.kind == TraceItem::Image)
      list.images.emplace_back(item.values[0], item.values[1]);
    else if (item.kind == TraceItem::Event && isNew(item.values[0]))
      list.ids.push_back(item.values[0]);
  return list;
}

} // namespace covpath::store
