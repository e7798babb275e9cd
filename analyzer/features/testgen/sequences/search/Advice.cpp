// Gets the numbers and texts for some of a library's calls from a language
// model.

#include "testgen/sequences/search/Advice.h"

#include "chat/Client.h"
#include "support/Text.h"
#include "testgen/data/Json.h"

#include <bit>

using namespace llvm;

namespace covpath::testgen::sequences {
namespace {

constexpr size_t maxSubjects = 4, compositionTries = 20;

bool isText(const Parameter &parameter) {
  return parameter.type.form == Type::Text ||
         parameter.type.form == Type::String;
}

bool isAskedFor(const Parameter &parameter) {
  return isText(parameter) ||
         (parameter.type.form == Type::Number && !parameter.lengthOf);
}

json::Value schemaOf(const Operation &operation) {
  json::Object fields;
  for (const Parameter &parameter :
       make_filter_range(operation.parameters, isAskedFor))
    fields[validUtf8(parameter.name)] = json::Object{
        {"type", isText(parameter)                             ? "string"
                 : parameter.type.scalar.kind == Scalar::Float ? "number"
                                                               : "integer"}};
  return chat::objectSchema(std::move(fields));
}

std::optional<Argument> argumentFrom(const Parameter &parameter,
                                     const json::Value *given) {
  if (!given)
    return std::nullopt;
  if (std::optional<StringRef> text = given->getAsString();
      text && isText(parameter) && text->size() <= maxTextSize &&
      !text->contains('\0'))
    return Argument{.bytes = text->str()};
  std::optional<double> number = given->getAsNumber();
  std::optional<int64_t> integer = given->getAsInteger();
  const Scalar &scalar = parameter.type.scalar;
  if (isText(parameter) || !number ||
      (!integer && scalar.kind != Scalar::Float))
    return std::nullopt;
  return Argument{.bits =
                      normalised(scalar, scalar.kind == Scalar::Float
                                             ? std::bit_cast<uint64_t>(*number)
                                             : integer.value_or(0))};
}

/// Returns whether the reply has each argument.
bool fillIn(Call &call, const Operation &operation, const json::Value &reply) {
  const json::Object *object = reply.getAsObject();
  for (auto [parameter, argument] : zip(operation.parameters, call.arguments)) {
    if (!isAskedFor(parameter))
      continue;
    std::optional<Argument> given =
        argumentFrom(parameter, object ? object->get(parameter.name) : nullptr);
    if (!given)
      return false;
    argument = *given;
  }
  return true;
}

} // namespace

Advice::Advice(Adviser &adviser, const graph::Project &project,
               const Coverage &coverage, const Library &library,
               const Vocabulary &vocabulary, ArrayRef<OperationId> only)
    : adviser(adviser), project(project), coverage(coverage),
      interface(library.interface), vocabulary(vocabulary) {
  for (OperationId id : interface.operations.ids()) {
    const Operation &operation = interface.operations[id];
    if (!operation.isAvailable || operation.role != Operation::Public ||
        none_of(operation.parameters, isAskedFor) ||
        (!only.empty() && !is_contained(only, id)))
      continue;
    for (FunctionId function : project.functions.ids())
      if (is_contained(interface.functions[operation.function].symbols,
                       project.functions[function].symbol))
        subjects.emplace_back(id, function);
  }
  // A parser takes a text, and compares it with many constants.
  std::ranges::stable_sort(subjects, std::greater(), [&](auto subject) {
    return std::pair(
        any_of(interface.operations[subject.first].parameters, isText),
        vocabulary.byOperation[subject.first].integers.size());
  });
  subjects.resize(std::min(subjects.size(), maxSubjects));
}

Expected<std::vector<Sequence>> Advice::ask(const BitVector *covered,
                                            const Corpus &corpus,
                                            Runner &runner, Notes &notes) {
  Random random(1);
  Values values(vocabulary, random);
  Composer composer(interface, corpus, values, random);
  std::vector<Sequence> legal;
  for (auto [id, function] : subjects) {
    const Operation &operation = interface.operations[id];
    Question question{fmt::format("an object with the numbers and texts for "
                                  "one call of `{}`, keyed by parameter name",
                                  operation.name),
                      schemaOf(operation),
                      {function}};
    if (covered) {
      question.open = openIn(coverage, function, *covered);
      append_range(question.open,
                   openIn(coverage, project.functions.ids(), *covered));
      if (question.open.empty())
        break;
    }
    for (const json::Value &reply :
         COVPATH_TRY(adviser.ask(project, coverage, question, notes))) {
      size_t before = legal.size();
      for (size_t tries = 0; tries < compositionTries && legal.size() == before;
           ++tries) {
        Sequence sequence = composer.around(id);
        if (sequence.empty() || !fillIn(sequence.back(), operation, reply))
          continue;
        if (Outcome outcome = runner.run(sequence);
            outcome.kind == Outcome::Clean && outcome.skipped.none()) {
          calls.push_back(sequence.back());
          legal.push_back(std::move(sequence));
        }
      }
      ++tally.inputs;
      tally.illegal += legal.size() == before ? 1 : 0;
    }
  }
  return legal;
}

bool usesAny(const Sequence &sequence, ArrayRef<Call> given) {
  auto isSame = [](const Argument &a, const Argument &b) {
    return b.kind != Argument::Value || a == b;
  };
  return any_of(sequence, [&](const Call &call) {
    return any_of(given, [&](const Call &other) {
      return call.operation == other.operation &&
             std::ranges::equal(call.arguments, other.arguments, isSame);
    });
  });
}

} // namespace covpath::testgen::sequences
