// The state that the threads of a process share, and the rare work that
// changes it: attaching code, handing out logs, forks and failures.

#pragma once

#include "TraceWriter.h"
#include "format/Abi.h"

#include <atomic>
#include <span>

namespace covpath::rt {

/// A trace file and its place in the recording. A thread changes to another
/// only when it finds its own busy, as a signal handler can. Once a thread has
/// ended, another takes over its log.
struct Log {
  uint64_t epoch;
  uint32_t credit; ///< Events until the next call of `spendBudget`.
  bool isOrdered;
  std::atomic<bool> isBusy; ///< Whoever sets it may use the log.
  std::atomic<long> owner;  ///< A thread id, or 0 if the log is free.
  uint64_t process;         ///< Tells a parent's log from a forked child's own.
  uint64_t recording;       ///< That its file belongs to.
  size_t imagesWritten;
  Log *next;
  TraceWriter writer;
};

struct Thread {
  std::atomic<Log *> log;
  uint32_t number; ///< From 1, in order of first event.
};

/// Changes whenever all threads must call `synchronize`. It lies in memory
/// that a fork wipes, and no log's epoch is 0.
extern std::atomic<uint64_t> *currentEpoch;

/// An emulator such as QEMU wipes nothing, and makes `vfork` a plain fork. Only
/// there, this points to the id of the process that the state belongs to.
extern const long *emulatedProcess;

inline bool isEmulatedChild() {
  return emulatedProcess && *emulatedProcess != systemCall(SYS_getpid);
}

/// Does the wiping for such a child.
void noticeFork();

/// Starts a new segment in the thread's log, or in another one if that is busy
/// or the parent process's. Returns it busy, or null if nothing can be
/// recorded.
Log *synchronize(Thread &thread);

/// Charges a log's used credit to the budget for exact order.
void spendBudget(Log &log);

/// Ends all recording, with one warning.
void stopRecording(int error);

/// Gives the modules their ids and stores their maps. Returns false if they are
/// not to be recorded.
bool attachImage(std::span<abi::Module> modules);
/// Returns the modules that it has detached.
std::span<abi::Module> detachImage(abi::Module *first);

/// Valid once an image is attached.
const Settings &currentSettings();

/// Starts a new recording: of the case `name`, or of the process's own test.
void switchCase(format::CaseKind kind, const char *name,
                format::CaseEnding lastEnding = {});

/// Records what `module` ran before it was attached, in no order.
void recordEarlySteps(Thread &thread, abi::Module &module);

} // namespace covpath::rt
