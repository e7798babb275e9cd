// Tells apart the tests that one process runs in turn.

#include "Cases.h"

#include "Frameworks.h"
#include "Process.h"
#include "Skips.h"
#include "format/Trial.h"

namespace covpath::rt {

using abi::FunctionEntry;
using abi::IdRange;

std::atomic<size_t> watchedCount;

namespace {

/// A function of an attached module.
struct Function {
  const abi::Module *module;
  const FunctionEntry *entry;

  bool operator==(const Function &) const = default;
  uint32_t firstId() const { return module->firstId + entry->firstId; }
  bool has(const abi::Module &other, uint32_t id) const {
    return module == &other && id - entry->firstId < entry->idCount;
  }
  std::span<const IdRange> ranges() const {
    return {reinterpret_cast<const IdRange *>(entry + 1), entry->rangeCount};
  }
  const char *name() const {
    return reinterpret_cast<const char *>(ranges().data() + entry->rangeCount);
  }
  IdRange::Kind kindOf(uint32_t id) const {
    for (const IdRange &range : ranges())
      if (id - entry->firstId - range.first < range.count)
        return static_cast<IdRange::Kind>(range.kind);
    return IdRange::Other;
  }
  bool hasGate() const {
    return !ranges().empty() && ranges().back().kind == IdRange::HasGate;
  }
};

enum class Role : uint8_t { None, Test, Caller };

struct Watched {
  uint32_t firstId, idCount;
  Function function;
  Role role;
};

/// An event that came while no case was running.
struct Sighting {
  const abi::Module *module;
  uint32_t id;
  uintptr_t frame;
  bool precedesTest;
};

/// The call that is the running case.
struct Call {
  Function function;
  Function runner; ///< Set if the call was inlined into it.
  uintptr_t frame;
  /// The next test in the same frame follows it, and does not lie within it.
  bool mayEndUnseen;
};

struct ThreadCases {
  Sighting last;
  Call call; ///< Its function is null unless this thread runs the case.
  uint64_t askedAbout; ///< The hash of the last name that a runner asked about.
};

std::array<Watched, 1 << 16> watched; ///< Sorted by id.
std::atomic<bool> inCase;
[[gnu::tls_model("initial-exec")]] constinit thread_local ThreadCases own{};

const FunctionEntry *nextEntry(const FunctionEntry *entry) {
  return entry->size == 0
             ? entry
             : reinterpret_cast<const FunctionEntry *>(
                   reinterpret_cast<const char *>(entry) + entry->size);
}

Function functionAt(const abi::Module &module, uint32_t id) {
  Function function{&module, module.functions};
  while (function.entry->size != 0 && !function.has(module, id))
    function.entry = nextEntry(function.entry);
  return function;
}

/// The number of watched functions that start at or before `id`.
size_t countUpTo(uint32_t id) {
  size_t low = 0;
  for (size_t high = watchedCount; low < high;) {
    size_t middle = (low + high) / 2;
    if (watched[middle].firstId <= id)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

const Watched *findWatched(uint32_t id) {
  size_t count = countUpTo(id);
  const Watched *found = count == 0 ? nullptr : &watched[count - 1];
  return found && id - found->firstId < found->idCount ? found : nullptr;
}

void watch(Function function, Role role) {
  if (findWatched(function.firstId()) || watchedCount == watched.size())
    return;
  size_t at = countUpTo(function.firstId());
  for (size_t i = watchedCount; i > at; --i)
    watched[i] = watched[i - 1];
  watched[at] = {function.firstId(), function.entry->idCount, function, role};
  ++watchedCount;
}

/// The function whose unfinished call made the last event, if that shares
/// `frame`.
Function inlinedInto(uintptr_t frame) {
  if (!own.last.module || own.last.frame != frame)
    return {};
  Function runner = functionAt(*own.last.module, own.last.id);
  return runner.kindOf(own.last.id) == IdRange::Ending ? Function{} : runner;
}

/// A call can end with no event of its own: by an exception, a `longjmp`, or a
/// tail call.
bool isOver(const Call &call, const abi::Module &module, uint32_t id,
            uintptr_t frame) {
  if (frame != call.frame)
    return frame > call.frame;
  if (call.runner.module && call.runner.has(module, id))
    return true;
  const Watched *next = findWatched(module.firstId + id);
  return call.mayEndUnseen && next && next->role != Role::Caller &&
         next->function != call.function;
}

void lookForCase(const abi::Module &module, uint32_t id, uintptr_t frame) {
  const Watched *found = findWatched(module.firstId + id);
  Role role = found ? found->role : Role::None;
  bool isCalled =
      own.last.precedesTest && role != Role::Caller && frame <= own.last.frame;
  if ((isCalled || role == Role::Test) && !inCase.exchange(true)) {
    Function function = found ? found->function : functionAt(module, id);
    own.call = {function, inlinedInto(frame), frame, false};
    own.last = {};
    switchCase(function.hasGate() ? format::GatedFunctionCase
                                  : format::FunctionCase,
               function.name());
    return;
  }
  own.last = {&module, id, frame,
              role == Role::Caller &&
                  found->function.kindOf(id) == IdRange::BeforePointerCall};
}

/// A function is skipped only where its first event would begin a case, so a
/// test that calls another stays whole.
void answerGate(abi::Gate &gate, uint32_t firstId) {
  if (!hasSkipList() || !currentSettings().hasFunctionCases()) {
    *gate.asks = 0;
    return;
  }
  if (inCase)
    return;
  const Watched *found = findWatched(gate.module->firstId + firstId);
  bool isTest = found ? found->role == Role::Test : own.last.precedesTest;
  gate.skips = isTest && isSkipped(functionAt(*gate.module, firstId).name());
}

void answerRunner(const char *name, int &skips) {
  own.askedAbout = name ? format::nameHash(name) : 0;
  skips = isSkipped(name);
}

void beginNamedCase(const char *name) {
  bool wasAsked = name && own.askedAbout == format::nameHash(name);
  beginCase(wasAsked ? format::GatedNamedCase : format::NamedCase, name);
}

void applyFrameworkHook(abi::Hook hook, void *data, size_t count) {
  if (hook == abi::WatchUnity)
    watchUnity(data, count);
  else if (hook == abi::WrapCmockaTests)
    wrapCmockaTests(static_cast<const void **>(data), count);
  else if (hook == abi::BeginUnityTest)
    beginCase(format::FrameworkCase, static_cast<const char *>(data));
  else if (hook == abi::EndFrameworkTest && inCase)
    endCase(unityEnding());
}

} // namespace

void watchFunctions(std::span<abi::Module> modules) {
  const Settings &settings = currentSettings();
  if (!settings.hasFunctionCases())
    return;
  for (const abi::Module &module : modules) {
    for (Function function{&module, module.functions};
         function.entry->size != 0;
         function.entry = nextEntry(function.entry)) {
      if (matchesAny(settings.testCallers.data(), function.name()))
        watch(function, Role::Caller);
      else if (matchesAny(settings.testFunctions.data(), function.name()))
        watch(function, Role::Test);
    }
  }
}

void stopWatching(std::span<const abi::Module> modules) {
  auto isLeaving = [&](const abi::Module *module) {
    return module >= modules.data() && module < modules.data() + modules.size();
  };
  size_t kept = 0;
  for (const Watched &entry : std::span(watched.data(), watchedCount))
    if (!isLeaving(entry.function.module))
      watched[kept++] = entry;
  watchedCount = kept;
  if (isLeaving(own.last.module))
    own.last = {};
  if (isLeaving(own.call.function.module))
    own.call = {};
}

bool watchEvent(const abi::Module &module, uint32_t id, uintptr_t frame) {
  Call &call = own.call;
  if (call.function.module && isOver(call, module, id, frame))
    endCase();
  if (!inCase)
    lookForCase(module, id, frame);
  if (!call.function.module || frame != call.frame ||
      !call.function.has(module, id))
    return false;
  IdRange::Kind kind = call.function.kindOf(id);
  call.mayEndUnseen |= kind == IdRange::TailCall;
  return kind == IdRange::Ending;
}

bool isInCase() { return inCase; }

void beginCase(format::CaseKind kind, const char *name) {
  own.call = {};
  inCase = true;
  switchCase(kind, name && *name ? name : "(unnamed)");
  openTrace();
}

void endCase(format::CaseEnding ending) {
  own.call = {};
  switchCase(format::NoCase, "", ending);
  inCase = false;
  openTrace();
}

void applyHook(abi::Hook hook, const void *data, size_t count) {
  const auto *name = static_cast<const char *>(data);
  if (hook == abi::BeginTest)
    beginNamedCase(name);
  else if (hook == abi::EndTest && inCase)
    endCase();
  else if (hook == abi::AskAboutTest)
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a hook takes only one pointer.
    answerRunner(name, *reinterpret_cast<int *>(count));
  else if (hook == abi::AskAboutFunction)
    answerGate(*static_cast<abi::Gate *>(const_cast<void *>(data)), count);
  else if (currentSettings().run != 0 || hasSkipList())
    applyFrameworkHook(hook, const_cast<void *>(data), count);
}

} // namespace covpath::rt
