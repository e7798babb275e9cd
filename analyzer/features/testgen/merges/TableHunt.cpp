// Looks for single calls that show a conflict.
//
// The solver and the fuzzer explore each version in turn, since a branch that
// one side has added may never run in the merge. Each input is compared in all.

#include "testgen/merges/TableHunt.h"

#include "criteria/Measure.h"
#include "testgen/data/Json.h"
#include "testgen/data/Literals.h"
#include "testgen/select/Shrink.h"
#include "versions/Digest.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace covpath::testgen::merges {
namespace {

/// For one function in one version, in about microseconds.
constexpr uint64_t usualWork = 500'000;
constexpr size_t argumentShrinkTries = 300;

bool areAlike(const DataType &a, const DataType &b) {
  return a.kind == b.kind && a.size == b.size && a.name == b.name &&
         a.enumerators() == b.enumerators() &&
         (!a.hasElement() || areAlike(a.element(), b.element())) &&
         std::ranges::equal(
             a.fields(), b.fields(), [](const Field &x, const Field &y) {
               return x.name == y.name && areAlike(x.type, y.type);
             });
}

bool areAlike(const Signature &a, const Signature &b) {
  auto namesOf = [](const Signature &signature) {
    auto names = map_range(signature.parameters, std::mem_fn(&Field::name));
    return std::vector<std::string>(names.begin(), names.end());
  };
  return areAlike(a.result, b.result) &&
         !areReordered(namesOf(a), namesOf(b)) &&
         std::ranges::equal(a.parameters, b.parameters,
                            [](const Field &x, const Field &y) {
                              return areAlike(x.type, y.type);
                            });
}

class TableHunt {
public:
  TableHunt(Study &study, ByRole<std::optional<Harness>> &harnesses,
            uint32_t entry)
      : study(study), harnesses(harnesses), entry(entry),
        signature(harnesses[Merged]->signatures[entry]) {
    for (const std::optional<Harness> &harness : harnesses)
      hasMemory |= !all_of(harness->runner.code().globals,
                           std::mem_fn(&GlobalVariable::isConstant));
  }

  Expected<std::vector<TestCase>> run(const ByRole<Coverage> &coverages,
                                      double seconds) {
    std::vector<TestCase> starts = COVPATH_TRY(askModel());
    for (Role role : {Merged, Left, Right, Base}) {
      const Pipeline &pipeline = *study.pipelines[role];
      Tracker tracker(pipeline.data, pipeline.project, coverages[role],
                      pipeline.subjects.chosen[entry], entry);
      Goals goals(tracker, pipeline.project, pipeline.programs.main.code,
                  signature, BitVector(tracker.requirements.size(), true),
                  /*mayFlip=*/true);
      Evaluator evaluator(*harnesses[role], goals);
      auto watch = [&](const TestCase &test) {
        bool isNew = compare(test);
        if (isNew)
          kept.push_back(test);
        return isNew;
      };
      if (study.isDirected)
        evaluator.watch = watch;
      append_range(starts, kept);
      const Effort &effort = pipeline.options.effort;
      auto work = std::max(
          usualWork,
          static_cast<uint64_t>(effort.totalSeconds > 0 ? seconds * 5e4 : 0));
      for (const TestCase &test : search(evaluator, effort.seed + role,
                                         {work, after(seconds / roles.size())},
                                         usualSources, nullptr, starts)
                                      .tests)
        compare(test);
      if (!rows.empty())
        break;
    }
    return std::move(rows);
  }

  bool hasCompared = false;

private:
  Expected<std::vector<TestCase>> askModel() {
    std::vector<TestCase> tests;
    const Pipeline &pipeline = *study.pipelines[Merged];
    if (!pipeline.options.adviser || signature.parameters.empty())
      return tests;
    Question question{
        fmt::format(
            "an object with the arguments of `{}`, keyed by parameter name",
            signature.name),
        schemaOf(signature),
        {pipeline.subjects.chosen[entry].function}};
    for (const json::Value &reply : COVPATH_TRY(pipeline.options.adviser->ask(
             pipeline.project, study.coverage, question, study.notes)))
      if (std::optional<DataValue> input = argumentsFrom(signature, reply))
        tests.push_back(TestCase::ofCall(entry, *input));
    return tests;
  }

