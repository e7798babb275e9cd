// Looks for arguments with which a function satisfies a query.

#include "testgen/Tables.h"
#include "testgen/data/Json.h"
#include "testgen/data/Literals.h"
#include "testgen/queries/BaseFinder.h"

using namespace llvm;
using covpath::scenario::Arcs;
using covpath::scenario::Witness;

namespace covpath::testgen::queries {
namespace {

constexpr size_t maxStarts = 400;

class TableFinder : public BaseFinder {
public:
  using BaseFinder::BaseFinder;

  Expected<std::vector<Witness>> search(const Task &task,
                                        const Arcs &wanted) override {
    aim(task, /*isWriting=*/false);
    Coverage goals = goalsFor(wanted);
    Tracker tracker = trackerFor(goals);
    SubjectResult result{.tests = starts(),
                         .before = BitVector(goals.requirements.size())};
    // The search narrows the shapes to its tests, which must not bind a later
    // one.
    Subject subject = pipeline->subjects.chosen.front();
    runSearches(
        setting.project, pipeline->programs, subject, tracker,
        pipeline->tableEffort, nullptr, [](size_t) { return true; }, result);
    if (!result.crash.empty())
      setting.notes.push_back("warning: the search has failed: " +
                              result.crash);
    std::vector<Witness> witnesses;
    for (const TestCase &test : result.tests)
      if (std::optional<Witness> witness = witnessOf(test, subject.signature))
        witnesses.push_back(std::move(*witness));
    return witnesses;
  }

  std::optional<Witness> tryArguments(ArrayRef<uint64_t> arguments) override {
    if (!takesArguments || arguments.size() != signature().parameters.size())
      return std::nullopt;
    DataValue input;
    for (uint64_t bits : arguments)
      input.parts.push_back({bits});
    tidyArguments(signature(), input);
    TestCase test = TestCase::ofCall(0, input);
    test.origin = "solver";
    return witnessOf(test, signature());
  }

  Expected<Tests> writeTests(const Task &task, const Wishes &wishes) override {
    aim(task, /*isWriting=*/true);
    std::vector<Witness> witnesses;
    for (const TestCase &test : std::vector(found))
      if (std::optional<Witness> witness = witnessOf(test, signature()))
        witnesses.push_back(std::move(*witness));
    Coverage goals = COVPATH_TRY(goalsFor(wishes, witnesses));
    Subjects subjects = pipeline->subjects;
    Generation generation{
        setting.project, goals, pipeline->subjects, {{.tests = starts()}}};
    Recipe recipe = firstRecipe(pipeline->style());
    Error error = generateTables(
        *pipeline, nullptr,
        {.showProgress = [](StringRef) {}, .isInterrupted = task.isCancelled},
        generation, recipe);
    // That has fitted or refused the subject.
    std::swap(subjects, pipeline->subjects);
    COVPATH_TRY(std::move(error));
    if (subjects.chosen.empty())
      return failure("{}", subjects.refusals.back().reason);
    Tests tests{generation.text, generation.testCount()};
    for (const TestCase &test : generation.results.front().tests)
      if (std::optional<Witness> witness =
              witnessOf(test, subjects.chosen.front().signature))
        tests.arcs.merge(witness->arcs);
    return tests;
  }

private:
  Error build() override {
    harness.reset();
    focus.skipsNestedCalls = true;
    if (pipeline->style().isCxx)
      COVPATH_TRY(refuseUnfitForCxx(*pipeline, pipeline->subjects));
    COVPATH_TRY(pipeline->build());
    if (pipeline->subjects.chosen.empty())
      return failure("{}", pipeline->subjects.refusals.back().reason);
    harness.emplace(COVPATH_TRY(
        Harness::start(pipeline->programs, pipeline->subjects.chosen)));
    takesArguments =
        all_of(signature().parameters, [](const Parameter &parameter) {
          return parameter.type.isScalar();
        });
    return Error::success();
  }

  const Signature &signature() const {
    return pipeline->subjects.chosen.front().signature;
  }

  Tracker trackerFor(const Coverage &goals) const {
    return {setting.data,
            setting.project,
            goals,
            pipeline->subjects.chosen.front(),
            0,
            &focus};
  }

  void aim(const Task &task, bool isWriting) {
    focus.viable = task.viable;
    focus.wantsBoundaries = isWriting;
    pipeline->tableEffort.seconds = task.seconds;
  }

  std::vector<TestCase> starts() const {
    return ArrayRef(found).take_back(maxStarts);
  }

  std::optional<Witness> witnessOf(TestCase test, const Signature &fitted) {
    harness->signatures.front() = fitted;
    harness->confirm(test, format::harness::maxVisits);
    Coverage goals = goalsFor(Arcs());
    std::vector<Witness> witnesses =
        trackerFor(goals).witnessesIn(harness->runner.visits());
    if (!test.hasAnswered() || witnesses.empty())
      return std::nullopt;
    witnesses.front().input = jsonOf(fitted, test.input());
    witnesses.front().lines = {callText(fitted, test.input())};
    DataValue input = test.input();
    tidyArguments(signature(), input);
    std::erase_if(
        found, [&](const TestCase &other) { return other.input() == input; });
    found.push_back(test.with(input));
    return witnesses.front();
  }

  std::optional<Harness> harness;
  std::vector<TestCase>
      found; ///< For this query and earlier ones; the latest last.
};

} // namespace

std::unique_ptr<BaseFinder> makeTableFinder(BaseFinder::Setting setting) {
  return std::make_unique<TableFinder>(std::move(setting));
}

} // namespace covpath::testgen::queries
