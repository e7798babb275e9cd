// Rebuilds the calls of a recording, and the path that each one took.
//
// Each event carries the address of its machine frame. A step continues the
// latest unfinished call of its function in that frame, and only if that call
// stands where the step starts. That holds through recursion, exceptions,
// `longjmp` and switched stacks, none of which need leave a record. Nesting is
// inferred from the same addresses, and never decides what is joined.

#include "graph/Replay.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/IntrusiveRefCntPtr.h"

using namespace llvm;
using covpath::format::Ending;
using covpath::format::Event;

namespace covpath::graph {
namespace {

class Slots {
public:
  uint32_t take() { return free.empty() ? count++ : free.pop_back_val(); }
  void release(uint32_t slot) { free.push_back(slot); }

private:
  SmallVector<uint32_t> free;
  uint32_t count = 0;
};

struct Call : RefCountedBase<Call> {
  explicit Call(Slots &slots) : slots(slots) { stretch.slot = slots.take(); }
  Call(const Call &) = delete;
  Call &operator=(const Call &) = delete;
  /// Frees a long chain of callers without recursion.
  ~Call() {
    slots.release(stretch.slot);
    while (caller && caller->UseCount() == 1)
      caller = IntrusiveRefCntPtr<Call>(std::move(caller->caller));
  }

  Slots &slots;
  Stretch stretch{};
  const format::Function *function = nullptr;
  uint64_t frame = 0;
  /// Where it lies on the stack; a coroutine's frame says nothing of that.
  uint64_t height = 0;
  IntrusiveRefCntPtr<Call> caller;
  uint32_t node = 0, stage = 0;
  bool isOver = false, isInTailCall = false, isWanted = false;

  const format::Node &at() const { return function->nodes[node]; }
};

using CallPtr = IntrusiveRefCntPtr<Call>;

struct Thread {
  uint32_t number = 0;
  CallPtr running;
};

/// An event id, decoded.
struct Meaning {
  uint32_t index;
  const format::Function *function;
  Event event;
  bool isWanted;
};

class Replayer : public store::EventVisitor {
public:
  Replayer(const store::Data &data, ReplayListener &listener)
      : data(data), listener(listener) {}

  void onGap() override {
    unfinished.clear();
    for (auto &entry : threads)
      entry.second.running = nullptr;
  }

  void onEvent(uint32_t threadId, store::EventId id, uint64_t frame) override {
    const Meaning &meaning = decode(id);
    if (meaning.event.kind == Event::Vector)
      return;
    if (wantedCalls == 0 && !meaning.isWanted) {
      hasSkipped = true;
      return;
    }
    if (std::exchange(hasSkipped, false))
      onGap();
    if (std::exchange(lastThreadId, threadId) != threadId || !thread) {
      auto [found, isNew] = threads.try_emplace(threadId);
      if (isNew)
        found->second.number = threads.size() - 1;
      thread = &found->second;
    }
    const Event &event = meaning.event;
    CallPtr call = latestCall(*meaning.function, frame);
    if (event.kind == Event::Return || event.kind == Event::TailCall) {
      if (!call || !call->at().edges.empty())
        return;
      // A coroutine also returns after an exception.
      if (!call->function->isCoroutine)
        reportStages(*call, call->stage + 1, UINT32_MAX);
      finish(call, event.kind == Event::TailCall);
      return;
    }
    if (event.known == 0 && event.path.front() == 0)
      call = nullptr;
    else if (event.known == 0 && call && isAmbiguous(*call))
      call = forgetFrame(frame);
    bool isJoined = call && continues(*call, event);
    Stretch::Start start = Stretch::Resumed;
    if (!call) {
      call = enter(id.map, meaning, frame);
      if (event.known != 0)
        start = Stretch::Unknown;
      else if (event.path.front() == 0)
        start = Stretch::Entry;
    }
    resume(call);
    if (!isJoined)
      beginStretch(*call, start, event);
    advance(*call, event);
    const format::Node &node = call->at();
    if (node.edges.empty() && node.ending != Ending::ReturnMark &&
        call->stage == node.marks)
      finish(call, false);
  }

private:
  using Key = std::pair<const format::Function *, uint64_t>;

  const Meaning &decode(store::EventId id) {
    std::unique_ptr<Meaning> &meaning = meanings[id.key()];
    if (!meaning) {
      const store::Map &map = data.maps[id.map];
      uint32_t index = map.functionOf(id.id);
      const format::Function &function = map.module.functions[index];
      meaning = std::make_unique<Meaning>(
          Meaning{index, &function,
                  map.numberings[index].decode(id.id - function.firstId),
                  listener.wants({id.map, index})});
    }
    return *meaning;
  }

  /// A stack that has moved to another thread can leave an old call behind in
  /// this one, and the order between threads is not known.
  CallPtr latestCall(const format::Function &function, uint64_t frame) {
    auto found = unfinished.find({&function, frame});
    if (found == unfinished.end())
      return nullptr;
    SmallVectorImpl<CallPtr> &calls = found->second;
    while (!calls.empty() && (calls.back()->isOver ||
                              calls.back()->stretch.thread != thread->number))
      calls.pop_back();
    return calls.empty() ? nullptr : calls.back();
  }

