// The four versions of a library, which run the same sequences of calls.

#include "testgen/merges/Libraries.h"

#include "support/DebugLog.h"
#include "testgen/data/Literals.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
namespace seq = covpath::testgen::sequences;

namespace covpath::testgen::merges {
namespace {

using seq::Check, seq::Operation, seq::OperationId, seq::Outcome, seq::Sequence;
using Note = seq::wire::Note;

/// Two operations with one key are called alike.
std::string keyOf(const seq::Interface &interface, const Operation &operation) {
  auto keyOfType = [&](const seq::Type &type) {
    return fmt::format("|{} {} {} {}", to_underlying(type.form),
                       to_underlying(type.passing), type.spelling,
                       interface.classes[type.of].spelling);
  };
  std::string key =
      operation.name + "|" + operation.pattern + keyOfType(operation.result);
  for (const seq::Parameter &parameter : operation.parameters)
    key += keyOfType(parameter.type) + (parameter.lengthOf ? " length" : "");
  return key;
}

std::vector<std::string> namesOf(const Operation &operation) {
  auto names =
      map_range(operation.parameters, std::mem_fn(&seq::Parameter::name));
  return {names.begin(), names.end()};
}

/// An enumerator keeps its name where the numbers differ.
uint64_t translatedNumber(uint64_t bits, const seq::Scalar &from,
                          const seq::Scalar &to) {
  auto own = std::ranges::find(from.names, bits, &seq::NamedValue::bits);
  if (from.kind != seq::Scalar::Enum || own == from.names.end())
    return bits;
  auto other = std::ranges::find(to.names, own->name, &seq::NamedValue::name);
  return other == to.names.end() ? bits : other->bits;
}

/// A call with an enumerator that a side has added means nothing in the others.
void keepSharedNames(seq::Scalar &own, const seq::Scalar &other) {
  auto isMissing = [&](const seq::NamedValue &one) {
    return std::ranges::count(other.names, one.name, &seq::NamedValue::name) ==
           0;
  };
  if (own.kind == seq::Scalar::Enum && !all_of(own.names, isMissing))
    std::erase_if(own.names, isMissing);
}

/// Repeats the constants that only some versions have, until they make up a
/// third of the list. They are the likeliest to lead into a change.
template <typename T>
void favourNew(const ByRole<seq::Vocabulary> &vocabularies,
               std::vector<T> Dictionary::*kind, std::vector<T> &list) {
  std::vector<T> news;
  for (Role side : versions::sides)
    std::ranges::set_symmetric_difference(vocabularies[Base].whole.*kind,
                                          vocabularies[side].whole.*kind,
                                          std::back_inserter(news));
  for (size_t size = list.size(); !news.empty() && 2 * list.size() <= 3 * size;)
    append_range(list, news);
}

std::string numberText(const seq::Type &type, uint64_t bits) {
  const seq::Scalar &scalar = type.scalar;
  if (scalar.kind == seq::Scalar::Integer)
    return scalar.isSigned ? std::to_string(static_cast<int64_t>(bits))
                           : std::to_string(bits);
  return seq::numberLiteral(type, bits, /*isCxx=*/true, /*isExact=*/false);
}

} // namespace

Error Libraries::build(Study &study, ByRole<seq::PublicHeaders> given) {
  headers = std::move(given);
  ByRole<seq::Vocabulary> vocabularies;
  for (Role role : roles) {
    study.showProgress(
        fmt::format("building the harness of {}", versions::roleNames[role]));
    headers[role].readsVariables = true;
    COVPATH_TRY(prepareLibrary(*study.pipelines[role], headers[role], {},
                               all[role], vocabularies[role]));
  }
  vocabulary = vocabularies[Merged];
  favourNew(vocabularies, &Dictionary::integers, vocabulary.whole.integers);
  favourNew(vocabularies, &Dictionary::words, vocabulary.whole.words);
  favourNew(vocabularies, &Dictionary::words, vocabulary.examples);
  seq::Interface &own = all[Merged].interface;
  for (Role role : roles) {
    const seq::Interface &other = all[role].interface;
    std::map<std::string, OperationId> byKey;
    for (OperationId id : other.operations.ids())
      if (other.operations[id].isAvailable)
        byKey.emplace(keyOf(other, other.operations[id]), id);
    operations[role].resize(own.operations.size());
    for (OperationId id : own.operations.ids()) {
      Operation &operation = own.operations[id];
      if (!operation.isAvailable)
        continue;
      auto twin = byKey.find(keyOf(own, operation));
      if (twin == byKey.end() ||
          areReordered(namesOf(operation),
                       namesOf(other.operations[twin->second]))) {
        own.refuse(
            id,
            fmt::format("{} has no such function, or one with other parameters",
                        versions::roleNames[role]));
        continue;
      }
      operations[role][id] = twin->second;
      for (auto [a, b] :
           zip(operation.parameters, other.operations[twin->second].parameters))
        keepSharedNames(a.type.scalar, b.type.scalar);
      // A constant that a side has taken out still leads to what it changed.
      const Dictionary &words = vocabularies[role].byOperation[twin->second];
      append_range(vocabulary.byOperation[id].integers, words.integers);
      append_range(vocabulary.byOperation[id].words, words.words);
      vocabulary.byOperation[id] =
          std::move(vocabulary.byOperation[id]).distinct();
    }
  }
  return Error::success();
}

Sequence Libraries::translated(Sequence calls, Role role) const {
  for (seq::Call &call : calls) {
    OperationId twin = operations[role][call.id()];
    for (auto [argument, from, to] :
         zip(call.arguments, interface().operations[call.id()].parameters,
             all[role].interface.operations[twin].parameters))
      if (from.type.form == seq::Type::Number)
        argument.bits =
            translatedNumber(argument.bits, from.type.scalar, to.type.scalar);
    call.operation = to_underlying(twin);
  }
  return calls;
}

seq::Runner *Comparer::runnerOf(Role role, bool isSecond) {
  std::optional<seq::Runner> &runner = runners[isSecond ? 1 : 0][role];
  if (!runner)
    runner = valueOrLog(seq::Runner::start(libraries.all[role],
                                           libraries.all[role].main, isSecond));
  return runner ? &*runner : nullptr;
}

std::string Comparer::textOf(Role role, const seq::Type &type,
                             const Check &check) const {
  std::string text = study.neutral(role, check.text);
  if (check.kind == Note::Number)
    return numberText(type, check.bits);
  if (check.kind == Note::Null || check.kind == Note::NotNull)
    return check.kind == Note::Null ? "null" : "not null";
  if (check.kind == Note::Threw) {
    auto [mangled, message] = StringRef(text).split('\0');
    return fmt::format("throws {}({})", typeNamed(mangled),
                       message.empty() ? "" : testgen::quoted(message));
  }
  if (check.kind != Note::Changed || type.form != seq::Type::Array)
    return testgen::quoted(text);
  std::vector<std::string> elements;
  elements.reserve(check.text.size());
  for (size_t at = 0; at < check.text.size() / type.elementSize(); ++at)
    elements.push_back(numberText(type, elementAt(type, check.text, at)));
  return elements.size() == 1 ? elements.front()
                              : "{" + join(elements, ", ") + "}";
}

/// `call` may be one past the last, and then stands for freeing all.
void Comparer::addCall(const Sequence &calls, uint32_t call,
                       const std::string &function, Sightings &seen) const {
  const Operation *operation =
      call < calls.size() ? &libraries.interface().operations[calls[call].id()]
                          : nullptr;
  bool isField = operation && operation->role == Operation::Field;
  std::map<int, Sighting> bySlot;
  auto slotOf = [&](int slot, StringRef observed, StringRef what,
                    StringRef usual) -> Sighting & {
    auto [entry, isNew] =
        bySlot.try_emplace(slot, call, function, observed.str(), what.str());
    if (isNew)
      entry->second.values.fill(usual.str());
    return entry->second;
  };
  Sighting &result =
      slotOf(0, isField ? "field" : "result",
             isField ? StringRef(operation->name) : "", "returns");
  bool hasEnded = false;
  for (Role role : roles) {
    const Outcome &outcome = outcomes[role];
    for (const Check &check : outcome.checks) {
      if (!operation || check.call != call || check.variable.call != call)
        continue;
      const seq::Parameter *parameter =
          check.variable.slot == 0
              ? nullptr
              : &operation->parameters[check.variable.slot - 1];
      Sighting &own =
          check.kind == Note::Printed ? slotOf(-1, "printed text", "", "\"\"")
          : parameter ? slotOf(static_cast<int>(check.variable.slot), "output",
                               parameter->name, "unchanged")
                      : result;
      own.values[role] =
          textOf(role, parameter ? parameter->type : operation->result, check);
    }
    if (!outcome.hasFinished() && outcome.call == call) {
      result.values[role] = outcome.kind == Outcome::TooLong ? hangs : crashes;
      hasEnded = true;
    }
  }
  result.nameEnding();
  // Its argument was null there.
  for (Role role : roles)
    if (operation && outcomes[role].skipped[call])
      for (Sighting &one : make_second_range(bySlot))
        one.values[role] = "not called";
  for (Sighting &one : make_second_range(bySlot))
    if ((!hasEnded || &one == &result) && !all_equal(one.values))
      seen.push_back(std::move(one));
}

Sightings Comparer::look(const Sequence &calls, seq::RunOptions options,
                         bool isSecond) {
  const seq::Interface &interface = libraries.interface();
  options.keepsUnsteady = true;
  // Beyond the call at which a version stops, nothing can be compared.
  size_t end = calls.size() + 1;
  for (Role role : roles) {
    seq::Runner *runner = runnerOf(role, isSecond);
    if (!runner)
      return {};
    Sequence own = libraries.translated(calls, role);
    Outcome &outcome = outcomes[role] = runner->run(own, options);
    for (Check &check : outcome.checks)
      if (check.kind == Note::Number)
        check.bits = translatedNumber(
            check.bits,
            libraries.all[role]
                .interface.operations[own[check.call].id()]
                .result.scalar,
            interface.operations[calls[check.call].id()].result.scalar);
    if (!outcome.hasFinished())
      end = std::min<size_t>(
          end, outcome.call + (isSilentFault(outcome.fault.what) ? 0 : 1));
  }
  Sightings seen;
  std::string function;
  for (uint32_t call = 0; call < end; ++call) {
    if (call < calls.size() && outcomes[Merged].skipped[call])
      continue;
    if (call < calls.size() &&
        interface.operations[calls[call].id()].role == Operation::Public)
      function = interface.operations[calls[call].id()].name;
    if (!function.empty())
      addCall(calls, call, function, seen);
  }
  return seen;
}

Sightings Comparer::confirm(const Sequence &calls) {
  return steadyIn([&](unsigned round) {
    return look(calls, {.isFresh = true, .maxSteps = UINT64_MAX}, round == 1);
  });
}

uint64_t Comparer::behaviourOf(const Sequence &calls, Role role) {
  seq::Runner *runner = runnerOf(role, false);
  if (!runner)
    return 0;
  Outcome outcome = runner->run(libraries.translated(calls, role));
  uint64_t hash = outcome.kind;
  for (uint32_t path : runner->touched())
    hash += format::mix(1, path);
  for (const Check &check : outcome.checks)
    if (check.kind == Note::Number)
      hash = format::mix(hash + 1, check.bits != 0 ? 1 : 0);
  return hash;
}

std::set<versions::Line> Comparer::linesRunBy(const Sequence &calls,
                                              Role role) {
  std::set<versions::Line> lines;
  seq::Runner *runner = runnerOf(role, false);
  if (!runner)
    return lines;
  runner->run(libraries.translated(calls, role), {.isTracing = true});
  const versions::Version &version = study.versions[role];
  const auto &functions = libraries.all[role].main.hooks.functions;
  std::set<std::pair<uint32_t, uint32_t>> seen;
  for (const seq::wire::Visit &visit : runner->visits()) {
    if (visit.function >= functions.size() || !functions[visit.function].copy ||
        !seen.emplace(visit.function, visit.node).second)
      continue;
    auto [map, index] = *functions[visit.function].copy;
    ArrayRef nodes = version.data->maps[map].module.functions[index].nodes;
    if (visit.node < nodes.size())
      for (const format::Line &line : nodes[visit.node].lines)
        lines.insert(version.lineOf(map, line.first));
  }
  return lines;
}

} // namespace covpath::testgen::merges