  /// Each field of a struct is a value of its own.
  void addValue(Sightings &seen, const Slot &type, StringRef observed,
                const std::string &what,
                ByRole<const DataValue *> values) const {
    bool isOne = type.isPointer(Shape::One) &&
                 none_of(values, std::mem_fn(&DataValue::isNull));
    if (type.kind == DataType::Struct || isOne) {
      for (size_t index = 0; index < (isOne ? 1 : type.partCount()); ++index) {
        ByRole<const DataValue *> parts;
        for (Role role : roles)
          parts[role] = &(*values[role])[index];
        addValue(seen, type.part(index), isOne ? observed : "field",
                 isOne ? what
                       : what + (what.empty() ? "" : ".") +
                             type.field(index).name,
                 parts);
      }
      return;
    }
    Sighting &own = seen.emplace_back(0, signature.name, observed.str(), what);
    for (Role role : roles)
      own.values[role] =
          study.neutral(role, literal(type, *values[role], /*isCxx=*/true));
  }

  Sightings look(const DataValue &input, const RunOptions &options,
                 bool isSecond = false) {
    Sighting ending{0, signature.name, "result"};
    for (Role role : roles) {
      TestCase &test = latest[role] = TestCase::ofCall(entry, input);
      harnesses[role]->run(test, options, isSecond);
      const Observation &seen = test.observed();
      if (seen.kind == Observation::Unusable || seen.overrun ||
          isSilentFault(seen.what))
        return {};
      ending.values[role] =
          seen.kind == Observation::TooLong ? hangs.str()
          : !test.hasAnswered()             ? crashes.str()
          : !seen.answer.thrown.empty()     ? "throws " + seen.answer.thrown
          : signature.result.kind == DataType::Void
              ? "returns"
              : study.neutral(
                    role, literal(signature.result, seen.answer.result, true));
    }
    ending.nameEnding();
    hasCompared |= ending.observed != "crash";
    if (ending.observed != "result")
      return {ending};
    Sightings seen;
    auto valuesOf = [&](auto part) {
      ByRole<const DataValue *> values;
      for (Role role : roles)
        values[role] = &part(latest[role].answer());
      return values;
    };
    if (signature.result.kind != DataType::Void)
      addValue(seen, signature.result, "result", "",
               valuesOf(std::mem_fn(&Answer::result)));
    for (auto [index, parameter] : enumerate(signature.parameters))
      if (Slot(parameter).isResult())
        addValue(
            seen, parameter, "output", parameter.name,
            valuesOf([at = index](const Answer &answer) -> const DataValue & {
              return answer.after[at];
            }));
    return seen;
  }

  /// Returns whether the versions differ in a new way.
  bool compare(const TestCase &test) {
    bool isNew = false;
    for (const Sighting &one : look(test.input(), {.isFresh = hasMemory})) {
      isNew |= patterns
                   .emplace(one.what, one.values[Left] != one.values[Base],
                            one.values[Right] != one.values[Base])
                   .second;
      for (ConflictKind kind : versions::conflictsIn(one.values))
        if (!study.hasFound(one.function, kind) &&
            attempts[{one.what, kind}]++ < maxConfirmations)
          addConflict(test.input(), one, kind);
    }
    // Tracing is slow, so it grows rarer as the search goes on.
    ++compared;
    if (compared % (1 + compared / 200) == 0 || isNew)
      for (Role side : versions::sides)
        if (study.result.ranLines[side] != study.meeting.lines[side])
          study.noteLines(side, linesRunBy(test.input(), side));
    return isNew;
  }

  void addConflict(DataValue input, const Sighting &first, ConflictKind kind) {
    auto isIt = [&](const Sighting &one) {
      return one.shows(kind) && one.observed == first.observed &&
             one.what == first.what;
    };
    input = shrink(signature, input, argumentShrinkTries,
                   [&](const DataValue &simpler) {
                     return any_of(look(simpler, {.isFresh = hasMemory}), isIt);
                   });
    Sightings steady = steadyIn([&](unsigned round) {
      return look(input, {.isFresh = true, .maxSteps = UINT64_MAX}, round == 1);
    });
    auto sighting = find_if(steady, isIt);
    if (sighting == steady.end())
      return;
    Conflict conflict{signature.name,
                      kind,
                      {callText(signature, input, /*hasNames=*/false)},
                      sighting->observed,
                      sighting->what,
                      sighting->values};
    TestCase row = latest[expectedRole(kind)];
    row.comment = commentOn(conflict);
    // No test can expect both sides' values.
    if (row.hasAnswered() && none_of(rows, [&](const TestCase &other) {
          return other.input() == input;
        }))
      rows.push_back(std::move(row));
    for (Role side : versions::sides)
      conflict.lines[side] = study.noteLines(side, linesRunBy(input, side));
    study.result.conflicts.push_back(std::move(conflict));
  }

