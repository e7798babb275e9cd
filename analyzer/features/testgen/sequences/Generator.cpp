// Writes tests that are sequences of a library's public calls.

#include "testgen/sequences/Generator.h"

#include "graph/Names.h"
#include "support/DebugLog.h"
#include "support/Text.h"
#include "testgen/sequences/emit/Assembly.h"
#include "testgen/sequences/search/Vocabulary.h"
#include "testgen/sequences/select/Selection.h"

using namespace llvm;

namespace covpath::testgen::sequences {
namespace {

/// The shares of the time between building the harness and building the file.
struct Shares {
  double search, select, hunt;
};
constexpr Shares plainShares{0.80, 0.16, 0}, mutantShares{0.33, 0.12, 0.38};
/// Without `--total-budget`.
constexpr double maxDefaultSeconds = 60;
/// Each stage gets so much even if the time is up, or the user has stopped it.
constexpr double leastSeconds = 3;
/// Building the file takes about as long as building the harness, but on one
/// core.
constexpr double fileBuildFactor = 2;
/// Of the total budget, for proving what stays open.
constexpr double proofShare = 0.04;

class SequenceGenerator {
public:
  explicit SequenceGenerator(const Task &task)
      : task(task), pipeline(task.pipeline), effort(pipeline.options.effort),
        log("sequences", "log") {}

  Expected<Result> run() {
    COVPATH_TRY(build());
    Goals goals(pipeline, task.coverage, library, wantedGoals());
    Selection selection(library, goals, task.mutants.size(), effort.parallel);
    const Shares &shares = library.mutants.empty() ? plainShares : mutantShares;
    COVPATH_TRY(pipeline.options.adviser
                    ? exploreWithModel(shares.search, goals)
                    : explore(shares.search, {}));
    stage("choosing and shrinking the tests");
    Harness harness = COVPATH_TRY(Harness::start(library, true));
    observers = Observers(harness, corpus);
    // Longer paths than pairs need more than the features can tell.
    std::vector<Feature::Kind> kinds{Feature::Path, Feature::Call};
    if (task.coverage.criterion.name != "edge-pair")
      kinds.push_back(Feature::Repeated);
    COVPATH_TRY(
        selection.add(corpus.specimens(kinds), observers, take(shares.select)));
    if (BitVector living = selection.livingMutants();
        living.any() && !task.isInterrupted()) {
      COVPATH_TRY(explore(shares.hunt, living));
      stage("choosing the tests that kill mutants");
      kinds.push_back(Feature::Kill);
      COVPATH_TRY(selection.add(corpus.specimens(kinds), observers,
                                take(shares.select)));
    }
    stage("confirming the findings");
    result.faults =
        COVPATH_TRY(selection.confirmFaults(corpus, take(shareLeft / 2)));
    result.tests = describe(library.interface, pipeline.project, task.coverage,
                            task.mutants, selection.fewestTests());
    COVPATH_TRY(writeFile());
    count();
    result.interface = std::move(library.interface);
    return std::move(result);
  }

private:
  void stage(StringRef what) {
    log.line("{:.1f} s: {}", -secondsUntil(start), what);
    task.showProgress(what);
  }

  Error build() {
    stage("building the library with its harness");
    COVPATH_TRY(prepareLibrary(pipeline, task.headers, task.mutants, library,
                               vocabulary));
    double buildSeconds = -secondsUntil(start);
    end = effort.deadline
              ? after((secondsUntil(*effort.deadline) -
                       fileBuildFactor * buildSeconds - 1) *
                      (1 - proofShare))
              : after(std::min(maxDefaultSeconds,
                               effort.seconds *
                                   static_cast<double>(
                                       pipeline.project.functions.size())));
    return Error::success();
  }

  /// The deadline of the next stage. What it leaves goes to the later ones.
  Clock::time_point take(double share) {
    double seconds = secondsUntil(end) * share / shareLeft;
    shareLeft -= share;
    return after(task.isInterrupted() ? leastSeconds
                                      : std::max(seconds, leastSeconds));
  }

