// Puts the library's global variables back between two sequences of calls.

#pragma once

#include <cstdint>

namespace covpath::harness::globals {

/// The first call takes what they hold as the state to go back to.
void restore();

struct Changes {
  uint64_t bits; ///< One for each variable that has changed, modulo 64.
  /// Such a variable had a block of the heap, which may have changed too.
  bool isForGood;
};
Changes changes();

/// Marks the blocks of the heap that they lead to, and returns their number.
uint64_t markBlocks();

} // namespace covpath::harness::globals
