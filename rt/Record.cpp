// The runtime's entry points, which instrumented code calls.

#include "Cases.h"
#include "Process.h"

namespace covpath::rt {
namespace {

/// The other TLS models may allocate on first use.
[[gnu::tls_model("initial-exec")]] constinit thread_local Thread thread{};

/// Taking the log away makes a signal handler that interrupts us get its own.
Log *takeCurrentLog() {
  Log *log = thread.log.exchange(nullptr, std::memory_order_acquire);
  if (!log || log->epoch != currentEpoch->load(std::memory_order_acquire) ||
      log->segment != thread.segment) [[unlikely]]
    return synchronize(thread, log);
  return log;
}

void returnLog(Log *log) {
  // A child of `clone` can share the slot, so this must be one operation.
  Log *leftByHandler = thread.log.exchange(log, std::memory_order_acq_rel);
  if (leftByHandler) [[unlikely]]
    leftByHandler->owner = 0;
}

/// Another thread may have begun a new test, which has not seen the id.
void markSeen(const Log &log, uint8_t &seen) {
  __atomic_store_n(&seen, 1, __ATOMIC_SEQ_CST);
  if (log.epoch != *currentEpoch)
    seen = 0;
}

void detach(abi::Module *first) { stopWatching(detachImage(first)); }

} // namespace

void openTrace() { returnLog(takeCurrentLog()); }

/// Saves the caller's registers round `covpathRecord`.
extern "C" void covpathTrampoline();

extern "C" void covpathRecord(uint32_t id, uintptr_t frame,
                              abi::Module *module) {
  if (id >= module->idCount) [[unlikely]]
    return;
  bool endsCase = isWatching() && watchEvent(*module, id, frame);
  Log *log = takeCurrentLog();
  if (!log) [[unlikely]] {
    module->seen[id] = 1;
    return;
  }
  log->writer.append(module->firstId + id, frame);
  if (!log->isOrdered)
    markSeen(*log, module->seen[id]);
  if (int error = log->writer.error()) [[unlikely]]
    stopRecording(error);
  if (--log->credit == 0) [[unlikely]]
    spendBudget(*log);
  returnLog(log);
  if (endsCase) [[unlikely]]
    endCase();
}

extern "C" [[gnu::visibility("default")]] void
covpath_hook_v1(int hook, const void *data, size_t count) {
  if (currentEpoch)
    applyHook(static_cast<abi::Hook>(hook), data, count);
}

extern "C" [[gnu::visibility("default")]] void
covpath_attach_v1(abi::Module *begin, abi::Module *end) {
  std::span modules(begin, end);
  if (modules.empty() || begin->record || !attachImage(modules))
    return;
  begin->detach = reinterpret_cast<void *>(&detach);
  watchFunctions(modules);
  for (abi::Module &module : modules) {
    __atomic_store_n(&module.record,
                     reinterpret_cast<void *>(&covpathTrampoline),
                     __ATOMIC_RELEASE);
    module.hook = reinterpret_cast<void *>(&covpath_hook_v1);
    if (module.ranEarly != 0)
      recordEarlySteps(thread, module);
  }
  openTrace();
}

} // namespace covpath::rt
