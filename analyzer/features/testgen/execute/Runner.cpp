// Runs a test in one program, and says what came of it.

#include "testgen/execute/Runner.h"

#include "support/DebugLog.h"
#include "testgen/data/Budget.h"

#include "llvm/IR/DebugInfoMetadata.h"

#include <sys/wait.h>

using namespace llvm;
namespace wire = covpath::format::harness;

namespace covpath::testgen {
namespace {

/// In about microseconds.
constexpr uint64_t commandWork = 50, workerWork = 1200, crashWork = 3000,
                   stepsPerWork = 20;

} // namespace

Expected<Runner> Runner::start(const Program &program, const Settings &settings,
                               bool isSecond) {
  Runner runner(program, settings, isSecond);
  runner.server = COVPATH_TRY(Server::start(program.path, settings, isSecond));
  return runner;
}

ArrayRef<wire::Visit> Runner::visits() const {
  return ArrayRef(shared().visits).take_front(shared().reply.visitCount);
}

ArrayRef<wire::Event> Runner::events() const {
  return ArrayRef(shared().events).take_front(shared().reply.eventCount);
}

ArrayRef<uint32_t> Runner::compared() const {
  return ArrayRef(shared().compared)
      .take_front(shared().reply.comparedCount)
      .take_while([&](uint32_t id) { return id < code().comparisons.size(); });
}

uint64_t Runner::work() const {
  return spent + workerWork * server->workersUsed();
}

void Runner::clearReply() {
  for (uint32_t id : compared())
    server->shared().comparisons[id].relations = 0;
  server->shared().reply = {};
  server->shared().place = 0;
}

void Runner::run(TestCase &test, ArrayRef<Signature> signatures,
                 const RunOptions &options) {
  COVPATH_ASSERT(!test.steps.empty(), "a test must call something");
  if (options.isFresh)
    server->refresh();
  for (Step &step : drop_end(test.steps)) {
    step.observed =
        call(step, signatures[step.function], {.maxSteps = options.maxSteps});
    if (step.observed.kind != Observation::Answered) {
      test.observed() = step.observed;
      return;
    }
  }
  test.observed() =
      call(test.steps.back(), signatures[test.function()], options);
}

Observation Runner::call(const Step &step, const Signature &signature,
                         const RunOptions &options) {
  wire::Shared &memory = server->shared();
  clearReply();
  memory.request = {step.function, options.isTracing, options.maxSteps,
                    options.flip.comparison, options.flip.where};
  std::optional<std::vector<Contents>> laid =
      layOut(signature, step.arguments, memory);
  if (!laid)
    return {Observation::Unusable, "the input is too large"};
  blocks = std::move(*laid);
  Server::Result result =
      server->command(wire::Message::Call, settings.seconds);
  spent += commandWork +
           std::min(memory.reply.steps, options.maxSteps) / stepsPerWork;
  Observation outcome = judge(step.function, signature, result);
  if (result == Server::Result::Lost)
    if (auto again =
            valueOrLog(Server::start(program->path, settings, isSecond))) {
      spent += workerWork * (server->workersUsed() + 10);
      server = std::move(*again);
    }
  if (outcome.kind != Observation::Answered || !outcome.answer.thrown.empty())
    return outcome;
  return answer(signature, step.arguments);
}

void Runner::describeFault(const Signature &signature,
                           Observation &outcome) const {
  constexpr uint64_t near = 1 << 15;
  uint64_t address = shared().reply.faultAddress, least = near;
  std::string kind = textIn(shared().reply.detail);
  for (auto [block, held] : zip(shared().blocks, blocks)) {
    // A wide access that starts within a block can only end behind it.
    bool isWithin = address - block.address < block.size;
    uint64_t after = isWithin ? 0 : address - (block.address + block.size),
             before = block.address - address;
    if (held.path.empty() || std::min(after, before) >= least ||
        (block.isOwned && std::min(after, before) > 64))
      continue;
    least = std::min(after, before);
    std::string name = signature.parameters[held.path.front()].name;
    if (kind.ends_with("free")) {
      outcome.what =
          fmt::format("it frees `{}`, which a test cannot give away", name);
    } else {
      outcome.what = fmt::format(
          "it reaches {} of `{}`",
          after <= before ? "past the end" : "before the start", name);
      outcome.overrun = held.path.front();
    }
  }
}

Observation Runner::judge(uint32_t entry, const Signature &signature,
                          Server::Result result) {
  const wire::Reply &reply = shared().reply;
  const Instruction *place = shared().place < code().places.size()
                                 ? code().places[shared().place]
                                 : nullptr;
  Observation outcome{Observation::Fault};
  if (place) {
    outcome.file = place->getDebugLoc()->getFilename();
    outcome.line = place->getDebugLoc().getLine();
  }
  if (reply.line != 0) {
    outcome.file = textIn(reply.file);
    outcome.line = reply.line;
  }
  bool isOver =
      result == Server::Result::Done &&
      (reply.stop == wire::Stop::Threw || reply.phase == wire::Phase::Over);
  if (result == Server::Result::Ended && WIFSIGNALED(shared().status))
    spent += crashWork;
  if (result == Server::Result::TimedOut)
    spent += workOf(settings.seconds);
  if (!isOver)
    outcome.what = server->failureText(result);
  if (reply.phase == wire::Phase::Predicate) {
    outcome = {Observation::Illegal, "the predicate does not accept it"};
  } else if (isOver) {
    outcome = {};
    if (reply.stop == wire::Stop::Threw)
      outcome.answer.thrown = typeNamed(textIn(reply.detail));
  } else if (reply.stop == wire::Stop::Assertion) {
    if (!place || place->getFunction() == code().targets[entry].function)
      outcome.kind = Observation::Illegal;
  } else if (reply.stop == wire::Stop::Blocked) {
    outcome.kind = Observation::Unusable;
  } else if (reply.stop == wire::Stop::Fault) {
    describeFault(signature, outcome);
  } else if (reply.stop == wire::Stop::TooLong ||
             result == Server::Result::TimedOut) {
    outcome.kind = Observation::TooLong;
  }
  return outcome;
}

std::string Runner::peek(uint64_t address, uint64_t length, bool isText) {
  wire::Shared &memory = server->shared();
  for (const wire::Block &block : ArrayRef(memory.blocks, blocks.size())) {
    uint64_t offset = address - block.address;
    if (block.isOwned || offset > block.size)
      continue;
    StringRef bytes = StringRef(memory.arena, wire::arenaSize)
                          .substr(block.offset, block.size)
                          .substr(offset, length);
    return (isText && bytes.contains('\0')
                ? bytes.take_front(bytes.find('\0') + 1)
                : bytes)
        .str();
  }
  memory.peekAddress = address;
  memory.peekLength = length;
  memory.peeksText = isText;
  spent += commandWork;
  if (length == 0 || length > wire::peekSize ||
      server->command(wire::Message::Peek, settings.seconds) !=
          Server::Result::Done)
    return "";
  return {memory.peeked, std::min(memory.peekLength, length)};
}

Observation Runner::answer(const Signature &signature, const DataValue &input) {
  for (auto [block, held] : zip(shared().blocks, blocks))
    if (!held.bytes.empty() &&
        peek(block.address, held.bytes.size(), false) != held.bytes)
      return {Observation::Fault,
              fmt::format("it writes to `{}`, which is constant",
                          signature.parameters[held.path.front()].name)};
  std::optional<Answer> read =
      readAnswer(signature, input, blocks, shared(),
                 [&](uint64_t address, uint64_t length, bool isText) {
                   return peek(address, length, isText);
                 });
  if (!read)
    return {Observation::Unusable,
            "a pointer in its answer leads nowhere, or to a string without an "
            "end, or to more than a test should hold"};
  return {.answer = std::move(*read)};
}

} // namespace covpath::testgen
