// The main program of the harness: serves the calls that covpath asks for.

#include "Harness.h"

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// NOLINTBEGIN(readability-identifier-naming): the generated code's names.
extern "C" {
extern void (*const covpath_thunks[])(void *arguments, void *result);
extern const void *const covpath_globals[];
covpath::format::harness::Shared covpath_shared;
}
// NOLINTEND(readability-identifier-naming)

namespace covpath::harness {
namespace {

constexpr rlim_t maxFileBytes = 64 << 20;

void send(Message message) {
  if (write(socketDescriptor, &message, 1) != 1)
    _exit(1);
}

char *pointerTo(uint64_t address) {
  return reinterpret_cast<char *>(address); // NOLINT(performance-no-int-to-ptr)
}

/// All else of the arena is poisoned, so that ASan sees far overruns too.
void placeBlocks() {
  static char *low = shared.arena, *high = shared.arena;
  __asan_poison_memory_region(low, high - low);
  low = high = shared.arena + shared.blocks[argumentBlock].offset;
  for (uint32_t index = 0; index < shared.request.blockCount; ++index) {
    Block &block = shared.blocks[index];
    char *start = shared.arena + block.offset;
    char *end = start + ((block.size + 15) & ~uint64_t{15});
    low = start < low ? start : low;
    high = end > high ? end : high;
    __asan_unpoison_memory_region(start, block.size);
    if (block.isOwned)
      start =
          static_cast<char *>(memcpy(malloc(block.size), start, block.size));
    if (block.size == 0)
      __asan_poison_memory_region(start, 1);
    block.address = reinterpret_cast<uint64_t>(start);
  }
  for (uint32_t index = 0; index < shared.request.linkCount; ++index) {
    const Link &link = shared.links[index];
    char *place = pointerTo(shared.blocks[link.block].address + link.offset);
    uint64_t word = 0;
    memcpy(&word, place, sizeof(word));
    word += shared.blocks[link.target].address;
    memcpy(place, &word, sizeof(word));
  }
}

void protectBlocks(int protection) {
  for (uint32_t index = 0; index < shared.request.blockCount; ++index)
    if (const Block &block = shared.blocks[index]; block.isProtected)
      mprotect(shared.arena + block.offset, block.size, protection);
}

void call() {
  placeBlocks();
  protectBlocks(PROT_READ);
  if (sigsetjmp(afterCall, 0) == 0) {
    isWatched = true;
    covpath_thunks[shared.request.function](
        pointerTo(shared.blocks[argumentBlock].address),
        pointerTo(shared.blocks[resultBlock].address));
  }
  isWatched = false;
  protectBlocks(PROT_READ | PROT_WRITE);
}

void peek() {
  const char *from = pointerTo(shared.peekAddress);
  uint64_t at = 0;
  while (at < shared.peekLength && __asan_address_is_poisoned(from + at) == 0) {
    shared.peeked[at] = from[at];
    if (from[at++] == 0 && shared.peeksText)
      break;
  }
  shared.peekLength = at;
}

[[noreturn]] void work() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setpgid(0, 0);
  shared.worker = getpid();
  send(Message::Ready);
  for (Message command{};
       read(socketDescriptor, &command, 1) == 1 && command != Message::Quit;
       send(Message::Done)) {
    if (command == Message::Sequence)
      runSequence();
    else if (command == Message::Program)
      runProgram();
    else
      command == Message::Call ? call() : peek();
    if (getpid() != shared.worker)
      break; // The function has forked.
  }
  _exit(0);
}

[[noreturn]] void serve() {
  // Nothing else would end a call that hangs, once covpath has been killed.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  rlimit noCore{0, 0}, files{maxFileBytes, maxFileBytes};
  setrlimit(RLIMIT_CORE, &noCore);
  setrlimit(RLIMIT_FSIZE, &files);
  if (mmap(&shared, sizeof(shared), PROT_READ | PROT_WRITE,
           MAP_SHARED | MAP_FIXED, memoryDescriptor, 0) == MAP_FAILED)
    _exit(1);
  if (!runProgram)
    __asan_poison_memory_region(shared.arena, arenaSize);
  for (uint32_t index = 0; covpath_globals[index]; ++index)
    shared.globals[index] = reinterpret_cast<uint64_t>(covpath_globals[index]);
  while (true) {
    pid_t worker = fork();
    if (worker == 0)
      work();
    int status = 0;
    if (worker < 0 || waitpid(worker, &status, 0) != worker)
      _exit(1);
    kill(-worker, SIGKILL);
    shared.status = status;
    send(Message::Ended);
  }
}

} // namespace

thread_local bool isWatched = false;
int pauses;
sigjmp_buf afterCall;
void (*onAllocate)(const void *, size_t);
void (*onFree)(const void *);

void copyText(char (&to)[256], const char *from) {
  size_t at = 0;
  for (; from && from[at] != 0 && at + 1 < sizeof(to); ++at)
    to[at] = from[at];
  to[at] = 0;
}

void stop(Stop why, const char *detail) {
  shared.reply.stop = why;
  copyText(shared.reply.detail, detail);
  if (!isWatched)
    _exit(1);
  siglongjmp(afterCall, 1);
}

void die(const char *detail) {
  isWatched = false;
  stop(Stop::Fault, detail);
}

} // namespace covpath::harness

int main() { covpath::harness::serve(); }