  /// Those of each block in which the trace has an event.
  std::set<versions::Line> linesRunBy(const DataValue &input, Role role) {
    TestCase test = TestCase::ofCall(entry, input);
    harnesses[role]->run(test, {.isFresh = hasMemory, .isTracing = true});
    const Runner &runner = harnesses[role]->runner;
    SmallPtrSet<const BasicBlock *, 32> blocks;
    for (const format::harness::Event &event : runner.events()) {
      const Value *value = event.site < runner.code().sites.size()
                               ? runner.code().sites[event.site].value
                               : nullptr;
      if (const auto *step = dyn_cast_or_null<Instruction>(value))
        for (const BasicBlock *block = step->getParent();
             block && blocks.insert(block).second;)
          block = block->getSinglePredecessor();
    }
    std::set<versions::Line> lines;
    for (const BasicBlock *block : blocks)
      for (const Instruction &step : *block)
        if (const DILocation *place = step.getDebugLoc())
          for (const versions::Line &line : study.meeting.lines[role])
            if (line.second == place->getLine() &&
                sys::path::filename(line.first) ==
                    sys::path::filename(place->getFilename()))
              lines.insert(line);
    return lines;
  }

  Study &study;
  ByRole<std::optional<Harness>> &harnesses;
  const uint32_t entry;
  const Signature signature;
  bool hasMemory = false;
  size_t compared = 0;
  ByRole<TestCase> latest;
  std::set<std::tuple<std::string, bool, bool>> patterns;
  std::map<std::pair<std::string, ConflictKind>, unsigned> attempts;
  std::vector<TestCase> kept, rows;
};

} // namespace

void keepSharedSubjects(Study &study, function_ref<bool(StringRef)> isPublic) {
  std::map<std::string, ByRole<const Subject *>> bySymbol;
  for (Role role : roles)
    for (const Subject &subject : study.pipelines[role]->subjects.chosen)
      if (isPublic(subject.symbol.name) && study.isWanted(subject.symbol.name))
        bySymbol[subject.symbol.name][role] = &subject;
  ByRole<std::vector<Subject>> shared;
  for (const auto &[symbol, subjects] : bySymbol) {
    const Subject *merged = subjects[Merged];
    if (!merged || !all_of(subjects, [&](const Subject *one) {
          return one && areAlike(one->signature, merged->signature);
        })) {
      study.result.notExamined.emplace(
          versions::shownName(symbol),
          "its signature is not the same in all four versions");
      continue;
    }
    for (Role role : roles)
      for (auto [own, model] :
           zip(shared[role].emplace_back(*subjects[role]).signature.parameters,
               merged->signature.parameters))
        own.shape = model.shape;
  }
  for (Role role : roles)
    study.pipelines[role]->subjects.chosen = std::move(shared[role]);
}

Expected<std::vector<SubjectTable>> huntWithTables(Study &study) {
  std::vector<SubjectTable> tables;
  const std::vector<Subject> &subjects =
      study.pipelines[Merged]->subjects.chosen;
  auto symbolOf = [](const Subject &subject) { return subject.symbol.name; };
  // Building may refuse a subject in one version only.
  for (bool isSettled = false; !isSettled && !subjects.empty();) {
    study.showProgress("building the harnesses of single calls");
    for (const std::unique_ptr<Pipeline> &pipeline : study.pipelines)
      COVPATH_TRY(pipeline->build());
    isSettled =
        all_of(study.pipelines, [&](const std::unique_ptr<Pipeline> &pipeline) {
          return std::ranges::equal(pipeline->subjects.chosen, subjects, {},
                                    symbolOf, symbolOf);
        });
    if (!isSettled)
      keepSharedSubjects(study, [](StringRef) { return true; });
  }
  if (subjects.empty())
    return tables;
  ByRole<std::optional<Harness>> harnesses;
  ByRole<Coverage> coverages;
  for (Role role : roles) {
    const Pipeline &pipeline = *study.pipelines[role];
    harnesses[role].emplace(COVPATH_TRY(
        Harness::start(pipeline.programs, pipeline.subjects.chosen)));
    coverages[role] = criteria::measure(pipeline.data, pipeline.project, {},
                                        study.coverage.criterion);
  }
  for (auto [index, subject] : enumerate(subjects)) {
    study.showProgress("comparing " + subject.signature.name);
    TableHunt hunt(study, harnesses, index);
    // Half of the time is for the sequences.
    std::vector<TestCase> rows = COVPATH_TRY(hunt.run(
        coverages, study.seconds / 2 / static_cast<double>(subjects.size())));
    if (hunt.hasCompared)
      study.result.examined.insert(subject.signature.name);
    study.result.notExamined.emplace(subject.signature.name,
                                     "no call of it ran to its end");
    if (!rows.empty())
      tables.push_back(
          {&subject,
           {subject.symbol.name, subject.signature, std::move(rows)}});
  }
  return tables;
}

} // namespace covpath::testgen::merges
