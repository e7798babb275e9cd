// The runtime's entry points, which instrumented code calls.

#include "Cases.h"
#include "Mutants.h"
#include "Process.h"
#include "cpu/Entries.h"
#include "format/Bundles.h"

namespace covpath::rt {
namespace {

/// The other TLS models may allocate on first use.
[[gnu::tls_model("initial-exec")]] constinit thread_local Thread thread{};

void release(Log &log) { log.isBusy.store(false, std::memory_order_release); }

/// Null if the thread must call `synchronize`. A signal handler or a child of
/// `clone` can come between any two steps here.
[[gnu::always_inline]] inline Log *tryToTakeLog() {
  Log *log = thread.log.load(std::memory_order_relaxed);
  if (!log || log->isBusy.exchange(true, std::memory_order_acquire))
      [[unlikely]]
    return nullptr;
  if (log == thread.log.load(std::memory_order_relaxed) &&
      log->epoch == currentEpoch->load(std::memory_order_acquire)) [[likely]]
    return log;
  release(*log);
  return nullptr;
}

Log *takeCurrentLog() {
  noticeFork();
  Log *log = tryToTakeLog();
  return log ? log : synchronize(thread);
}

/// Another thread may have begun a new test, which has not seen the id.
void markSeen(uint64_t epoch, uint8_t &seen) {
  __atomic_store_n(&seen, 1, __ATOMIC_SEQ_CST);
  if (epoch != *currentEpoch)
    seen = 0;
}

[[gnu::noinline]] void appendAndRelease(uint32_t id, uintptr_t frame,
                                        abi::Module &module, Log &log) {
  log.writer.append(module.firstId + id, frame);
  if (!log.isOrdered)
    markSeen(log.epoch, module.seen[id]);
  if (int error = log.writer.error()) [[unlikely]]
    stopRecording(error);
  if (--log.credit == 0) [[unlikely]]
    spendBudget(log);
  release(log);
}

void recordPlainly(uint32_t id, uintptr_t frame, abi::Module &module) {
  if (isMutating())
    covpathCountStep();
  else if (Log *log = takeCurrentLog())
    appendAndRelease(id, frame, module, *log);
  else
    module.seen[id] = 1;
}

void recordWatched(uint32_t id, uintptr_t frame, abi::Module &module) {
  bool endsCase = watchEvent(module, id, frame);
  recordPlainly(id, frame, module);
  if (endsCase)
    endCase();
}

const format::Bundle *bundleOf(const abi::Module &module, uint32_t id) {
  const auto *header = reinterpret_cast<const format::MapHeader *>(module.map);
  return format::findBundle(
      {reinterpret_cast<const format::Bundle *>(header + 1),
       header->parts[format::BundlePart].size / sizeof(format::Bundle)},
      id);
}

/// A case can begin or end in the midst of a bundle.
void recordMembers(const format::Bundle &bundle, uint32_t id, uintptr_t frame,
                   abi::Module &module) {
  uint64_t epoch = *currentEpoch;
  bool areSeen = true;
  for (unsigned index = 0; index < bundle.size; ++index) {
    recordWatched(bundle.member(index, id), frame, module);
    areSeen &= module.seen[bundle.member(index, id)] != 0;
  }
  if (areSeen)
    markSeen(epoch, module.seen[id]);
}

[[gnu::noinline]] void recordSlowly(uint32_t id, uintptr_t frame,
                                    abi::Module &module) {
  if (id >= module.idCount)
    return;
  if (!isWatching())
    recordPlainly(id, frame, module);
  else if (const format::Bundle *bundle = bundleOf(module, id))
    recordMembers(*bundle, id, frame, module);
  else
    recordWatched(id, frame, module);
}

/// It makes only tail calls, so that the common case saves no more registers.
[[gnu::always_inline]] inline void recordQuickly(uint32_t id, uintptr_t frame,
                                                 abi::Module &module) {
  Log *log = id < module.idCount && !isWatching() ? tryToTakeLog() : nullptr;
  if (!log) [[unlikely]] {
    recordSlowly(id, frame, module);
  } else if (log->isOrdered && log->credit > 1 &&
             log->writer.tryToExtendRun(module.firstId + id, frame))
      [[likely]] {
    --log->credit;
    release(*log);
  } else {
    appendAndRelease(id, frame, module, *log);
  }
}

[[gnu::noinline]] void recordEmulated(uint32_t id, uintptr_t frame,
                                      abi::Module &module) {
  if (isEmulatedChild())
    recordSlowly(id, frame, module);
  else
    recordQuickly(id, frame, module);
}

void detach(abi::Module *first) { stopWatching(detachImage(first)); }

} // namespace

void openTrace() {
  if (Log *log = isMutating() ? nullptr : takeCurrentLog())
    release(*log);
}

extern "C" void covpathRecord(uint32_t id, uintptr_t frame,
                              abi::Module *module) {
  if (emulatedProcess) [[unlikely]]
    recordEmulated(id, frame, *module);
  else
    recordQuickly(id, frame, *module);
}

extern "C" [[gnu::visibility("default")]] void
covpath_hook_v1(int hook, const void *data, size_t count) {
  if (hook == abi::VisitSite)
    visitSite(*static_cast<const abi::Sites *>(data), count);
  else if (hook == abi::AttachSites)
    attachSites(*static_cast<const abi::Sites *>(data));
  else if (currentEpoch)
    applyHook(static_cast<abi::Hook>(hook), data, count);
}

extern "C" [[gnu::visibility("default")]] void
covpath_attach_v1(abi::Module *begin, abi::Module *end) {
  std::span modules(begin, end);
  if (modules.empty() || begin->record || !attachImage(modules))
    return;
  begin->detach = reinterpret_cast<void *>(&detach);
  watchFunctions(modules);
  // Under a mutant, events matter only where they tell cases apart.
  bool onlyCounts = isMutating() && !currentSettings().hasFunctionCases();
  for (abi::Module &module : modules) {
    __atomic_store_n(&module.record,
                     reinterpret_cast<void *>(onlyCounts ? &covpathCountStep
                                                         : &covpathTrampoline),
                     __ATOMIC_RELEASE);
    __atomic_store_n(&module.hook, reinterpret_cast<void *>(&covpath_hook_v1),
                     __ATOMIC_RELEASE);
    addNote(format::TrialNote::Loaded, module.mapId);
    if (module.ranEarly != 0)
      recordEarlySteps(thread, module);
    if (onlyCounts && !isInTrial())
      fillBytes(module.seen, 1, module.idCount);
  }
  openTrace();
}

} // namespace covpath::rt
