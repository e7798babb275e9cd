// Looks for arguments with which a function satisfies a query.

#include "testgen/Tables.h"
#include "testgen/data/Json.h"
#include "testgen/data/Literals.h"
#include "testgen/queries/BaseFinder.h"
#include "testgen/select/Shrink.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/DemandedBits.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;
using covpath::scenario::Arcs;
using covpath::scenario::Witness;

namespace covpath::testgen::queries {
namespace {

constexpr size_t maxStarts = 400, argumentShrinkTries = 300;
constexpr unsigned maxEnumeratedBits = 17;

/// For each argument, the bits that can make a difference. The function must be
/// in SSA form.
std::vector<uint64_t> usedBitsOf(Function &function) {
  AssumptionCache assumptions(function);
  DominatorTree dominators(function);
  DemandedBits demanded(function, assumptions, dominators);
  std::vector<uint64_t> masks;
  for (llvm::Argument &argument : function.args()) {
    uint64_t &mask = masks.emplace_back();
    auto whole = maskTrailingOnes<uint64_t>(
        argument.getType()->isIntegerTy()
            ? std::min(argument.getType()->getIntegerBitWidth(), 64U)
            : 64);
    for (Use &use : argument.uses())
      mask |= use.getUser()->getType()->isIntegerTy()
                  ? demanded.getDemandedBits(&use).getLimitedValue()
                  : whole;
  }
  return masks;
}

/// Counts up within the masks. Returns false when it comes round to zeros.
bool countUp(DataValue &input, ArrayRef<uint64_t> masks) {
  for (auto [value, mask] : zip(input.parts, masks)) {
    value.bits = (value.bits - mask) & mask;
    if (value.bits != 0)
      return true;
  }
  return false;
}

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
    std::optional<Witness> first = witnessOf(test, signature());
    if (!first)
      return first;
    // A solver's numbers are hard to read.
    Coverage goals = goalsFor(Arcs());
    Tracker tracker = trackerFor(goals);
    input = shrink(
        signature(), input, argumentShrinkTries, [&](const DataValue &simpler) {
          TestCase other = test.with(simpler);
          harness->run(other, {});
          return other.hasAnswered() &&
                 any_of(tracker.witnessesIn(harness->runner.visits()),
                        [&](const Witness &witness) {
                          return std::ranges::includes(witness.arcs,
                                                       first->arcs);
                        });
        });
    return witnessOf(test.with(input), signature()).value_or(*first);
  }

  std::optional<std::vector<Witness>> tryAll(const Task &task) override {
    Clock::time_point deadline = after(task.seconds);
    Coverage goals = goalsFor(task.viable);
    Tracker tracker = trackerFor(goals);
    BitVector covered(goals.requirements.size());
    std::vector<Witness> witnesses;
    harness->signatures.front() = signature();
    DataValue input{.parts = std::vector<DataValue>(usedBits.size())};
    for (bool isFirst = true;
         std::exchange(isFirst, false) || countUp(input, usedBits);) {
      TestCase test = TestCase::ofCall(0, input);
      harness->run(test, {});
      if (!test.hasAnswered() ||
          harness->runner.visits().size() >= format::harness::maxVisits ||
          Clock::now() > deadline || task.isCancelled())
        return std::nullopt;
      BitVector own = tracker.coveredBy(harness->runner.visits());
      if (!own.test(covered) &&
          (own.any() || !witnesses.empty() ||
           tracker.witnessesIn(harness->runner.visits()).empty()))
        continue;
      covered |= own;
      std::optional<Witness> witness = witnessOf(test, signature());
      if (!witness)
        return std::nullopt;
      witnesses.push_back(std::move(*witness));
    }
    return witnesses;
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
    usedBits =
        usedBitsOf(*pipeline->programs.main.code.targets.front().function);
    unsigned bits = 0;
    for (uint64_t mask : usedBits)
      bits += std::popcount(mask);
    hasFewInputs = takesArguments &&
                   usedBits.size() == signature().parameters.size() &&
                   bits <= maxEnumeratedBits && dependsOnlyOnArguments();
    return Error::success();
  }

  bool dependsOnlyOnArguments() const {
    const Subject &subject = pipeline->subjects.chosen.front();
    return setting.project.functions[subject.function].copies.size() == 1 &&
           subject.externals.empty() &&
           all_of(pipeline->programs.main.code.globals,
                  std::mem_fn(&GlobalVariable::isConstant));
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
    witnesses.front().input = jsonOf(fitted, test.input(), /*isExact=*/true);
    witnesses.front().lines = {callText(fitted, test.input())};
    DataValue input = test.input();
    tidyArguments(signature(), input);
    std::erase_if(
        found, [&](const TestCase &other) { return other.input() == input; });
    found.push_back(test.with(input));
    return witnesses.front();
  }

  std::optional<Harness> harness;
  std::vector<uint64_t> usedBits;
  std::vector<TestCase>
      found; ///< For this query and earlier ones; the latest last.
};

} // namespace

std::unique_ptr<BaseFinder> makeTableFinder(BaseFinder::Setting setting) {
  return std::make_unique<TableFinder>(std::move(setting));
}

} // namespace covpath::testgen::queries
