// The state that the threads of a process share, and the rare work on it.

#include "Process.h"

#include "Folder.h"
#include "Mutants.h"

#include <cerrno>
#include <pthread.h>
#include <utility>

namespace covpath::rt {

std::atomic<uint64_t> *currentEpoch;
const long *emulatedProcess;

namespace {

constexpr uint64_t orderBudget = 1000000;
constexpr uint32_t creditSize = 4096;
/// How many logs a new thread inspects before it makes another.
constexpr int logsToTry = 16;

/// The state that a forked child must not inherit. The kernel zeroes it, which
/// also covers forks that bypass libc.
struct Fresh {
  std::atomic<uint64_t> epoch;
  std::atomic<bool> locked;
  long processId;
  uint64_t process, recording, started, segments;
  Log *logs; ///< A ring.
  alignas(64) std::atomic<uint64_t> spent;
};

struct Image {
  uint64_t id;
  uint32_t firstId;
  std::span<abi::Module> modules; ///< Empty once it is unloaded.
};

Fresh *fresh;
Settings settings;
bool isStarted, isStopped, isOrdered = true;
uint64_t epochs;
uint32_t threads, nextId = format::firstEventId;
constinit std::array<Image, 8192> images{};
size_t imageCount;

void nextEpoch() { fresh->epoch = ++epochs; }

void startRecording() {
  fresh->recording = randomId();
  fresh->started = nanosecondsNow();
  fresh->segments = fresh->spent = 0;
  nextEpoch();
}

/// Guards everything above. With signals held back, no handler can wait for
/// the thread that it interrupted.
class Lock {
public:
  Lock() {
    noticeFork();
    while (fresh->locked.exchange(true, std::memory_order_acquire))
      systemCall(SYS_sched_yield);
    if (fresh->epoch == 0) {
      fresh->processId = systemCall(SYS_getpid);
      fresh->process = randomId();
      startRecording();
    }
  }
  ~Lock() { fresh->locked.store(false, std::memory_order_release); }
  Lock(const Lock &) = delete;
  Lock &operator=(const Lock &) = delete;

private:
  SignalBlock signals;
};

/// The dynamic loader runs one constructor at a time, so this needs no lock.
bool start() {
  if (isStarted)
    return fresh != nullptr;
  isStarted = true;
  if (!readSettings(settings))
    return false;
  fresh = static_cast<Fresh *>(mapMemory(minPageSize));
  if (!fresh) {
    warn("cannot start", "", "; nothing is recorded", ENOMEM);
    return false;
  }
  // An emulator accepts any advice, even none.
  if (systemCall(SYS_madvise, fresh, minPageSize, -1) == 0)
    emulatedProcess = &fresh->processId;
  if (emulatedProcess ||
      systemCall(SYS_madvise, fresh, minPageSize, MADV_WIPEONFORK) != 0)
    pthread_atfork(nullptr, nullptr, [] { zeroBytes(fresh, sizeof(Fresh)); });
  currentEpoch = &fresh->epoch;
  return true;
}

void stop(const char *what, int error) {
  if (isStopped)
    return;
  isStopped = true;
  nextEpoch();
  if (Log *log = fresh->logs) {
    do {
      log->writer.markLost();
      log = log->next;
    } while (log != fresh->logs);
  }
  warn(what, settings.folder.data(), "; coverage from here on is lost", error);
}

void stopWriting(int error) { stop("cannot write to ", error); }

bool isAbandoned(const Log &log) {
  long owner = log.owner;
  return owner == 0 ||
         systemCall(SYS_tgkill, fresh->processId, owner, 0) == -ESRCH;
}

Log *findLog() {
  Log *last = fresh->logs;
  for (int tries = 0; last && tries < logsToTry; ++tries) {
    fresh->logs = fresh->logs->next;
    // One that its thread left busy, by dying or jumping away, is half written.
    if (isAbandoned(*fresh->logs) && !fresh->logs->isBusy.exchange(true))
      return fresh->logs;
    if (fresh->logs == last)
      break;
  }
  auto *log = static_cast<Log *>(mapMemory(sizeof(Log)));
  if (!log)
    return nullptr;
  log->isBusy = true;
  log->next = last ? fresh->logs->next : log;
  if (last)
    fresh->logs->next = log;
  return fresh->logs = log;
}

Log *takeLog() {
  Log *log = findLog();
  // The child of a vfork acts for a thread of its parent that outlives it.
  if (log)
    log->owner = systemCall(SYS_getpid) == fresh->processId
                     ? systemCall(SYS_gettid)
                     : fresh->processId;
  return log;
}

/// Needs the lock.
Log *beginSegment(Thread &thread, bool ordered) {
  if (isStopped || isMutating())
    return nullptr;
  Log *log = thread.log;
  if (!log || log->process != fresh->process || log->isBusy.exchange(true)) {
    if (log)
      log->owner = 0;
    thread.log = log = takeLog();
  }
  if (!log) {
    stopWriting(ENOMEM);
    return nullptr;
  }
  if (log->recording != fresh->recording) {
    if (log->recording != 0)
      log->writer.close();
    log->process = fresh->process;
    log->recording = fresh->recording;
    log->imagesWritten = 0;
    log->credit = creditSize;
    log->writer.open(settings, fresh->recording, fresh->started,
                     fresh->processId);
  }
  for (; log->imagesWritten < imageCount; ++log->imagesWritten) {
    const Image &image = images[log->imagesWritten];
    log->writer.control(format::Control::Image, {image.id, image.firstId});
  }
  if (thread.number == 0)
    thread.number = ++threads;
  log->epoch = fresh->epoch;
  log->isOrdered = ordered;
  log->writer.control(format::Control::Segment,
                      {fresh->segments++, thread.number, ordered ? 1U : 0U});
  if (int error = log->writer.error())
    stopWriting(error);
  return isStopped ? nullptr : log;
}

/// A library that is loaded again gets its old ids.
Image *findImage(std::span<const abi::Module> modules) {
  uint64_t id = imageId(modules), idCount = 0;
  for (Image &image : std::span(images.data(), imageCount))
    if (image.id == id && image.modules.empty())
      return &image;
  for (const abi::Module &module : modules)
    idCount += module.idCount;
  if (imageCount == images.size() || idCount > UINT32_MAX - nextId) {
    stop("too much instrumented code to record in ", 0);
    return nullptr;
  }
  if (int error = isMutating() ? 0 : storeImage(settings.folder, modules)) {
    stopWriting(error);
    return nullptr;
  }
  images[imageCount] = {id, nextId, {}};
  nextId += idCount;
  nextEpoch();
  return &images[imageCount++];
}

} // namespace

void noticeFork() {
  if (emulatedProcess && fresh->epoch != 0 && isEmulatedChild())
    zeroBytes(fresh, sizeof(Fresh));
}

Log *synchronize(Thread &thread) {
  Lock lock;
  return beginSegment(thread, isOrdered);
}

void spendBudget(Log &log) {
  log.credit = creditSize;
  if (settings.fullOrder || !log.isOrdered ||
      fresh->spent.fetch_add(creditSize) + creditSize < orderBudget)
    return;
  Lock lock;
  if (log.recording != fresh->recording)
    return;
  isOrdered = false;
  nextEpoch();
}

void stopRecording(int error) {
  Lock lock;
  stopWriting(error);
}

bool attachImage(std::span<abi::Module> modules) {
  if (!start())
    return false;
  Lock lock;
  Image *image = isStopped ? nullptr : findImage(modules);
  if (!image)
    return false;
  image->modules = modules;
  uint32_t id = image->firstId;
  for (abi::Module &module : modules) {
    module.firstId = id;
    id += module.idCount;
  }
  return true;
}

std::span<abi::Module> detachImage(abi::Module *first) {
  Lock lock;
  for (Image &image : std::span(images.data(), imageCount))
    if (image.modules.data() == first)
      return std::exchange(image.modules, {});
  return {};
}

const Settings &currentSettings() { return settings; }

void switchCase(format::CaseKind kind, const char *name,
                format::CaseEnding lastEnding) {
  Lock lock;
  if (lastEnding == format::CaseEnding::Failed)
    addNote(format::TrialNote::CaseFailed,
            format::nameHash(settings.testCase.data()));
  if (kind != format::NoCase)
    addNote(format::TrialNote::CaseBegan, format::nameHash(name));
  settings.lastEnding = lastEnding;
  settings.caseKind = kind;
  settings.testCase.truncate(0) << name;
  startRecording();
  // No byte is set before a test has spent its budget, which takes far longer
  // than clearing them all.
  if (isStopped || std::exchange(isOrdered, true))
    return;
  // A thread that sets a byte after it is cleared must see the new epoch.
  std::atomic_thread_fence(std::memory_order_seq_cst);
  for (const Image &image : std::span(images.data(), imageCount))
    for (abi::Module &module : image.modules)
      zeroBytes(module.seen, module.idCount);
}

void recordEarlySteps(Thread &thread, abi::Module &module) {
  Lock lock;
  Log *log = beginSegment(thread, /*ordered=*/false);
  if (!log)
    return;
  for (uint32_t id = 0; id < module.idCount; ++id) {
    if (module.seen[id] != 0) {
      log->writer.append(module.firstId + id, 0);
      module.seen[id] = 0;
    }
  }
  log->isBusy = false;
  nextEpoch();
}

} // namespace covpath::rt
