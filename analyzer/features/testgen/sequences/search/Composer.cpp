// Grows and changes sequences at random.

#include "testgen/sequences/search/Composer.h"

using namespace llvm;

namespace covpath::testgen::sequences {
namespace {

constexpr unsigned maxDepth = 4;

Argument passing(Variable variable) {
  return {.kind = Argument::Existing, .variable = variable};
}

/// The calls before `end` that have to do with the variable.
Sequence historyOf(const Sequence &whole, Variable &variable, size_t end) {
  IntEqClasses related = relatedCalls(ArrayRef(whole).take_front(end));
  BitVector removed(whole.size(), true);
  uint32_t before = 0;
  for (size_t index = 0; index < end; ++index) {
    removed[index] = related[index] != related[variable.call];
    before += !removed[index] && index < variable.call ? 1 : 0;
  }
  variable.call = before;
  return without(whole, removed);
}

bool takeTheSame(const Operation &a, const Operation &b) {
  auto isSame = [](const Type &x, const Type &y) {
    return std::tie(x.form, x.of, x.passing, x.isConst, x.spelling) ==
           std::tie(y.form, y.of, y.passing, y.isConst, y.spelling);
  };
  return (a.result.form == Type::Object ? isSame(a.result, b.result) : true) &&
         std::ranges::equal(a.parameters, b.parameters,
                            [&](const Parameter &x, const Parameter &y) {
                              return isSame(x.type, y.type) &&
                                     x.lengthOf == y.lengthOf &&
                                     x.mayBeNull == y.mayBeNull &&
                                     x.takesZeros == y.takesZeros &&
                                     x.type.scalar.names.size() ==
                                         y.type.scalar.names.size() &&
                                     x.type.scalar.isFlagSet ==
                                         y.type.scalar.isFlagSet;
                            });
}

} // namespace

Composer::Composer(const Interface &interface, const Corpus &corpus,
                   Values &values, Random &random)
    : interface(interface), corpus(corpus), values(values), random(random),
      producers(interface.classes.size()), consumers(interface.classes.size()) {
  for (OperationId id : interface.operations.ids()) {
    const Operation &operation = interface.operations[id];
    if (!operation.isAvailable || operation.role == Operation::Upcast ||
        (operation.isDestructor && operation.role != Operation::Public))
      continue;
    if (operation.role == Operation::Public)
      callable.push_back(id);
    for (ClassId other : interface.classes.ids()) {
      auto gives = [&](const Parameter &one) {
        return (one.takesZeros || one.type.form == Type::Receiver) &&
               interface.isA(one.type.of, other);
      };
      if ((operation.result.form == Type::Object &&
           interface.isA(operation.result.of, other)) ||
          any_of(operation.parameters, gives))
        producers[other].push_back(id);
      if (!operation.isDestructor &&
          any_of(operation.parameters, [&](const Parameter &one) {
            return one.type.form == Type::Object &&
                   interface.isA(other, one.type.of);
          }))
        consumers[other].push_back(id);
    }
  }
}

std::optional<Variable> Composer::existing(const Sequence &sequence, size_t end,
                                           const Parameter &parameter,
                                           ArrayRef<Argument> avoided) {
  std::vector<Variable> fitting = objectsIn(interface, sequence, end);
  bool allowsTwice = random.chance(6);
  std::erase_if(fitting, [&](Variable variable) {
    return !fits(interface, typeOf(interface, sequence, variable), parameter) ||
           (!allowsTwice && is_contained(avoided, passing(variable)));
  });
  return fitting.empty() ? std::nullopt : std::optional(random.oneOf(fitting));
}

/// Takes an object from the corpus, with all that has been done to it.
std::optional<Variable> Composer::borrow(Sequence &sequence,
                                         const Parameter &parameter) {
  for (int tries = 0; tries < 12; ++tries) {
    const Specimen *other = corpus.any(random);
    std::optional<Variable> variable =
        other ? existing(other->calls, other->calls.size(), parameter, {})
              : std::nullopt;
    if (!variable)
      continue;
    size_t later = other->calls.size() - variable->call;
    Sequence history = historyOf(
        other->calls, *variable,
        variable->call + (random.chance(2) ? later : 1 + random.below(later)));
    uint32_t start = sequence.size();
    for (Call &call : history) {
      call.failingAllocation = 0;
      for (Argument &argument : call.arguments)
        argument.variable.call +=
            argument.kind == Argument::Existing ? start : 0;
    }
    append_range(sequence, history);
    variable->call += start;
    return variable;
  }
  return std::nullopt;
}

std::optional<Variable> Composer::produce(Sequence &sequence,
                                          const Parameter &parameter,
                                          unsigned depth) {
  const std::vector<OperationId> &makers = producers[parameter.type.of];
  for (int tries = 0; tries < 3 && !makers.empty() && depth < maxDepth;
       ++tries) {
    size_t before = sequence.size();
    std::vector<Variable> objects;
    if (append(sequence, random.oneOf(makers), depth + 1))
      objects = objectsIn(interface, sequence, sequence.size());
    for (Variable made : reverse(objects))
      if (made.call + 1 == sequence.size() &&
          fits(interface, typeOf(interface, sequence, made), parameter))
        return made;
    sequence.resize(before);
  }
  return std::nullopt;
}

std::optional<Argument> Composer::argumentFor(Sequence &sequence,
                                              OperationId operation,
                                              const Parameter &parameter,
                                              ArrayRef<Argument> earlier,
                                              unsigned depth) {
  if (parameter.mayBeNull && !parameter.lengthOf && random.chance(20))
    return Argument{Argument::Null};
  if (parameter.type.form == Type::Receiver ||
      (parameter.takesZeros &&
       (earlier.empty() && interface.classes[parameter.type.of].hasInitialiser
            ? true
            : !random.chance(3))))
    return Argument{Argument::New};
  if (parameter.type.form != Type::Object)
    return values.make({operation, parameter, sequence});
  std::optional<Variable> variable;
  if (!random.chance(3))
    variable = existing(sequence, sequence.size(), parameter, earlier);
  if (!variable && random.chance(2))
    variable = borrow(sequence, parameter);
  if (!variable)
    variable = produce(sequence, parameter, depth);
  if (variable)
    return passing(*variable);
  if (parameter.takesZeros || parameter.mayBeNull)
    return Argument{parameter.takesZeros ? Argument::New : Argument::Null};
  return std::nullopt;
}

/// `subject` goes to one of the parameters that it fits.
bool Composer::append(Sequence &sequence, OperationId id, unsigned depth,
                      std::optional<Variable> subject) {
  const std::vector<Parameter> &parameters =
      interface.operations[id].parameters;
  std::vector<size_t> places;
  for (auto [index, parameter] : enumerate(parameters))
    if (subject &&
        fits(interface, typeOf(interface, sequence, *subject), parameter))
      places.push_back(index);
  size_t place = places.empty() ? SIZE_MAX : random.oneOf(places);
  Call call{static_cast<uint32_t>(id)};
  for (auto [index, parameter] : enumerate(parameters)) {
    std::vector<Argument> avoided = call.arguments;
    if (index < place && place != SIZE_MAX)
      avoided.push_back(passing(*subject));
    std::optional<Argument> argument =
        index == place ? passing(*subject)
                       : argumentFor(sequence, id, parameter, avoided, depth);
    if (!argument || sequence.size() >= maxSequenceLength)
      return false;
    call.arguments.push_back(std::move(*argument));
  }
  sequence.push_back(std::move(call));
  return true;
}

Sequence Composer::around(OperationId operation) {
  Sequence sequence;
  return append(sequence, operation, 0) ? sequence : Sequence();
}

void Composer::favour(ArrayRef<OperationId> operations) {
  auto repeatIn = [&](std::vector<OperationId> &all) {
    std::vector<OperationId> own = all;
    std::erase_if(
        own, [&](OperationId id) { return !is_contained(operations, id); });
    for (size_t others = all.size() - own.size();
         !own.empty() && all.size() < 2 * others;)
      append_range(all, own);
  };
  repeatIn(callable);
  for_each(consumers, repeatIn);
}

Sequence Composer::fresh() {
  auto hitsOf = [&](OperationId id) {
    return corpus.hitsOf(Feature::of(Feature::Call, static_cast<uint32_t>(id)));
  };
  OperationId first = random.oneOf(callable);
  return around(std::ranges::min(first, random.oneOf(callable), {}, hitsOf));
}

void Composer::insertCall(Sequence &sequence) {
  size_t at =
      random.chance(2) ? sequence.size() : random.below(sequence.size() + 1);
  std::vector<Variable> objects = objectsIn(interface, sequence, at);
  std::optional<Variable> subject;
  OperationId operation = random.oneOf(callable);
  if (!objects.empty() && !random.chance(8)) {
    subject = random.oneOf(objects);
    if (const auto &takers =
            consumers[typeOf(interface, sequence, *subject).of];
        !takers.empty())
      operation = random.oneOf(takers);
  }
  Sequence head(sequence.begin(), sequence.begin() + at);
  if (append(head, operation, 0, subject))
    insert(sequence, at, {head.begin() + at, head.end()});
}

/// It favours long texts, in which there is the most to change.
void Composer::changeValue(Sequence &sequence) {
  std::vector<std::pair<Call *, size_t>> places;
  for (Call &call : sequence)
    for (auto [index, parameter] :
         enumerate(interface.operations[call.id()].parameters)) {
      Type::Form form = parameter.type.form;
      size_t weight =
          form == Type::Number
              ? (parameter.lengthOf ? 1 : 3)
              : 4 + std::min<size_t>(call.arguments[index].bytes.size(), 16);
      if (form != Type::Object && form != Type::Receiver)
        places.insert(places.end(), weight, {&call, index});
    }
  if (places.empty())
    return insertCall(sequence);
  auto [call, index] = random.oneOf(places);
  const Parameter &parameter =
      interface.operations[call->id()].parameters[index];
  Argument argument = call->arguments[index];
  if (parameter.mayBeNull && !parameter.lengthOf && random.chance(60))
    argument = {Argument::Null};
  else
    values.change({call->id(), parameter, sequence}, argument);
  call->arguments[index] = std::move(argument);
}

void Composer::changeObject(Sequence &sequence) {
  size_t at = random.below(sequence.size());
  const Operation &operation = interface.operations[sequence[at].id()];
  if (operation.parameters.empty())
    return;
  size_t index = random.below(operation.parameters.size());
  const Parameter &parameter = operation.parameters[index];
  // Later calls may use what a new variable holds.
  if (sequence[at].arguments[index].kind == Argument::New)
    return;
  Sequence head(sequence.begin(), sequence.begin() + at);
  std::optional<Argument> argument =
      parameter.mayBeNull && !parameter.lengthOf && random.chance(5)
          ? Argument{Argument::Null}
          : argumentFor(head, sequence[at].id(), parameter,
                        sequence[at].arguments, 0);
  if (!argument)
    return;
  insert(sequence, at, {head.begin() + at, head.end()});
  sequence[head.size()].arguments[index] = std::move(*argument);
}

void Composer::changeOperation(Sequence &sequence) {
  Call &call = sequence[random.below(sequence.size())];
  for (int tries = 0; tries < 40; ++tries) {
    OperationId other = random.oneOf(callable);
    if (other != call.id() && takeTheSame(interface.operations[call.id()],
                                          interface.operations[other])) {
      call.operation = static_cast<uint32_t>(other);
      return;
    }
  }
}

/// Adds a copy of a few calls in a row, which works on its own variables.
void Composer::repeatCalls(Sequence &sequence) {
  size_t end = 1 + random.below(sequence.size()),
         start = end - 1 - random.below(std::min<size_t>(end, 3));
  Sequence part(sequence.begin() + start, sequence.begin() + end);
  for (Call &call : part)
    for (Argument &argument : call.arguments)
      if (argument.kind == Argument::Existing &&
          argument.variable.call >= start)
        argument.variable.call += part.size();
  insert(sequence, end, part);
}

Sequence Composer::changed(const Specimen &specimen) {
  Sequence sequence = specimen.calls;
  size_t at =
      random.chance(2) ? sequence.size() - 1 : random.below(sequence.size());
  if (size_t count = specimen.allocations[at];
      random.chance(25) && count != 0 &&
      interface.operations[sequence[at].id()].role == Operation::Public) {
    for (Call &call : sequence)
      call.failingAllocation = 0;
    sequence[at].failingAllocation = 1 + random.below(count);
    return sequence;
  }
  if (random.chance(3))
    for (Call &call : sequence)
      call.failingAllocation = 0;
  do {
    size_t choice = random.below(100);
    if (choice < 58)
      changeValue(sequence);
    else if (choice < 76)
      insertCall(sequence);
    else if (choice < 84)
      changeObject(sequence);
    else if (choice < 89)
      changeOperation(sequence);
    else if (choice < 93)
      repeatCalls(sequence);
    else
      sequence = without(
          sequence,
          BitVector(sequence.size()).set(random.below(sequence.size())));
  } while (!sequence.empty() && sequence.size() < maxSequenceLength &&
           random.chance(3));
  return sequence.size() <= maxSequenceLength ? sequence : Sequence();
}

} // namespace covpath::testgen::sequences