  Goals::Wanted wantedGoals() {
    const Coverage &coverage = task.coverage;
    Goals::Wanted wanted;
    for (auto [index, requirement] : enumerate(coverage.requirements))
      wanted.requirements.push_back(
          !task.covered[index] &&
          is_contained({Status::Open, Status::Covered}, requirement.status));
    std::set<std::string> tested;
    for (FunctionId id : pipeline.project.functions.ids())
      if (const FunctionCoverage &own = coverage.functions[id];
          task.covered.find_first_in(own.firstRequirement,
                                     own.firstRequirement +
                                         own.requirementCount) >= 0)
        for (graph::CopyId copy : pipeline.project.functions[id].copies)
          tested.insert(
              pipeline.data.maps[copy.map].module.functions[copy.index].symbol);
    const Request &request = pipeline.options.request;
    auto isNamed = [&request](const std::string &symbol) {
      std::vector<std::string> names = graph::Name(symbol).spellings();
      return Filter(request.patterns).matches(names) &&
             Filter(request.narrowing).admits(names);
    };
    for (const PublicFunction &function : library.interface.functions) {
      result.named.push_back(
          isNamed(function.symbols.empty()
                      ? StringRef(function.name).split('(').first.str()
                      : function.symbols.front()));
      result.called.push_back(
          any_of(function.symbols, [&](const std::string &symbol) {
            return tested.contains(symbol);
          }));
    }
    wanted.functions = BitVector(result.named).reset(result.called);
    // Nothing says which of those branches the user's suite takes.
    wanted.hasBranches = [isNamed, hasSuite = coverage.totals.covered !=
                                              0](const std::string &symbol) {
      return !hasSuite && isNamed(symbol);
    };
    return wanted;
  }

  Error explore(double share, const BitVector &living,
                ArrayRef<Sequence> proposals = {}) {
    stage("searching");
    auto onRound = [&](const Corpus &grown, uint64_t runs) {
      task.showProgress(
          living.none()
              ? fmt::format("searching: {} after {}",
                            counted(grown.count(Feature::Path), "path"),
                            counted(runs, "run"))
              : fmt::format("hunting mutants: {} of {}",
                            grown.count(Feature::Kill), living.count()));
      return !task.isInterrupted();
    };
    bool hasSettled = COVPATH_TRY(
        search({library, vocabulary, format::mix(effort.seed, living.count()),
                effort.parallel, take(share), effort.totalSeconds, living,
                &observers, onRound, proposals},
               corpus));
    result.wasGaining |= !hasSettled;
    return Error::success();
  }

  /// The search has its turn first, so that the summary can say what each adds.
  Error exploreWithModel(double share, Goals &goals) {
    Advice advice(*pipeline.options.adviser, pipeline.project, task.coverage,
                  library, vocabulary);
    Runner runner = COVPATH_TRY(Runner::start(library, library.main));
    BitVector bySearch(task.covered.size()), byModel = bySearch,
                                             byBoth = bySearch;
    auto cover = [&](const Sequence &calls, BitVector &covered) {
      if (runner.run(calls, {.isTracing = true}).kind == Outcome::Clean)
        for (uint32_t goal : goals.metBy(runner, calls))
          if (Goal::kindOf(goal) == Goal::Cover)
            covered.set(Goal::which(goal));
    };
    std::vector<Sequence> proposals;
    auto ask = [&](const BitVector *covered) -> Error {
      stage("asking the model");
      double left = secondsUntil(end);
      for (const Sequence &calls :
           COVPATH_TRY(advice.ask(covered, corpus, runner, pipeline.notes)))
        cover(proposals.emplace_back(calls), byModel);
      end = effort.deadline ? end : after(left);
      return Error::success();
    };
    COVPATH_TRY(ask(nullptr));
    COVPATH_TRY(explore(0.7 * share, {}));
    for (const Specimen *specimen : corpus.specimens(Feature::Path))
      cover(specimen->calls, bySearch);
    BitVector soFar = (BitVector(task.covered) |= bySearch) |= byModel;
    COVPATH_TRY(task.isInterrupted() ? Error::success() : ask(&soFar));
    COVPATH_TRY(explore(0.3 * share, {}, proposals));
    for (const Specimen *specimen : corpus.specimens(Feature::Path))
      cover(specimen->calls, byBoth);
    result.tally = {bySearch.count(), byModel.count(), byBoth.count(),
                    advice.tally.inputs, advice.tally.illegal};
    result.modelCalls = advice.calls;
    return Error::success();
  }