  /// Whether a handler could belong to another call that inlining has put into
  /// the same frame.
  static bool isAmbiguous(const Call &call) {
    for (const Call *outer = call.caller.get();
         outer && outer->frame == call.frame; outer = outer->caller.get())
      if (outer->function == call.function)
        return true;
    return false;
  }

  CallPtr forgetFrame(uint64_t frame) {
    for (auto &[key, calls] : unfinished)
      if (key.second == frame)
        for (CallPtr &call : calls)
          call->isOver = true;
    return nullptr;
  }

  static bool continues(const Call &call, const Event &event) {
    if (event.known == 0 || event.path[event.known - 1] != call.node)
      return false;
    return event.kind == Event::Step || event.stage > call.stage;
  }

  static bool canBeCaller(const Call &call, const Call &callee) {
    if (callee.function->isCoroutine || call.height > callee.height)
      return !call.isOver || call.isInTailCall;
    // In the same frame, the callee was inlined or has replaced its caller.
    return call.height == callee.height &&
           (call.isInTailCall ? call.at().lastCallee == callee.function->symbol
                              : !call.isOver);
  }

  CallPtr enter(MapId map, const Meaning &meaning, uint64_t frame) {
    CallPtr call(new Call(slots));
    call->function = meaning.function;
    call->isWanted = meaning.isWanted;
    wantedCalls += meaning.isWanted ? 1 : 0;
    call->frame = call->height = frame;
    CallPtr caller = thread->running;
    for (; caller && !canBeCaller(*caller, *call); caller = caller->caller)
      call->stretch.mayBeTailCalled |= caller->isInTailCall &&
                                       caller->height == call->height &&
                                       caller->at().lastCallee.empty();
    if (call->function->isCoroutine)
      call->height = caller ? caller->height : 0;
    call->stretch.map = map;
    call->stretch.function = meaning.index;
    call->stretch.thread = thread->number;
    call->stretch.depth = caller ? caller->stretch.depth + 1 : 0;
    call->caller = std::move(caller);
    unfinished[{call->function, frame}].push_back(call);
    return call;
  }

  /// Calls that were inlined into the same frame cannot outlive this one's
  /// turn.
  void resume(const CallPtr &call) {
    SmallVector<Call *> inlined;
    Call *inner = thread->running.get();
    for (; inner && inner->stretch.depth > call->stretch.depth;
         inner = inner->caller.get())
      if (inner->frame == call->frame)
        inlined.push_back(inner);
    if (inner == call.get())
      for (Call *ended : inlined)
        ended->isOver = true;
    thread->running = call;
  }

  void finish(const CallPtr &call, bool byTailCall) {
    // One tail call can end several inlined calls, of which the first makes it.
    const CallPtr &running = thread->running;
    if (!byTailCall || !running || !running->isInTailCall ||
        running->frame != call->frame)
      resume(call);
    call->isOver = true;
    call->isInTailCall = byTailCall;
    wantedCalls -= std::exchange(call->isWanted, false) ? 1 : 0;
    if (byTailCall)
      return;
    do
      thread->running = CallPtr(thread->running->caller);
    while (thread->running && thread->running->isInTailCall);
  }

  void beginStretch(Call &call, Stretch::Start start, const Event &event) {
    call.stretch.number = stretches++;
    call.stretch.start = start;
    listener.onBegin(call.stretch);
    if (event.known == 0)
      return;
    // Only the lines from here on are known to have run in this stretch.
    call.node = event.path[event.known - 1];
    call.stage = event.kind == Event::Mark ? event.stage - 1 : call.at().marks;
    listener.onNode(call.stretch, NodeId{call.node});
  }

  void reportStages(const Call &call, uint32_t from, uint32_t to) {
    listener.onStages(call.stretch, call.at(), from, to);
  }

  void advance(Call &call, const Event &event) {
    if (event.kind == Event::Mark) {
      reportStages(call, call.stage + 1, event.stage);
      call.stage = event.stage;
      return;
    }
    for (size_t i = event.known; i < event.path.size(); ++i) {
      if (i != 0)
        reportStages(call, call.stage + 1, UINT32_MAX);
      call.node = event.path[i];
      call.stage = 0;
      listener.onNode(call.stretch, NodeId{call.node});
      reportStages(call, 0, 0);
    }
  }

  const store::Data &data;
  ReplayListener &listener;
  size_t wantedCalls = 0; ///< Those that have not been seen to end.
  bool hasSkipped = false;
  Slots slots; ///< It must outlive the calls.
  DenseMap<uint64_t, std::unique_ptr<Meaning>> meanings;
  std::map<uint32_t, Thread> threads;
  Thread *thread = nullptr;
  uint32_t lastThreadId = 0;
  DenseMap<Key, SmallVector<CallPtr, 1>> unfinished;
  uint64_t stretches = 0;
};

} // namespace

store::OrderedRead replay(const store::Data &data,
                          const store::Recording &recording,
                          ReplayListener &listener) {
  Replayer replayer(data, listener);
  return store::readEventsInOrder(data, recording, replayer);
}

} // namespace covpath::graph
