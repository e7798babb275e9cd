// Runs a sequence of calls as a written test would, and notes what the test
// could check.

#include "Globals.h"
#include "Heap.h"
#include "Variables.h"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <sys/mman.h>
#include <unistd.h>

namespace covpath::harness {
namespace {

/// A longer text is only checked not to be null.
constexpr size_t maxTextSize = 600;
constexpr size_t redZone = 64, arenaAlignment = 64;

SequenceReply &outcome = covpath_shared.sequence.reply;

size_t arenaUsed;

/// Bytes that an operand has passed.
struct Passed {
  const char *bytes;
  char *seen; ///< What they were when they were last looked at.
  uint32_t size, variable;
  bool isWritable;
};
Passed passed[maxCalls * maxOperands];
size_t passedCount;

/// Like the stack or a literal, it cannot be freed.
char *room(size_t size) {
  char *start = shared.arena + arenaUsed + redZone;
  size_t padded = (size + arenaAlignment - 1) & ~(arenaAlignment - 1);
  if (size > arenaSize || arenaUsed + 2 * redZone + padded > arenaSize)
    stop(Stop::Fault, "out-of-memory");
  arenaUsed += redZone + padded;
  __asan_unpoison_memory_region(start, size);
  return start;
}

void note(Note::Kind kind, uint32_t variable, const char *bytes = nullptr,
          size_t size = 0, uint64_t bits = 0) {
  if (outcome.noteCount == maxNotes || size > noteBytes - outcome.notedSize)
    stop(Stop::TooLong, "");
  memory.notes[outcome.noteCount++] = {kind,
                                       outcome.call,
                                       variable,
                                       outcome.notedSize,
                                       static_cast<uint32_t>(size),
                                       bits};
  if (size != 0)
    memcpy(memory.noted + outcome.notedSize, bytes, size);
  outcome.notedSize += size;
}

void notePointer(uint32_t variable, Holding holding, const void *pointer) {
  const char *text = static_cast<const char *>(pointer);
  if (text && holding == Holding::Text)
    for (size_t size = 0;
         size <= maxTextSize && __asan_address_is_poisoned(text + size) == 0;
         ++size)
      if (text[size] == 0)
        return note(Note::Text, variable, text, size);
  note(text ? Note::NotNull : Note::Null, variable);
}

char *place(const Operand &operand, uint32_t variable) {
  char *literal = memory.literals + operand.offset;
  char *bytes =
      static_cast<char *>(memcpy(room(operand.size), literal, operand.size));
  passed[passedCount++] = {bytes, literal, operand.size, variable,
                           operand.source == Operand::Writable};
  return bytes;
}

void *listOf(const char *texts, size_t size) {
  size_t count = 0;
  for (size_t at = 0; at < size; ++at)
    count += texts[at] == 0 ? 1 : 0;
  auto *list =
      reinterpret_cast<const char **>(room((count + 1) * sizeof(char *)));
  for (size_t index = 0; index < count; ++index, texts += strlen(texts) + 1)
    list[index] = texts;
  list[count] = nullptr;
  return static_cast<void *>(list);
}

Cell cellOf(const Operand &operand, uint32_t variable) {
  Cell cell{.bits = operand.bits, .size = operand.size};
  switch (operand.source) {
  case Operand::Bits:
    break;
  case Operand::Constant:
  case Operand::Writable:
    cell.pointer = place(operand, variable);
    break;
  case Operand::Texts:
    cell.pointer = listOf(place(operand, variable), operand.size);
    break;
  case Operand::Variable:
    cell.pointer = variables::pointerOf(operand.variable);
    if (Cell derived = cell; operand.cast != none)
      covpath_invoke(operand.cast, &derived, &cell);
    break;
  case Operand::Zeros:
  case Operand::Receiver:
    cell.pointer = memset(room(operand.size), 0, operand.size);
    if (operand.source == Operand::Zeros)
      variables::define(variable, Holding::Object, cell);
  }
  return cell;
}

void notePassedBytes() {
  for (const Passed &one : std::span(passed, passedCount)) {
    if (memcmp(one.bytes, one.seen, one.size) == 0)
      continue;
    if (!one.isWritable)
      stop(Stop::Fault, "it writes to a constant argument");
    memcpy(one.seen, one.bytes, one.size);
    note(Note::Changed, one.variable, one.bytes, one.size);
  }
}

void notePrinted(uint32_t variable) {
  fflush(stdout);
  if (lseek(STDOUT_FILENO, 0, SEEK_CUR) == 0)
    return;
  char text[maxTextSize];
  ssize_t size = pread(STDOUT_FILENO, text, sizeof(text), 0);
  if (size > 0 && size < static_cast<ssize_t>(sizeof(text)))
    note(Note::Printed, variable, text, size);
  lseek(STDOUT_FILENO, ftruncate(STDOUT_FILENO, 0), SEEK_SET);
}

void noteResults(const Call &call, const Cell *cells, const Cell &result) {
  uint32_t own = outcome.call * variablesPerCall;
  // A function that returns `*this` makes no new variable.
  bool isSelf = call.result == Holding::Reference && call.operandCount != 0 &&
                result.pointer == cells[0].pointer && !memory.request.isExact;
  if (call.result == Holding::Number)
    note(Note::Number, own, nullptr, 0, result.bits);
  else if (call.result != Holding::Nothing && !isSelf)
    variables::define(own, call.result, result);
  if (call.result == Holding::Text || call.result == Holding::Pointer)
    notePointer(own, call.result, result.pointer);
  for (uint32_t index = 0; index < call.operandCount; ++index) {
    const Operand &operand = call.operands[index];
    if (operand.source != Operand::Receiver)
      continue;
    Cell received{.pointer = *static_cast<void **>(cells[index].pointer)};
    variables::define(own + 1 + index, operand.received, received);
    notePointer(own + 1 + index, operand.received, received.pointer);
  }
}

void run(const Call &call) {
  std::span operands(call.operands, call.operandCount);
  for (const Operand &operand : operands) {
    if (operand.source == Operand::Variable && !memory.request.isExact &&
        !variables::isUsable(operand.variable)) {
      outcome.skipped |= uint64_t{1} << outcome.call;
      return;
    }
  }
  uint32_t own = outcome.call * variablesPerCall;
  Cell cells[maxOperands], result{};
  for (uint32_t index = 0; index < call.operandCount; ++index)
    cells[index] = cellOf(operands[index], own + 1 + index);
  errno = heap::allocationCount = 0;
  heap::untilFailure = call.failingAllocation;
  bool hasReturned = covpath_invoke(call.thunk, cells, &result) != 0;
  heap::untilFailure = 0;
  outcome.allocations[outcome.call] =
      heap::allocationCount > UINT16_MAX ? UINT16_MAX : heap::allocationCount;
  if (hasReturned)
    noteResults(call, cells, result);
  else if (errno == EACCES || errno == EPERM)
    stop(Stop::Blocked, "");
  notePassedBytes();
  notePrinted(own);
}

void prepareWorker() {
  static char buffer[BUFSIZ];
  int output = memfd_create("output", 0);
  dup2(output, STDOUT_FILENO);
  close(output);
  setvbuf(stdout, buffer, _IOFBF, sizeof(buffer));
  catchSignals();
  globals::restore();
}

} // namespace

void runSequence() {
  static bool isPrepared = false;
  if (!isPrepared)
    prepareWorker();
  isPrepared = true;
  if (!memory.request.keepsGlobals)
    globals::restore();
  __asan_poison_memory_region(shared.arena + redZone, arenaUsed);
  arenaUsed = passedCount = 0;
  heap::begin();
  variables::begin();
  covpath_phase(Phase::Function);
  if (sigsetjmp(afterCall, 0) == 0) {
    isWatched = true;
    for (; outcome.call < memory.request.callCount; ++outcome.call)
      run(memory.calls[outcome.call]);
    variables::release(/*frees=*/!memory.request.isExact);
    isWatched = false;
    heap::clearMarks();
    outcome.leaks =
        heap::liveCount() != 0 && globals::markBlocks() != heap::liveCount();
    covpath_phase(Phase::Over);
  }
  isWatched = false;
  // What is printed from here on belongs to no call.
  fflush(stdout);
  lseek(STDOUT_FILENO, 0, SEEK_SET);
  globals::Changes changes = globals::changes();
  outcome.changedGlobals = changes.bits;
  outcome.needsNewWorker =
      pauses != 0 || heap::hasFreedOlder || changes.isForGood;
}

} // namespace covpath::harness

// What the driver's thunks call.
using namespace covpath::harness;
extern "C" {

void *covpath_room(size_t size) { return room(size); }

void covpath_string(const char *bytes, size_t size) {
  if (size <= maxTextSize)
    note(Note::Text, outcome.call * variablesPerCall, bytes, size);
}

/// `message` may be null.
void covpath_caught(const char *type, const char *message) {
  char text[2 * maxTextSize];
  int size =
      snprintf(text, sizeof(text), "%s%c%s", type, 0, message ? message : "");
  if (size >= static_cast<int>(sizeof(text)))
    size = strlen(text);
  note(Note::Threw, outcome.call * variablesPerCall, text, size,
       message ? 1 : 0);
}
}
