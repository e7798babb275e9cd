// Writes one trace file through a shared mapping.

#include "TraceWriter.h"

#include "Folder.h"

#include <cerrno>
#include <utility>

namespace covpath::rt {

using namespace format;

namespace {

constexpr uint64_t maxWindow = 4 * maxPageSize;
/// An item's first byte, and a long run.
constexpr size_t maxHeadSize = 3;

uint8_t *putNumber(uint8_t *to, uint64_t value) {
  for (; value >= 0x80; value >>= 7)
    *to++ = value | 0x80;
  *to++ = value;
  return to;
}

void unmap(std::span<Block> window) {
  if (!window.empty())
    systemCall(SYS_munmap, window.data(), window.size_bytes());
}

} // namespace

void TraceWriter::open(const Settings &settings, uint64_t recording,
                       uint64_t started, long processId) {
  block = &discard;
  const TestName &test =
      settings.caseKind == NoCase ? settings.test : settings.testCase;
  TraceHeader fields{traceFile.signature,
                     0,
                     0,
                     recording,
                     started,
                     settings.lineage,
                     settings.run,
                     settings.caseKind,
                     static_cast<uint16_t>(settings.lastEnding),
                     static_cast<uint32_t>(processId),
                     static_cast<uint32_t>(test.size()),
                     static_cast<uint32_t>(settings.program.size())};
  uint64_t start = headerSize(fields);
  setFilePath(path, settings.folder, traceFile, randomId());
  // A reader must never meet a trace that has no header yet.
  static Path partial;
  partial.truncate(0) << path.data() << partialSuffix;
  failure = createFoldersFor(path);
  if (failure != 0)
    return;
  File file(partial.data(), O_RDWR | O_CREAT | O_EXCL);
  mapWindow(file, (start / minPageSize + 1) * minPageSize);
  if (failure == 0) {
    auto *bytes = reinterpret_cast<uint8_t *>(block);
    copyBytes(bytes, &fields, sizeof(fields));
    copyBytes(bytes + sizeof(fields), test.data(), fields.testSize);
    copyBytes(bytes + sizeof(fields) + fields.testSize, settings.program.data(),
              fields.programSize);
    constexpr size_t checked = offsetof(TraceHeader, recording);
    sum = checksum(checksumSeed, bytes + checked, start - checked);
    header = reinterpret_cast<TraceHeader *>(block);
    header->check = sum;
    setState(false);
    block += start / blockSize;
    failure = renameFile(partial.data(), path.data());
  }
  if (failure != 0)
    removeFile(partial.data());
}

void TraceWriter::close() {
  unmap(first);
  unmap(window);
  zeroBytes(this, sizeof(*this));
}

void TraceWriter::markLost() {
  if (header)
    setState(true);
}

void TraceWriter::setState(bool lost) {
  uint64_t old = __atomic_load_n(&header->state, __ATOMIC_RELAXED);
  TraceState state;
  do {
    state = unpackState(old);
    if (lost)
      state.lost = true;
    else
      state.blocks = fileSize / blockSize;
  } while (!__atomic_compare_exchange_n(&header->state, &old, packState(state),
                                        false, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED));
}

/// Lengthens the file by `size` and maps the new part. Writing the zeros makes
/// a full disk an error here, where a sparse file would raise SIGBUS later.
void TraceWriter::mapWindow(const File &file, uint64_t size) {
  block = &discard;
  failure = file.writeZeros(size, fileSize);
  if (failure != 0)
    return;
  uint64_t lead = fileSize % maxPageSize;
  auto *next = static_cast<Block *>(file.map(lead + size, fileSize - lead));
  if (!next) {
    failure = ENOMEM;
    return;
  }
  std::span<Block> &slot = fileSize == 0 ? first : window;
  unmap(slot);
  slot = {next, (lead + size) / blockSize};
  block = next + lead / blockSize;
  windowEnd = block + size / blockSize;
  fileSize += size;
}

void TraceWriter::nextBlock() {
  // The old block keeps the run that follows its last item.
  commit();
  used = run = 0;
  if (failure != 0 || ++block != windowEnd)
    return;
  SignalBlock signals;
  mapWindow(File(path.data(), O_RDWR),
            fileSize < maxWindow ? fileSize : maxWindow);
  if (failure == 0)
    setState(false);
}

uint8_t *TraceWriter::beginItem(Op op, size_t operandSize) {
  if (used + maxHeadSize + operandSize > block->bytes.size())
    nextBlock();
  uint8_t *to = block->bytes.data() + used;
  *to++ = (run < longRun ? run : longRun) << 2 | static_cast<uint8_t>(op);
  return run < longRun ? to : putNumber(to, run);
}

void TraceWriter::endItem(const uint8_t *end) {
  const uint8_t *begin = block->bytes.data() + used;
  sum = checksum(sum, begin, end - begin);
  used += end - begin;
  run = 0;
  commit();
}

void TraceWriter::appendMiss(uint64_t event, unsigned rank) {
  if (rank < Predictor::guesses) {
    endItem(beginItem(rank == 1 ? Op::SecondGuess : Op::ThirdGuess, 0));
    return;
  }
  uint8_t slot = Predictor::slotOf(event);
  if (std::exchange(predictor.recent(slot), event) == event) {
    uint8_t *to = beginItem(Op::Recent, 1);
    *to = slot;
    endItem(to + 1);
    return;
  }
  // Two numbers of 32 bits take no more room than one of 64.
  uint8_t *to = putNumber(beginItem(Op::Literal, maxNumberSize),
                          static_cast<uint32_t>(event));
  endItem(putNumber(to, zigzag(static_cast<int32_t>(event >> 32))));
}

void TraceWriter::append(uint32_t id, uint64_t frameAddress) {
  uint64_t nextFrame = frameAddress / frameUnit;
  auto change = static_cast<int64_t>(nextFrame - frame);
  frame = nextFrame;
  if (change != static_cast<int32_t>(change)) [[unlikely]] {
    control(Control::Frame, {frame});
    change = 0;
  }
  uint64_t event = packEvent(id, static_cast<int32_t>(change));
  unsigned rank = predictor.observe(event);
  if (rank != 0)
    appendMiss(event, rank);
  else if (++run == maxRun)
    control(Control::Nothing, {});
  else
    commit();
}

void TraceWriter::control(Control kind,
                          std::initializer_list<uint64_t> operands) {
  uint8_t *to = beginItem(Op::Recent, 2 + operands.size() * maxNumberSize);
  *to++ = controlSlot;
  *to++ = static_cast<uint8_t>(kind);
  for (uint64_t operand : operands)
    to = putNumber(to, operand);
  endItem(to);
}

} // namespace covpath::rt