  Error writeFile() {
    if (result.tests.empty())
      return Error::success();
    stage("building and running the tests");
    result.text =
        COVPATH_TRY(writeSequences(pipeline, task.headers, library, task.tables,
                                   task.recipe, result.tests));
    stage("done");
    return Error::success();
  }

  void count() {
    std::set<uint32_t> kills;
    for (const Test &test : result.scenarios()) {
      for (const Call &call : test.calls)
        if (const Operation &operation =
                library.interface.operations[call.id()];
            operation.role == Operation::Public)
          result.called.set(operation.function);
      copy_if(test.goals, std::inserter(kills, kills.end()),
              [](uint32_t goal) { return Goal::kindOf(goal) == Goal::Kill; });
    }
    result.mutants = library.mutants.size();
    result.killed = kills.size();
  }

  const Task &task;
  Pipeline &pipeline;
  const Effort &effort;
  DebugLog log;
  const Clock::time_point start = Clock::now();
  Clock::time_point end;
  double shareLeft = 1;
  Library library;
  Vocabulary vocabulary;
  Corpus corpus;
  Observers observers;
  Result result;
};

} // namespace

std::vector<Test> Result::scenarios() const {
  std::vector<Test> all;
  for (const NamedTest &test : tests)
    append_range(all, test.scenarios);
  return all;
}

Error prepareLibrary(Pipeline &pipeline, const PublicHeaders &headers,
                     ArrayRef<mutants::Mutant> mutants, Library &library,
                     Vocabulary &vocabulary) {
  library.interface = COVPATH_TRY(readInterface(headers));
  library.settings = {pipeline.scratch.path(""), pipeline.options.callSeconds,
                      pipeline.toolchain.confinement,
                      /*mayWriteWhereItStarts=*/false};
  auto inspect = [&](const Module &module) {
    readConstants(module, library.interface, vocabulary);
  };
  COVPATH_TRY(buildLibrary(pipeline,
                           {pipeline.subjects, headers.flags, mutants,
                            pipeline.options.effort.parallel, inspect},
                           library, pipeline.notes));
  const Interface &interface = library.interface;
  if (none_of(interface.operations, [](const Operation &operation) {
        return operation.isAvailable && operation.role == Operation::Public;
      }))
    return interface.functions.empty()
               ? failure("the headers declare no function")
               : failure("no function of the headers can be called. For {}, {}",
                         interface.functions.front().name,
                         interface.functions.front().refusal);
  vocabulary.examples = examplesIn(pipeline, pipeline.subjects);
  return Error::success();
}

Expected<std::string>
writeSequences(Pipeline &pipeline, const PublicHeaders &headers,
               const Library &library, ArrayRef<SubjectTable> tables,
               const Recipe &recipe, std::vector<NamedTest> &tests) {
  Packager packager(pipeline, pipeline.subjects,
                    Destination(pipeline.options.path, recipe.style.isCxx));
  Needs needs = headers.needs;
  needs.linked = library.linked;
  return assemble(
      {pipeline, library, packager, tables, recipe, needs, headers.flags},
      tests, pipeline.notes);
}

Expected<Result> generateSequences(const Task &task) {
  return SequenceGenerator(task).run();
}

} // namespace covpath::testgen::sequences
