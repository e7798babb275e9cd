// Runs sequences of calls in a library's programs.

#include "testgen/sequences/execute/Runner.h"

#include "support/DebugLog.h"
#include "testgen/data/Budget.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::testgen::sequences {
namespace {

/// In about microseconds.
constexpr uint64_t commandWork = 40, workerWork = 3000, stepsPerWork = 25,
                   allocationsPerWork = 2;
/// A sequence that does not finish leaves its memory behind.
constexpr uint64_t workPerWorker = 1'000'000;
constexpr size_t maxShownBytes = 48, maxShownElements = 4;

wire::Holding holdingOf(const Type &type) {
  switch (type.form) {
  case Type::Number:
    return wire::Holding::Number;
  case Type::Text:
    return wire::Holding::Text;
  case Type::Object:
    if (type.passing == Type::ByValue)
      return wire::Holding::Object;
    return type.isPointer() ? wire::Holding::Pointer : wire::Holding::Reference;
  default:
    return wire::Holding::Nothing;
  }
}

/// Cuts the bytes of an argument down to what a test checks.
void trimChange(const Type &type, Check &check) {
  StringRef bytes = check.text,
            text = bytes.take_until([](char letter) { return letter == 0; });
  if (type.form == Type::Array) {
    check.text = bytes.take_front(maxShownElements * type.elementSize()).str();
  } else if (text.size() < bytes.size() &&
             (bytes.take_front(maxShownBytes).ltrim('\0').empty() ||
              (!text.empty() && all_of(text, [](char letter) {
                return isPrint(letter) || isSpace(letter);
              })))) {
    check.kind = wire::Note::Text;
    check.text = text.str();
  } else {
    check.text = bytes.rtrim('\0').take_front(maxShownBytes).str();
  }
}

} // namespace

bool Outcome::passes(ArrayRef<Check> expected) const {
  auto isCaught = [&](const Check &check) {
    return check.kind != wire::Note::Threw ||
           any_of(expected, [&](const Check &one) {
             return one.kind == check.kind && one.call == check.call;
           });
  };
  return hasFinished() && all_of(checks, isCaught) &&
         all_of(expected,
                [&](const Check &one) { return is_contained(checks, one); });
}

Expected<Runner> Runner::start(const Library &library, const Program &program,
                               bool isSecond) {
  Runner runner(library, program, isSecond);
  runner.server =
      COVPATH_TRY(Server::start(program.path, library.settings, isSecond));
  return runner;
}

ArrayRef<wire::Visit> Runner::visits() const {
  const wire::Shared &shared = server->shared();
  return ArrayRef(shared.visits).take_front(shared.reply.visitCount);
}

uint8_t Runner::countOf(uint32_t feature) const {
  return server->shared().sequence.counters[feature];
}

uint64_t Runner::work() const {
  return spent + workerWork * server->workersUsed();
}

wire::Operand Runner::operandOf(const Sequence &sequence, const Call &call,
                                size_t index, std::string &literals) const {
  using wire::Operand;
  const Interface &interface = library->interface;
  const Operation &operation = interface.operations[call.id()];
  const Parameter &parameter = operation.parameters[index];
  const Argument &argument = call.arguments[index];
  const Type &type = parameter.type;
  Operand operand{.source = Operand::Bits, .cast = wire::none};
  if (argument.kind == Argument::Null)
    return operand;
  if (type.form == Type::Number) {
    operand.bits = numberOf(operation, call, index);
  } else if (argument.kind == Argument::Existing) {
    operand.source = Operand::Variable;
    operand.variable = argument.variable.number();
    for (const Class::Base &base :
         interface.classes[typeOf(interface, sequence, argument.variable).of]
             .bases)
      if (base.id == type.of)
        operand.cast = static_cast<uint32_t>(base.upcast);
  } else if (argument.kind == Argument::New) {
    bool isStruct = type.form == Type::Object;
    operand.source = isStruct ? Operand::Zeros : Operand::Receiver;
    operand.size = isStruct ? interface.classes[type.of].size : sizeof(void *);
    operand.received =
        type.of == textClass ? wire::Holding::Text : wire::Holding::Pointer;
  } else {
    std::string bytes = bytesOf(operation, call, index);
    bool isWritable = type.form == Type::Buffer ||
                      (type.form == Type::Array && !type.isConst);
    operand.source = type.form == Type::Texts ? Operand::Texts
                     : isWritable             ? Operand::Writable
                                              : Operand::Constant;
    operand.offset = literals.size();
    operand.size = bytes.size();
    literals += bytes;
  }
  return operand;
}

