// Writes tables of tests, by taking the subjects through all the stages.

#include "testgen/Tables.h"

#include "support/Text.h"
#include "testgen/Summary.h"
#include "testgen/data/Json.h"
#include "testgen/data/Literals.h"
#include "testgen/emit/RowCompiler.h"
#include "testgen/select/Oracle.h"

using namespace llvm;

namespace covpath::testgen {
namespace {

/// Leaves out each recorded test that covers just what a run of the old file
/// would: all of `byTable`, and nothing beyond `byFile`.
BitVector coveredByOthers(const Tracker &tracker, const BitVector &byTable,
                          const BitVector &byFile) {
  std::map<TestId, BitVector> byTest;
  for (auto [index, requirement] : enumerate(tracker.requirements))
    for (TestId test : requirement.tests)
      byTest.try_emplace(test, tracker.requirements.size())
          .first->second.set(index);
  BitVector covered(tracker.requirements.size());
  for (const BitVector &own : make_second_range(byTest))
    if (BitVector(own).reset(byFile).any() ||
        BitVector(byTable).reset(own).any())
      covered |= own;
  return covered;
}

/// Takes out of a result what has failed in the file itself.
void withdraw(SubjectResult &result, const Subject &subject,
              const Validated &validated) {
  std::vector<TestCase> &tests = result.tests;
  if (auto refusal = validated.refusals.find(subject.symbol.name);
      refusal != validated.refusals.end()) {
    result.refusal = refusal->second;
    tests.clear();
  }
  auto wrong = validated.wrongRows.find(subject.symbol.name);
  if (wrong == validated.wrongRows.end())
    return;
  if (wrong->second.begin()->first >= tests.size()) {
    result.refusal = "its tests report a wrong answer in no row of theirs";
    tests.clear();
  }
  for (const auto &[row, what] : wrong->second)
    if (row < tests.size())
      tests[row].observed() = {Observation::Unusable,
                               "built by the file's command, " + what};
}

class Generator {
public:
  Generator(Pipeline &pipeline, Generation &generation, Harness harness)
      : pipeline(pipeline), subjects(pipeline.subjects.chosen),
        harness(std::move(harness)), validator(pipeline.makeValidator()),
        generation(generation) {
    generation.results.resize(subjects.size());
    for (auto [index, subject] : enumerate(subjects))
      trackers.emplace_back(pipeline.data, pipeline.project,
                            generation.coverage, subject, index,
                            pipeline.focus);
  }

  Error run(const Editor *replaced, const Callbacks &callbacks) {
    function_ref<void(StringRef)> showProgress = callbacks.showProgress;
    std::vector<SubjectResult> &results = generation.results;
    findCovered(generation.coverage.totals.covered == 0 ? nullptr : replaced);
    std::vector<json::Array> firstReplies;
    for (size_t index = 0; index < subjects.size() && adviser; ++index) {
      showProgress("asking the model about " + subjects[index].signature.name);
      firstReplies.push_back(
          COVPATH_TRY(ask(index, pipeline.notes, nullptr, {})));
    }
    auto consult = [&](size_t index, Notes &notes, const BitVector *covered,
                       ArrayRef<TestCase> tests) {
      Expected<json::Array> replies =
          covered ? ask(index, notes, covered, tests) : firstReplies[index];
      if (!replies)
        notes.push_back("warning: " + toString(replies.takeError()));
      return replies ? *replies : json::Array();
    };
    runSearches(
        pipeline.project, pipeline.programs, subjects, trackers,
        pipeline.tableEffort, adviser ? ConsultFor(consult) : nullptr,
        [&](size_t done) {
          showProgress(fmt::format("searching: {} of {}", done,
                                   counted(subjects.size(), "function")));
          return !callbacks.isInterrupted();
        },
        results);
    for (const SubjectResult &result : results) {
      if (generation.tally)
        *generation.tally += result.tally;
      for (const std::string &note : result.notes)
        if (!is_contained(pipeline.notes, note))
          pipeline.notes.push_back(note);
    }
    for (auto [signature, subject] : zip(harness.signatures, subjects))
      signature = subject.signature;
    // Taking a test out can change the answers of those after it.
    for (bool passes = false; !passes;) {
      showProgress("building and running the tests");
      findAnswers();
      passes = COVPATH_TRY(writeFile());
    }
    pipeline.noteIfSourcesDiffer(harness);
    if (validator.lacksFramework)
      pipeline.notes.emplace_back(
          "warning: GoogleTest is not installed, so the rows were built and "
          "run without it, and the file itself was not");
    auto next = results.begin();
    pipeline.subjects.refuse(pipeline.project,
                             [&](const Subject &) { return next++->refusal; });
    std::erase_if(results, [](const SubjectResult &result) {
      return !result.refusal.empty();
    });
    return Error::success();
  }

  const Recipe &recipe() const { return validator.finalRecipe(); }

private:
  /// `covered` is what the search has added; or null, before it.
  Expected<json::Array> ask(size_t index, Notes &notes,
                            const BitVector *covered,
                            ArrayRef<TestCase> tests) {
    const Subject &subject = subjects[index];
    const Coverage &coverage = generation.coverage;
    BitVector all(coverage.requirements.size());
    for (size_t own = 0; own < trackers[index].requirements.size(); ++own)
      all[coverage.functions[subject.function].firstRequirement + own] =
          generation.results[index].before[own] || (covered && (*covered)[own]);
    std::vector<RequirementId> open = openIn(coverage, subject.function, all);
    if (open.empty() || subject.signature.parameters.empty())
      return json::Array();
    Question question{
        fmt::format(
            "an object with the arguments of `{}`, keyed by parameter name",
            subject.signature.name),
        schemaOf(subject.signature),
        {subject.function}};
    for (const TestCase &test : tests.take_front(Question::maxKnown))
      question.known.push_back(jsonOf(subject.signature, test.input()));
    if (covered)
      question.open = open;
    return adviser->ask(pipeline.project, coverage, question, notes);
  }

