// Models the results of the standard libraries' common functions.

#include "prove/Library.h"

#include "llvm/ADT/StringSwitch.h"

#include <locale>

using namespace llvm;
using covpath::ir::LibcFunction;
using covpath::logic::Op;

namespace covpath::prove {
namespace {

using Classes = std::ctype_base;
static_assert(sizeof(Classes::mask) == 2, "the masks must be those of glibc");

/// The locales of glibc agree about these.
constexpr unsigned asciiCount = 128;

Classes::mask classNamed(StringRef test) {
  return StringSwitch<Classes::mask>(test)
      .Case("isalnum", Classes::alnum)
      .Case("isalpha", Classes::alpha)
      .Case("isblank", Classes::blank)
      .Case("iscntrl", Classes::cntrl)
      .Case("isdigit", Classes::digit)
      .Case("isgraph", Classes::graph)
      .Case("islower", Classes::lower)
      .Case("isprint", Classes::print)
      .Case("ispunct", Classes::punct)
      .Case("isspace", Classes::space)
      .Case("isupper", Classes::upper)
      .Case("isxdigit", Classes::xdigit);
}

/// Whether the call looks like one of `malloc` or `realloc` through a pointer.
StringRef allocatorLike(const CallBase &call) {
  if (!call.getType()->isPointerTy() || call.arg_size() == 0 ||
      call.arg_size() > 2 || !call.arg_end()[-1]->getType()->isIntegerTy(64))
    return "";
  if (call.arg_size() == 1)
    return "malloc";
  return call.getArgOperand(0)->getType()->isPointerTy() ? "realloc" : "";
}

} // namespace

Library::Library(Machine &machine)
    : machine(machine), terms(machine.terms),
      locale(machine.memory.placeOf(
          machine.newObject({.kind = Object::Global, .isPrivate = true},
                            /*mayBeNull=*/true),
          0)) {}

std::pair<Term, bool> Library::answerTo(StringRef name,
                                        std::vector<uint32_t> inputs,
                                        unsigned width) {
  inputs.push_back(width);
  auto [entry, isNew] = answers.try_emplace({name, std::move(inputs)});
  if (isNew)
    entry->second = terms.variable(width);
  return {entry->second, isNew};
}

Term Library::firstByte(Term text, MemoryId version) {
  return machine.memory.load(version, machine.memory.placeOf(text, 1)).bits;
}

Term Library::classesOf(Term letter, MemoryId version) {
  letter = terms.resize(letter, 32);
  MemoryId since = machine.memory.lastChange(version, locale);
  Term other =
      answerTo("classes",
               {static_cast<uint32_t>(letter), static_cast<uint32_t>(since)},
               16)
          .first;
  Term classes = terms.ite(
      terms.apply(Op::Equal, letter, EOF), terms.constant(16, 0),
      terms.apply(Op::And, other, ~uint64_t{Classes::digit | Classes::xdigit}));
  const Classes::mask *table = std::ctype<char>::classic_table();
  for (unsigned end = asciiCount; end > 0; --end)
    if (end == asciiCount || table[end - 1] != table[end])
      classes = terms.ite(terms.apply(Op::ULess, letter, end),
                          terms.constant(16, table[end - 1]), classes);
  return classes;
}

/// In Turkish, `i` and `I` are no pair.
Term Library::changeCase(Term letter, bool toLower, Term otherwise) {
  uint64_t from = 'a', to = 'A';
  if (toLower)
    std::swap(from, to);
  Term rank = terms.apply(Op::Sub, letter, from);
  Term changed = terms.ite(terms.apply(Op::ULess, rank, 26),
                           terms.apply(Op::Add, rank, to), letter);
  Term isPlain =
      terms.both(terms.apply(Op::ULess, letter, asciiCount),
                 terms.negate(terms.apply(Op::Equal, rank, 'i' - 'a')));
  return terms.ite(isPlain, changed, otherwise);
}

Term Library::readOnlyResult(const CallBase &call, const Symbol &callee,
                             ArrayRef<Term> arguments, MemoryId version) {
  Memory &memory = machine.memory;
  StringRef name = callee.stored->name;
  LibcFunction::Operation operation = callee.library.operation;
  std::vector<uint32_t> inputs;
  auto add = [&](auto input) {
    inputs.push_back(static_cast<uint32_t>(input));
  };
  for (auto [argument, term] : zip(call.args(), arguments)) {
    add(term);
    if (argument->getType()->isPointerTy())
      add(memory.lastChange(version, memory.placeOf(term, 0)));
  }
  bool isOfLetter = is_contained(
      {LibcFunction::ToLower, LibcFunction::ToUpper, LibcFunction::Classify},
      operation);
  if (isOfLetter || callee.library.is(LibcFunction::IgnoresCase))
    add(memory.lastChange(version, locale));
  auto [answer, isNew] = answerTo(name, inputs, widthOf(*call.getType()));
  Term isZero = terms.apply(Op::Equal, answer, 0);
  if (isNew && operation == LibcFunction::Length) {
    Term isEmpty = terms.apply(Op::Equal, firstByte(arguments[0], version), 0);
    machine.lemmas.add(answer, terms.apply(Op::Equal, isZero, isEmpty),
                       "`strlen` is 0 just for an empty text");
    machine.lemmas.add(answer, terms.apply(Op::ULess, answer, INT64_MAX),
                       "no text fills half of the address space");
  }
  if (isNew && name == "strcmp") {
    Term startAlike = terms.apply(Op::Equal, firstByte(arguments[0], version),
                                  firstByte(arguments[1], version));
    machine.lemmas.add(answer, terms.either(terms.negate(isZero), startAlike),
                       "equal texts start alike");
  }
  if (!isOfLetter || arguments.size() != 1 || terms.widthOf(answer) != 32 ||
      terms.widthOf(arguments[0]) != 32)
    return answer;
  if (operation != LibcFunction::Classify)
    return changeCase(arguments[0], operation == LibcFunction::ToLower, answer);
  Term shared =
      terms.apply(Op::And, classesOf(arguments[0], version), classNamed(name));
  return terms.ite(terms.apply(Op::Equal, shared, 0), terms.constant(32, 0),
                   terms.ite(isZero, terms.constant(32, 1), answer));
}

/// The ABI fixes that a string starts with its address and its size.
Term Library::readString(LibcFunction::Operation member,
                         ArrayRef<Term> arguments, MemoryId version) {
  Memory &memory = machine.memory;
  Term address = terms.apply(Op::Add, arguments[0],
                             member == LibcFunction::StringData ? 0 : 8);
  Term field = memory.load(version, memory.placeOf(address, 8)).bits;
  if (member == LibcFunction::StringEmpty)
    return terms.apply(Op::Equal, field, 0);
  return arguments.size() == 1 ? field
                               : terms.apply(Op::Add, field, arguments[1]);
}

std::optional<Datum> Library::resultOf(const CallBase &call, SymbolId callee,
                                       const Frame &frame, MemoryId &version) {
  const Symbol &symbol = machine.knowledge.linkage[callee];
  LibcFunction::Operation operation = symbol.library.operation;
  if (widthOf(*call.getType()) == 0)
    return std::nullopt;
  if (operation == LibcFunction::Allocate ||
      operation == LibcFunction::AllocateZeros) {
    Term address = machine.newObject({Object::Heap}, /*mayBeNull=*/true);
    if (operation == LibcFunction::AllocateZeros)
      version = machine.memory.fill(version,
                                    machine.memory.placeOf(address, INT64_MAX),
                                    {terms.constant(8, 0)});
    return Datum{address};
  }
  if (!symbol.library.is(LibcFunction::ReadOnly) || machine.mayChangeThread)
    return std::nullopt;
  SmallVector<Term, 3> arguments;
  for (const Use &argument : call.args())
    arguments.push_back(machine.settle(machine.valueOf(*argument, frame)));
  if (operation >= LibcFunction::StringSize)
    return Datum{readString(operation, arguments, version)};
  if (operation != LibcFunction::Abs || arguments.size() != 1 ||
      terms.widthOf(arguments[0]) != widthOf(*call.getType()))
    return Datum{readOnlyResult(call, symbol, arguments, version)};
  return ir::absoluteValue(terms, arguments[0]);
}

std::optional<Datum> Library::readClasses(const Instruction &instruction,
                                          const Frame &frame,
                                          MemoryId version) {
  const auto *entry =
      isa<LoadInst>(instruction) && instruction.getType()->isIntegerTy(16)
          ? dyn_cast<GetElementPtrInst>(instruction.getOperand(0))
          : nullptr;
  const auto *table = entry && entry->getNumIndices() == 1 &&
                              entry->getSourceElementType()->isIntegerTy(16)
                          ? dyn_cast<LoadInst>(entry->getPointerOperand())
                          : nullptr;
  const auto *call =
      table ? dyn_cast<CallBase>(table->getPointerOperand()) : nullptr;
  std::optional<SymbolId> callee =
      call ? machine.program.calleeOf(*call) : std::nullopt;
  if (!callee || ir::externalCallee(*call) != "__ctype_b_loc" ||
      machine.knowledge.linkage[*callee].library.operation !=
          LibcFunction::Locate)
    return std::nullopt;
  Datum letter = machine.valueOf(*entry->getOperand(1), frame);
  return Datum{classesOf(letter.bits, version), letter.poison};
}

void Library::expectSuccess(const CallBase &call, Term result,
                            const Frame &frame) {
  // A test may have its own `malloc`, in order to make it fail.
  StringRef name = call.getCalledOperand()->getName();
  if (!isa<Function>(call.getCalledOperand())) {
    SymbolId caller = *machine.program.symbolOf(*call.getFunction());
    name = allocatorLike(call);
    if (!machine.knowledge.pointsTo(machine.knowledge.linkage[caller].map,
                                    name))
      return;
  }
  LibcFunction function = ir::libcFunction(name);
  Term isZero = terms.apply(Op::Equal, result, 0), success = Term::True;
  if (function.is(LibcFunction::FailsWithNull))
    success = terms.negate(isZero);
  else if (function.is(LibcFunction::FailsNegative))
    success = terms.negate(terms.apply(Op::SLess, result, 0));
  else if (function.is(LibcFunction::FailsNonZero))
    success = isZero;
  else if (function.is(LibcFunction::FailsShort) && call.arg_size() > 2)
    success = terms.apply(
        Op::Equal, result,
        terms.resize(machine.valueOf(*call.getArgOperand(2), frame).bits,
                     terms.widthOf(result)));
  if (success != Term::True)
    machine.lemmas.successes.emplace_back(
        Lemma{result, success}, function.operation == LibcFunction::Other
                                    ? format::Need::IoFailure
                                    : format::Need::AllocationFailure);
}

} // namespace covpath::prove