bool Runner::encode(const Sequence &sequence) {
  const Interface &interface = library->interface;
  wire::SequenceMemory &memory = server->shared().sequence;
  std::string literals;
  for (auto [index, call] : enumerate(sequence)) {
    const Operation &operation = interface.operations[call.id()];
    wire::Call &encoded = memory.calls[index];
    encoded.thunk = call.operation;
    encoded.operandCount = call.arguments.size();
    encoded.failingAllocation = call.failingAllocation;
    encoded.result = holdingOf(operation.result);
    for (uint32_t slot = 0; slot <= call.arguments.size(); ++slot) {
      if (slot != 0)
        encoded.operands[slot - 1] =
            operandOf(sequence, call, slot - 1, literals);
      Variable variable{static_cast<uint32_t>(index), slot};
      std::optional<OperationId> destructor = interface.destructorFor(
          typeOf(interface, sequence, variable), operation);
      memory.destructors[variable.number()] =
          destructor ? static_cast<uint32_t>(*destructor) : wire::none;
    }
  }
  if (literals.size() > wire::literalBytes)
    return false;
  copy(literals, memory.literals);
  return true;
}

void Runner::decode(const Sequence &sequence, Outcome &outcome) const {
  const wire::SequenceMemory &memory = server->shared().sequence;
  const wire::SequenceReply &reply = memory.reply;
  auto isValid = [&](Variable variable) {
    return variable.call < sequence.size() &&
           variable.slot <= sequence[variable.call].arguments.size();
  };
  for (const wire::Note &note :
       ArrayRef(memory.notes).take_front(reply.noteCount)) {
    Check check{note.kind, note.call, Variable::numbered(note.variable),
                note.bits,
                StringRef(memory.noted, wire::noteBytes)
                    .substr(note.offset, note.size)
                    .str()};
    if (!isValid(check.variable) || note.call >= sequence.size() ||
        (note.call >= reply.firstUnsteady && !check.isVital()))
      continue;
    const Operation &operation =
        library->interface.operations[sequence[check.variable.call].id()];
    if (operation.kind == Operation::Constant)
      continue;
    if (check.kind == wire::Note::Number)
      check.bits = normalised(operation.result.scalar, check.bits);
    if (check.kind == wire::Note::Changed && check.variable.slot != 0)
      trimChange(operation.parameters[check.variable.slot - 1].type, check);
    outcome.checks.push_back(std::move(check));
  }
  for (uint32_t number : ArrayRef(memory.freed).take_front(reply.freedCount))
    if (isValid(Variable::numbered(number)))
      outcome.freed.push_back(Variable::numbered(number));
  outcome.changedGlobals = reply.changedGlobals;
  outcome.kind = reply.leaks ? Outcome::Leaks : Outcome::Clean;
}

void Runner::describeFailure(Server::Result result, Outcome &outcome) const {
  const wire::Shared &shared = server->shared();
  const wire::Reply &reply = shared.reply;
  outcome.kind = Outcome::Faults;
  if (reply.stop == wire::Stop::Blocked)
    outcome.kind = Outcome::Blocked;
  if (reply.stop == wire::Stop::TooLong || result == Server::Result::TimedOut)
    outcome.kind = Outcome::TooLong;
  Fault &fault = outcome.fault;
  fault.what = server->failureText(result);
  if (StringRef(fault.what).ends_with("use-after-poison"))
    fault.what = "it reaches outside an argument";
  // The C library's own allocator notices most wrong frees too.
  outcome.needsSanitizer =
      reply.faultAddress != 0 &&
      !is_contained({"double-free", "bad-free"}, textIn(reply.detail));
  Hooks::Place place = program->hooks.placeOfFault(shared);
  fault.file = place.file;
  fault.line = place.line;
}

