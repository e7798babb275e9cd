// What the code calls while a sequence or a whole program runs. A search meets
// many faults, so most of them end only the sequence, and not the worker.

#include "Harness.h"

#include <csignal>
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <initializer_list>
#include <unistd.h>

using namespace covpath::harness;

namespace {

/// ASan's shadow: 0 if all 8 bytes are valid, else how many are, or why none.
int8_t shadowOf(uint64_t address) {
  // It differs between processors. A static constructor may be the first to
  // ask.
  static size_t offset;
  if (offset == 0) [[unlikely]]
    __asan_get_shadow_mapping(nullptr, &offset);
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return *reinterpret_cast<int8_t *>((address >> 3) + offset);
}

[[gnu::noinline]] void reportAccess(uint64_t address) {
  shared.reply.faultAddress = address;
  auto why = static_cast<uint8_t>(
      shadowOf(shadowOf(address) > 0 ? address + 8 : address));
  stop(Stop::Fault, why == 0xfd   ? "heap-use-after-free"
                    : why == 0xfa ? "heap-buffer-overflow"
                    : why == 0xf5 ? "stack-use-after-return"
                    : why == 0xf7 ? "use-after-poison"
                    : why == 0xf8 ? "stack-use-after-scope"
                    : why == 0xf9 ? "global-buffer-overflow"
                                  : "stack-buffer-overflow");
}

void checkByte(uint64_t address) {
  int8_t valid = shadowOf(address);
  if (valid != 0 && static_cast<int8_t>(address & 7) >= valid)
    reportAccess(address);
}

void onSignal(int signal) {
  char text[64];
  snprintf(text, sizeof(text), "it crashes with signal %d (%s)", signal,
           sigdescr_np(signal));
  stop(Stop::Fault, text);
}

} // namespace

void covpath::harness::catchSignals() {
  static char stack[1 << 17];
  stack_t spare{stack, 0, sizeof(stack)};
  sigaltstack(&spare, nullptr);
  struct sigaction action{};
  action.sa_handler = onSignal;
  action.sa_flags = SA_ONSTACK | SA_NODEFER;
  for (int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL})
    sigaction(signal, &action, nullptr);
}

extern "C" {

// These take the place of ASan's checks.
void covpath_access1(uint64_t address) { checkByte(address); }
void covpath_access2(uint64_t address) { checkByte(address + 1); }
void covpath_access4(uint64_t address) { checkByte(address + 3); }
void covpath_access8(uint64_t address) { checkByte(address + 7); }

/// A frame holds the number of its call, and below that its two latest nodes.
void covpath_frame(uint64_t *frame) {
  *frame = uint64_t{shared.reply.visitCount} << 32 | UINT32_MAX;
}

void covpath_node(uint64_t *frame, uint32_t function, uint32_t node) {
  if (!isWatched)
    return;
  if (shared.request.isTracing && shared.reply.visitCount < maxVisits)
    shared.visits[shared.reply.visitCount++] = {
        static_cast<uint32_t>(*frame >> 32), function, node};
  auto history = static_cast<uint32_t>(*frame);
  *frame ^= history ^ (history << 16 | (node & 0xffff));
  if (pauses > 0)
    return;
  if (++shared.reply.steps > shared.request.maxSteps)
    stop(Stop::TooLong, "");
  uint64_t hash = (uint64_t{history} << 32 | node) * 0x9e3779b97f4a7c15;
  hash = ((hash ^ hash >> 29) + function) * 0xbf58476d1ce4e5b9;
  uint32_t feature = (hash >> 40) & shared.request.featureMask;
  uint8_t &counter = memory.counters[feature];
  if (counter == 0)
    memory.touched[memory.reply.touchedCount++ % featureCount] = feature;
  counter += counter != UINT8_MAX ? 1 : 0;
}

/// Takes 1 when a static variable's initialiser starts, and -1 when it ends.
void covpath_static(int32_t change) { pauses += isWatched ? change : 0; }

void covpath_unsteady() {
  if (memory.reply.firstUnsteady > memory.reply.call)
    memory.reply.firstUnsteady = memory.reply.call;
}

/// A test must not depend on the files that its process has been given.
void covpath_descriptor(int descriptor, uint32_t writes) {
  bool isOwn = descriptor > STDERR_FILENO && descriptor < socketDescriptor &&
               fcntl(descriptor, F_GETFD) != -1;
  bool prints = writes != 0 &&
                (descriptor == STDOUT_FILENO || descriptor == STDERR_FILENO);
  if (isWatched && !runProgram && descriptor >= 0 && !isOwn && !prints)
    stop(Stop::Blocked, "");
}

/// Returns whether the mutant is on.
uint32_t covpath_mutant(uint32_t mutant, uint32_t differs) {
  if (!isWatched || pauses > 0)
    return 0;
  if (differs != 0 && memory.request.mutant == none &&
      !memory.isInfected[mutant]) {
    memory.isInfected[mutant] = true;
    memory.infected[memory.reply.infectedCount++ % maxMutants] = mutant;
  }
  return mutant == memory.request.mutant ? 1 : 0;
}
}
