// What the parts of the harness share.

#pragma once

#include "format/Harness.h"

#include <csetjmp>
#include <cstddef>

// NOLINTBEGIN(readability-identifier-naming): the names of ASan and of the
// generated code.
extern "C" {
// A whole program may be linked without ASan.
[[gnu::weak]] void __asan_poison_memory_region(const void *, size_t);
[[gnu::weak]] void __asan_unpoison_memory_region(const void *, size_t);
[[gnu::weak]] int __asan_address_is_poisoned(const void *);
[[gnu::weak]] void __asan_get_shadow_mapping(size_t *scale, size_t *offset);

extern covpath::format::harness::Shared covpath_shared;
void covpath_phase(covpath::format::harness::Phase phase);
}
// NOLINTEND(readability-identifier-naming)

namespace covpath::harness {

using namespace format::harness;

inline Shared &shared = covpath_shared;
inline SequenceMemory &memory = covpath_shared.sequence;

/// Only the thread that makes the call is watched, and only during it.
extern thread_local bool isWatched;

/// While this is above 0, a static variable is being initialised, or the
/// harness works for itself. Neither steps nor allocations count.
extern int pauses;

/// Where `stop` goes.
extern sigjmp_buf afterCall;
/// If they are set, they learn of each block of the watched thread.
extern void (*onAllocate)(const void *block, size_t size);
extern void (*onFree)(const void *block);

/// Only a program whose code has a driver is linked with this.
[[gnu::weak]] void runSequence();
/// Likewise for a whole program. It ends the worker.
[[gnu::weak]] void runProgram();
/// Makes a crash `stop` the call.
void catchSignals();

void copyText(char (&to)[256], const char *from);

/// Leaves the call at once.
[[noreturn]] void stop(Stop why, const char *detail);

/// Ends the worker, whose state can no longer be trusted.
[[noreturn]] void die(const char *detail);

} // namespace covpath::harness