Outcome Runner::run(const Sequence &sequence, const RunOptions &options) {
  COVPATH_ASSERT(sequence.size() <= wire::maxCalls, "a sequence must fit");
  wire::Shared &shared = server->shared();
  wire::SequenceMemory &memory = shared.sequence;
  if (options.isFresh || (!options.keepsGlobals &&
                          (memory.reply.needsNewWorker || spent > renewal))) {
    server->refresh();
    renewal = spent + workPerWorker;
  }
  clearRun(shared);
  shared.request = {.isTracing = options.isTracing,
                    .maxSteps = options.maxSteps,
                    .featureMask = wire::featureCount - 1};
  memory.request = {static_cast<uint32_t>(sequence.size()), options.isExact,
                    options.keepsGlobals, options.mutant};
  Outcome outcome{.skipped = BitVector(sequence.size())};
  if (!encode(sequence)) {
    outcome.kind = Outcome::TooLong;
    return outcome;
  }
  double seconds = library->settings.seconds;
  Server::Result result = server->command(wire::Message::Sequence, seconds);
  spent += commandWork + std::min(steps(), options.maxSteps) / stepsPerWork;
  if (result == Server::Result::TimedOut)
    spent += workOf(seconds);
  outcome.call = std::min<size_t>(memory.reply.call, sequence.size());
  for (size_t index = 0; index < sequence.size(); ++index) {
    outcome.skipped[index] = (memory.reply.skipped >> index & 1) != 0;
    outcome.allocations.push_back(memory.reply.allocations[index]);
    spent += outcome.allocations.back() / allocationsPerWork;
  }
  if (options.keepsUnsteady)
    memory.reply.firstUnsteady = wire::none;
  decode(sequence, outcome);
  if (result != Server::Result::Done || shared.reply.phase != wire::Phase::Over)
    describeFailure(result, outcome);
  if (result == Server::Result::Lost)
    if (auto again = valueOrLog(
            Server::start(program->path, library->settings, isSecond))) {
      spent += workerWork * (server->workersUsed() + 10);
      server = std::move(*again);
    }
  return outcome;
}

Expected<Harness> Harness::start(const Library &library, bool needsChecked) {
  Harness harness{library.interface,
                  COVPATH_TRY(Runner::start(library, library.main))};
  if (needsChecked)
    harness.checked =
        COVPATH_TRY(Runner::start(library, library.checked, /*isSecond=*/true));
  if (!library.mutants.empty())
    harness.mutated = COVPATH_TRY(Runner::start(library, library.mutated));
  return harness;
}

std::optional<Test> Harness::withFreeing(Sequence sequence,
                                         const Outcome &outcome) const {
  if (outcome.kind != Outcome::Clean || outcome.skipped.any() ||
      sequence.size() + outcome.freed.size() > wire::maxCalls)
    return std::nullopt;
  Test test{std::move(sequence)};
  test.firstFreeing = test.calls.size();
  for (Variable variable : outcome.freed) {
    std::optional<Call> call = freeing(interface, test.calls, variable);
    if (!call)
      return std::nullopt;
    test.calls.push_back(*call);
  }
  return test;
}

bool Harness::kills(const Test &test, uint32_t mutant, uint64_t steps) {
  Outcome outcome = mutated->run(
      test.calls,
      {.isExact = true, .mutant = mutant, .maxSteps = 30 * steps + 20'000});
  return !outcome.needsSanitizer && !outcome.passes(test.checks);
}

uint64_t Harness::work() const {
  return main.work() + (checked ? checked->work() : 0) +
         (mutated ? mutated->work() : 0);
}

} // namespace covpath::testgen::sequences