  /// The tables of the old file that can be read. `byFile` gets all of the
  /// others' requirements, since those may cover anything.
  std::vector<StoredTable> readOldTables(const Editor &file,
                                         MutableArrayRef<BitVector> byFile) {
    std::vector<SubjectTable> listed = pipeline.tablesIn(file);
    std::vector<StoredTable> tables;
    auto giveUp = [&](const Subject *subject, const std::string &cause) {
      logFailure("an old table cannot be read: " + cause);
      byFile[subject - subjects.data()].set();
    };
    for (const auto &[subject, empty] : listed) {
      if (Expected<StoredTable> table = file.read(
              empty.symbol, subject - subjects.data(), subject->signature))
        tables.push_back(std::move(*table));
      else
        giveUp(subject, toString(table.takeError()));
    }
    if (tables.empty())
      return tables;
    auto compile = [&](const std::string &withCommand) -> Error {
      Notes ignored;
      return compileRows(
          file, tables, validator.destination(),
          COVPATH_TRY(validator.commandFor(withCommand, listed, ignored)),
          pipeline.toolchain);
    };
    // The file's own command is the second choice, as it may be out of date.
    if (Error error = errorToBool(compile(""))
                          ? compile(file.text.contents().str())
                          : Error::success()) {
      std::string cause = toString(std::move(error));
      for (const StoredTable &table : std::exchange(tables, {}))
        giveUp(&subjects[table.function], cause);
    }
    return tables;
  }

  /// Sets what each subject has covered before.
  void findCovered(const Editor *replaced) {
    std::vector<BitVector> byTable;
    byTable.reserve(trackers.size());
    for (const Tracker &tracker : trackers)
      byTable.emplace_back(tracker.requirements.size());
    std::vector<BitVector> byFile = byTable;
    for (StoredTable &table : replaced ? readOldTables(*replaced, byFile)
                                       : std::vector<StoredTable>()) {
      harness.signatures[table.function] = table.signature;
      for (StoredRow &row : table.rows) {
        harness.run(row.test, {.maxSteps = UINT64_MAX});
        byTable[table.function] |=
            trackers[table.function].coveredBy(harness.runner.visits());
        for (auto [tracker, covered] : zip(trackers, byFile))
          covered |= tracker.coveredBy(harness.runner.visits());
      }
    }
    size_t reopened = 0;
    for (auto [tracker, result, table, file] :
         zip(trackers, generation.results, byTable, byFile)) {
      result.before = coveredByOthers(tracker, table, file);
      reopened +=
          generation.coverage.functions[subjects[tracker.entry].function]
              .totals.covered -
          result.before.count();
    }
    if (reopened != 0)
      pipeline.notes.push_back(fmt::format(
          "the file that is being replaced seems to be all that covers {}, "
          "so those count as open",
          counted(reopened, "requirement")));
  }

  /// Turns the tests that have not answered into findings.
  void dropUnanswered() {
    for (auto [subject, result] : zip(subjects, generation.results)) {
      for (const TestCase &test : result.tests)
        if (!test.hasAnswered())
          result.findings.push_back(findingOf(subject.signature, test));
      std::erase_if(result.tests, std::not_fn(&TestCase::hasAnswered));
    }
  }

  void findAnswers() {
    std::vector<TestCase *> tests;
    for (SubjectResult &result : generation.results)
      append_range(tests, make_pointer_range(result.tests));
    for (auto [result, covered] :
         zip(generation.results, recordAnswers(harness, trackers, tests)))
      result.after = covered |= result.before;
    dropUnanswered();
  }

  /// Returns whether the file passes. If not, it withdraws what has failed.
  Expected<bool> writeFile() {
    std::vector<SubjectTable> tables;
    for (auto [index, subject, result] :
         enumerate(subjects, generation.results))
      if (!result.tests.empty())
        tables.push_back({&subject, tableOf(generation, index)});
    Validated validated = COVPATH_TRY(validator.validate(tables));
    for (auto [subject, result] : zip(subjects, generation.results))
      withdraw(result, subject, validated);
    dropUnanswered();
    generation.text = validated.text;
    return validated.refusals.empty() && validated.wrongRows.empty();
  }

  Pipeline &pipeline;
  Adviser *adviser = pipeline.options.adviser;
  std::vector<Subject> &subjects;
  Harness harness;
  Validator validator;
  std::vector<Tracker> trackers;
  Generation &generation;
};

} // namespace

Error generateTables(Pipeline &pipeline, const Editor *replaced,
                     const Callbacks &callbacks, Generation &generation,
                     Recipe &recipe) {
  Harness harness =
      COVPATH_TRY(Harness::start(pipeline.programs, pipeline.subjects.chosen));
  Generator generator(pipeline, generation, std::move(harness));
  COVPATH_TRY(generator.run(replaced, callbacks));
  recipe = generator.recipe();
  return Error::success();
}

} // namespace covpath::testgen
