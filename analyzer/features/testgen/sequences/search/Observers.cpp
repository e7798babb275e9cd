// Adds calls that show the state in which a sequence has left its objects.

#include "testgen/sequences/search/Observers.h"

#include <set>

using namespace llvm;

namespace covpath::testgen::sequences {
namespace {

constexpr size_t samplesPerClass = 40, maxObservedObjects = 2;

/// Returns what the observer shows; or nothing, if the sequence is then no
/// test.
std::optional<Check> tryObserver(Harness &harness, Sequence &sequence,
                                 OperationId id, Variable object) {
  const Interface &interface = harness.interface;
  const Operation &observer = interface.operations[id];
  if (sequence.size() >= maxSequenceLength ||
      !fits(interface, typeOf(interface, sequence, object),
            observer.parameters[0]))
    return std::nullopt;
  Call &call = sequence.emplace_back(static_cast<uint32_t>(id));
  call.arguments.push_back({.kind = Argument::Existing, .variable = object});
  for (const Parameter &parameter : drop_begin(observer.parameters)) {
    const Scalar &scalar = parameter.type.scalar;
    call.arguments.push_back(
        {.bits = scalar.kind == Scalar::Enum ? scalar.names.front().bits : 0});
  }
  if (sequence.size() > 1 && call == sequence[sequence.size() - 2]) {
    sequence.pop_back();
    return std::nullopt;
  }
  Outcome outcome = harness.main.run(sequence);
  auto shown = find_if(outcome.checks, [&](const Check &check) {
    return check.call + 1 == sequence.size();
  });
  if (outcome.kind == Outcome::Clean && outcome.skipped.none() &&
      shown != outcome.checks.end() && shown->kind != wire::Note::Threw)
    return *shown;
  sequence.pop_back();
  return std::nullopt;
}

/// Those that a call has made or may have changed since they were last
/// observed; the latest first.
std::vector<Variable> unobservedIn(const Interface &interface,
                                   const Sequence &sequence) {
  std::vector<Variable> found;
  std::set<Variable> seen;
  for (uint32_t index = sequence.size(); index-- > 0;) {
    const Call &call = sequence[index];
    const Operation &operation = interface.operations[call.id()];
    if (operation.result.form == Type::Object &&
        operation.role != Operation::Auxiliary &&
        seen.insert({index, 0}).second)
      found.push_back({index, 0});
    for (auto [slot, argument] : enumerate(call.arguments)) {
      const Type &type = operation.parameters[slot].type;
      bool isNew = argument.kind == Argument::New;
      Variable variable = isNew
                              ? Variable{index, static_cast<uint32_t>(slot + 1)}
                              : argument.variable;
      if (!isNew && argument.kind != Argument::Existing)
        continue;
      // An object that is given to another shows in that one.
      bool isShown =
          operation.isDestructor || type.passing == Type::ByRvalue ||
          (operation.isObserver() && operation.result.form != Type::Number) ||
          (slot != 0 && !isNew && operation.parameters[0].type.of == type.of);
      if (operation.role == Operation::Auxiliary && !isShown)
        continue;
      if ((isShown || !type.isConst) && seen.insert(variable).second &&
          !isShown)
        found.push_back(variable);
    }
  }
  return found;
}

using Sample = std::pair<const Sequence *, Variable>;

/// Those that show about the most values, and of these the briefest.
std::vector<OperationId> bestObservers(Harness &harness, ClassId of,
                                       ArrayRef<Sample> samples) {
  const Interface &interface = harness.interface;
  using Shown = std::vector<std::pair<uint64_t, std::string>>;
  std::set<Shown> known;
  std::vector<std::tuple<ptrdiff_t, size_t, OperationId>> ranking;
  for (OperationId id : interface.operations.ids()) {
    const Operation &observer = interface.operations[id];
    if (!observer.isObserver() ||
        !interface.isA(of, observer.parameters[0].type.of))
      continue;
    Shown values;
    size_t size = observer.parameters.size();
    for (auto [calls, object] : samples) {
      Sequence sequence = *calls;
      std::optional<Check> shown = tryObserver(harness, sequence, id, object);
      // An address would tell all objects apart.
      if (!shown ||
          !is_contained(harness.checked->run(sequence).checks, *shown))
        continue;
      values.emplace_back(shown->bits, shown->text);
      size += shown->text.size();
    }
    ptrdiff_t count = std::ssize(std::set(values.begin(), values.end()));
    if ((count > 1 || (count == 1 && observer.role == Operation::Field)) &&
        known.insert(values).second)
      ranking.emplace_back(-count, size, id);
  }
  std::ranges::sort(ranking);
  ptrdiff_t most = ranking.empty() ? 0 : -std::get<0>(ranking.front());
  // A field that never varies is of use only where nothing else does.
  std::erase_if(ranking, [&](const auto &entry) {
    return most > 1 && std::get<0>(entry) == -1;
  });
  std::ranges::stable_sort(ranking, {},
                           [&](const auto &entry) {
                             return -std::get<0>(entry) * 10 < most * 9
               ? SIZE_MAX
               : interface.operations[std::get<2>(entry)].parameters.size();
                           });
  std::vector<OperationId> best;
  for (auto [count, size, id] : ArrayRef(ranking).take_front(2))
    best.push_back(id);
  return best;
}

} // namespace

Observers::Observers(Harness &harness, const Corpus &corpus) {
  const Interface &interface = harness.interface;
  best.resize(interface.classes.size());
  IdVector<ClassId, std::vector<Sample>> samples(best.size());
  Random random(1);
  for (size_t tries = 0; tries < 4000 && corpus.any(random); ++tries) {
    const Sequence &calls = corpus.any(random)->calls;
    for (Variable object : objectsIn(interface, calls, calls.size()))
      if (auto &own = samples[typeOf(interface, calls, object).of];
          own.size() < samplesPerClass)
        own.emplace_back(&calls, object);
  }
  for (ClassId of : best.ids())
    best[of] = bestObservers(harness, of, samples[of]);
}

Sequence Observers::observed(Harness &harness, Sequence sequence) const {
  size_t count = 0;
  for (Variable object : unobservedIn(harness.interface, sequence)) {
    size_t before = sequence.size();
    for (OperationId id : best[typeOf(harness.interface, sequence, object).of])
      // A whole text says enough.
      if (std::optional<Check> shown =
              tryObserver(harness, sequence, id, object);
          shown && shown->kind == wire::Note::Text && !shown->text.empty())
        break;
    count += sequence.size() != before ? 1 : 0;
    if (count == maxObservedObjects)
      break;
  }
  return sequence;
}

} // namespace covpath::testgen::sequences
