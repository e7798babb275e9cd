// The runtime's entry points, which instrumented code calls.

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
  Log *leftByHandler = thread.log.load(std::memory_order_relaxed);
  thread.log.store(log, std::memory_order_release);
  if (leftByHandler) [[unlikely]]
    leftByHandler->owner = 0;
}

} // namespace

/// Saves the caller's registers round `covpathRecord`.
extern "C" void covpathTrampoline();

extern "C" void covpathRecord(uint32_t id, uintptr_t frame,
                              abi::Module *module) {
  if (id >= module->idCount) [[unlikely]]
    return;
  Log *log = takeCurrentLog();
  if (!log) [[unlikely]] {
    module->seen[id] = 1;
    return;
  }
  log->writer.append(module->firstId + id, frame);
  if (!log->isOrdered)
    module->seen[id] = 1;
  if (int error = log->writer.error()) [[unlikely]]
    stopRecording(error);
  if (--log->credit == 0) [[unlikely]]
    spendBudget(*log);
  returnLog(log);
}

// NOLINTNEXTLINE(readability-identifier-naming): a C symbol.
extern "C" [[gnu::visibility("default")]] void
covpath_attach_v1(abi::Module *begin, abi::Module *end) {
  std::span modules(begin, end);
  if (modules.empty() || begin->record || !attachImage(modules))
    return;
  begin->detach = reinterpret_cast<void *>(&detachImage);
  for (abi::Module &module : modules) {
    __atomic_store_n(&module.record,
                     reinterpret_cast<void *>(&covpathTrampoline),
                     __ATOMIC_RELEASE);
    if (module.ranEarly != 0)
      recordEarlySteps(thread, module);
  }
  // A test that runs none of this code still leaves a trace that names it.
  returnLog(takeCurrentLog());
}

} // namespace covpath::rt
