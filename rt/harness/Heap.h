// Watches what a sequence of calls allocates, to tell what the test owns.

#pragma once

#include <cstddef>
#include <cstdint>

namespace covpath::harness::heap {

/// Forgets all blocks.
void begin();
/// If it is above 0, the allocation that takes it to 0 fails.
extern uint32_t untilFailure;
extern uint32_t allocationCount;
/// A block from before the sequence has been freed.
extern bool hasFreedOlder;

size_t liveCount();
/// Whether a watched block starts there.
bool isLive(const void *address);

/// Marks the blocks that words in these bytes lead to, at any depth. Returns
/// how many were not marked before.
size_t mark(const void *start, size_t size);
bool isMarked(const void *address);
void clearMarks();

} // namespace covpath::harness::heap
