// Runs a whole program in the worker, and notes what it reads and compares.

#include "Harness.h"

#include <bit>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <unistd.h>

// NOLINTNEXTLINE(readability-identifier-naming): the program's own `main`.
extern "C" int covpath_main(int, char **, char **);

using namespace covpath::harness;

namespace {

constexpr uint8_t pairsPerCompare = 6;
constexpr uint32_t maxVainReads = 100;

ProgramMemory &program = covpath_shared.program;
uint8_t pairCounts[maxCompares];

void noteOperands(uint32_t compare, int relation, uint64_t left,
                  uint64_t right) {
  if (!isWatched)
    return;
  program.relations[compare] |= 1 << relation;
  uint32_t &count = program.reply.operandPairCount;
  if (!shared.request.isTracing || count == maxOperandPairs)
    return;
  // Later ones are kept ever more seldom.
  if (uint8_t seen = ++pairCounts[compare];
      seen != 0 && (seen <= pairsPerCompare || std::has_single_bit(seen)))
    program.operandPairs[count++] = {compare, left, right};
  pairCounts[compare] -= pairCounts[compare] == UINT8_MAX ? 1 : 0;
}

} // namespace

void covpath::harness::runProgram() {
  static char *words[argumentBytes];
  char *next = program.arguments;
  for (uint32_t index = 0; index < program.request.argumentCount; ++index) {
    // On the heap, ASan sees a read past its end.
    words[index] = strdup(next);
    next += strlen(next) + 1;
  }
  dup2(inputDescriptor, STDIN_FILENO);
  dup2(outputDescriptor, STDOUT_FILENO);
  // From here on, `ftell` needs no system call.
  fseek(stdin, 0, SEEK_SET);
  if (sigsetjmp(afterCall, 0) != 0)
    _exit(1);
  isWatched = true;
  exit(covpath_main(program.request.argumentCount, words, environ));
}

extern "C" {

/// These two stand round a call that reads a stream.
uint32_t covpath_before_read() { return ftell(stdin); }

void covpath_after_read(uint32_t site, uint32_t isInput, void *caller,
                        uint32_t begin) {
  if (isInput == 0 || !isWatched)
    return;
  auto end = static_cast<uint32_t>(ftell(stdin));
  if (program.reply.readCount < maxReads)
    program.reads[program.reply.readCount++] = {
        site, static_cast<uint32_t>(reinterpret_cast<uintptr_t>(caller)), begin,
        end};
  // Many programs ask for ever if their input ends early.
  static uint32_t vainReads = 0;
  vainReads = end == begin ? vainReads + 1 : 0;
  if (vainReads == maxVainReads)
    stop(Stop::TooLong, "");
}

void covpath_integers(uint32_t compare, int64_t left, int64_t right) {
  __int128 gap = static_cast<__int128>(left) - right;
  noteOperands(compare,
               gap < -1  ? 0
               : gap > 1 ? 4
                         : static_cast<int>(gap) + 2,
               left, right);
}

void covpath_floats(uint32_t compare, double left, double right) {
  noteOperands(compare,
               left < right   ? 0
               : left > right ? 4
                              : 2,
               std::bit_cast<uint64_t>(left), std::bit_cast<uint64_t>(right));
}

/// A number with few bits is taken for exact, unless it is about to be rounded
/// to decimals and has a fraction.
double covpath_nudge(double value, uint32_t getsRounded) {
  constexpr uint64_t lowBits = (uint64_t{1} << 34) - 1;
  bool isWhole = value > -1e15 && value < 1e15 &&
                 value == static_cast<double>(static_cast<int64_t>(value));
  bool isExact = isWhole || (getsRounded == 0 &&
                             (std::bit_cast<uint64_t>(value) & lowBits) == 0);
  return isExact || !isWatched ? value : value * program.request.nudge;
}
}
