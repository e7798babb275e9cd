// Tells apart the tests that one process runs in turn: its cases.
//
// A case is announced by a hook, or begins with the first event of a watched
// function. Then it lasts until that call is over.

#pragma once

#include "format/Abi.h"
#include "format/Trace.h"

#include <atomic>
#include <span>

namespace covpath::rt {

extern std::atomic<size_t> watchedCount;

inline bool isWatching() {
  return watchedCount.load(std::memory_order_relaxed) != 0;
}

/// Watches what `--test-function` and `--test-caller` name in a new image.
void watchFunctions(std::span<abi::Module> modules);
void stopWatching(std::span<const abi::Module> modules);

/// Called before an event is recorded, which may begin or end a case. Returns
/// whether the event is the last of its case; `endCase` must then follow it.
bool watchEvent(const abi::Module &module, uint32_t id, uintptr_t frame);
bool isInCase();
void beginCase(format::CaseKind kind, const char *name);
void endCase(format::CaseEnding ending = {});

/// A test that runs no instrumented code still leaves a trace that names it,
/// and its start is the end of the test before.
void openTrace();

void applyHook(abi::Hook hook, const void *data, size_t count);

} // namespace covpath::rt
