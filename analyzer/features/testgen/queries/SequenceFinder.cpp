// Looks for sequences of public calls in which a function satisfies a query.

#include "support/Text.h"
#include "testgen/queries/BaseFinder.h"
#include "testgen/sequences/Generator.h"
#include "testgen/sequences/select/Selection.h"
#include "testgen/sequences/select/Shrink.h"

using namespace llvm;
using namespace covpath::testgen::sequences;
using covpath::scenario::Arcs;
using covpath::scenario::Witness;

namespace covpath::testgen::queries {
namespace {

constexpr size_t witnessShrinkTries = 120;
constexpr double exploringSeconds = 1, maxExploringSeconds = 60,
                 leastChoosingSeconds = 5;

class SequenceFinder : public BaseFinder {
public:
  explicit SequenceFinder(Setting setting) : BaseFinder(std::move(setting)) {
    isIndirect = true;
  }

  Error prepare(const scenario::Query &query) override {
    // The classes of the last query mean nothing for this one.
    Corpus plain;
    for (const Specimen *specimen :
         corpus.specimens({Feature::Path, Feature::Repeated, Feature::Call})) {
      Specimen own = *specimen;
      std::erase_if(own.features, [](uint32_t feature) {
        return Feature::kindOf(feature) == Feature::Class;
      });
      plain.add(std::move(own));
    }
    if (corpus.count(Feature::Class) != 0)
      corpus = std::move(plain);
    return BaseFinder::prepare(query);
  }

  Expected<bool> explore(function_ref<bool()> isCancelled) override {
    if (explored >= maxExploringSeconds)
      return false;
    if (Error error = ensureBuilt(/*isStale=*/false)) {
      explored = maxExploringSeconds;
      return error;
    }
    Clock::time_point start = Clock::now();
    COVPATH_TRY(run(exploringSeconds, std::exchange(unseen, {}), nullptr,
                    [&] { return !isCancelled(); }));
    explored -= secondsUntil(start);
    return true;
  }

  Expected<std::vector<Witness>> search(const Task &task,
                                        const Arcs &wanted) override {
    focus.viable = task.viable;
    Coverage goals = goalsFor(wanted);
    Trackers trackers(setting.data, setting.project, goals, library.main.hooks,
                      &focus);
    if (trackers.byFunction.empty())
      return failure("no function of the headers leads to it");
    auto classify = [&](const Sequence &, const Outcome &outcome,
                        ArrayRef<wire::Visit> visits) {
      std::vector<uint32_t> classes;
      if (!outcome.hasFinished())
        return classes;
      for (uint32_t function : make_first_range(trackers.byFunction))
        append_range(classes, focus.featuresOf(visits, function));
      return classes;
    };
    std::vector<Sequence> proposals = std::exchange(unseen, {});
    if (corpus.count(Feature::Class) == 0)
      for (const Specimen *specimen :
           corpus.specimens({Feature::Path, Feature::Repeated}))
        proposals.push_back(specimen->calls);
    std::vector<Witness> witnesses;
    Arcs open = wanted;
    auto goesOn = [&] {
      collect(trackers, open, witnesses);
      return (!open.empty() || witnesses.empty()) && !task.isCancelled();
    };
    COVPATH_TRY(run(task.seconds, proposals, classify, goesOn));
    hasMissed = corpus.count(Feature::Class) == 0;
    return witnesses;
  }

  Expected<Tests> writeTests(const Task &task, const Wishes &wishes) override {
    Coverage edges = goalsFor(task.viable);
    Trackers trackers(setting.data, setting.project, edges, library.main.hooks,
                      &focus);
    std::vector<const Specimen *> candidates = corpus.specimens(Feature::Class);
    std::vector<Witness> witnesses;
    for (const Specimen *specimen : candidates)
      append_range(witnesses, witnessesOf(trackers, specimen->calls));
    Coverage coverage = COVPATH_TRY(goalsFor(wishes, witnesses));
    sequences::Goals::Wanted wanted{
        {},
        BitVector(library.interface.functions.size()),
        [](const std::string &) { return false; }};
    for (const Requirement &requirement : coverage.requirements)
      wanted.requirements.push_back(requirement.status == Status::Open);
    sequences::Goals goals(*pipeline, coverage, library, wanted);
    Selection selection(library, goals, 0, setting.options.effort.parallel);
    sequences::Harness checked =
        COVPATH_TRY(sequences::Harness::start(library, /*needsChecked=*/true));
    COVPATH_TRY(
        selection.add(candidates, Observers(checked, corpus),
                      after(std::max(task.seconds, leastChoosingSeconds))));
    std::vector<NamedTest> named =
        describe(library.interface, setting.project, coverage, {},
                 selection.fewestTests());
    if (named.empty())
      return Tests();
    for (NamedTest &test : named)
      for (Scenario &one : test.scenarios)
        append_range(one.comment, causesOf(witnessesOf(trackers, one.body())));
    Tests tests{
        COVPATH_TRY(writeSequences(*pipeline, headers, library, {},
                                   firstRecipe(pipeline->style()), named)),
        named.size()};
    for (const NamedTest &test : named)
      for (const Scenario &one : test.scenarios)
        for (Witness &witness : witnessesOf(trackers, one.body()))
          tests.arcs.merge(witness.arcs);
    return tests;
  }

private:
  Error build() override {
    // New probes change no operation, so the sequences stay good.
    for (const Specimen *specimen :
         corpus.specimens({Feature::Path, Feature::Repeated}))
      unseen.push_back(specimen->calls);
    harness.reset();
    corpus = {};
    library = {};
    vocabulary = {};
    if (!pipeline->subjects.maps.empty())
      headers = COVPATH_TRY(
          findPublicHeaders(*pipeline, Destination(setting.options.path,
                                                   pipeline->style().isCxx)));
    if (headers.includes.empty())
      return failure("it cannot be called by itself, and no header declares "
                     "the project's functions. Name one with --header");
    COVPATH_TRY(prepareLibrary(*pipeline, headers, {}, library, vocabulary));
    harness.emplace(COVPATH_TRY(
        sequences::Harness::start(library, /*needsChecked=*/false)));
    return Error::success();
  }

  Error run(double seconds, ArrayRef<Sequence> proposals,
            decltype(SearchPlan::classify) classify,
            function_ref<bool()> goesOn) {
    const Effort &effort = setting.options.effort;
    auto onRound = [&](const Corpus &, uint64_t) { return goesOn(); };
    return sequences::search({library,
                              vocabulary,
                              format::mix(effort.seed, ++searches),
                              effort.parallel,
                              after(seconds),
                              seconds,
                              {},
                              nullptr,
                              onRound,
                              proposals,
                              classify},
                             corpus)
        .takeError();
  }

  /// None unless it runs cleanly.
  std::vector<Witness> witnessesOf(const Trackers &trackers,
                                   const Sequence &calls) {
    std::vector<Witness> witnesses;
    if (harness->main.run(calls, {.isTracing = true}).kind == Outcome::Clean)
      for (const Tracker &tracker : make_second_range(trackers.byFunction))
        append_range(witnesses, tracker.witnessesIn(harness->main.visits()));
    return witnesses;
  }

  /// Adds witnesses from the corpus for as many of the open edges as it can,
  /// the simplest first.
  void collect(const Trackers &trackers, Arcs &open,
               std::vector<Witness> &witnesses) {
    std::vector<const Specimen *> specimens = corpus.specimens(Feature::Class);
    std::ranges::stable_sort(specimens, {}, &Specimen::cost);
    for (const Specimen *specimen : specimens) {
      for (Witness &witness : witnessesOf(trackers, specimen->calls)) {
        Arcs news;
        std::ranges::set_intersection(open, witness.arcs,
                                      std::inserter(news, news.end()));
        if (news.empty() && !(open.empty() && witnesses.empty()))
          continue;
        Sequence calls = sequences::shrink(
            library.interface, specimen->calls, witnessShrinkTries,
            [&](const Sequence &fewer) {
              return any_of(witnessesOf(trackers, fewer),
                            [&](const Witness &other) {
                              return std::ranges::includes(other.arcs, news);
                            });
            });
        for (Witness &own : witnessesOf(trackers, calls)) {
          if (!std::ranges::includes(own.arcs, news))
            continue;
          std::optional<Test> whole =
              harness->withFreeing(calls, harness->main.run(calls));
          own.lines =
              statementsOf(library.interface, whole ? whole->calls : calls, {});
          own.input = json::Object{
              {"calls", json::Array(map_range(own.lines, validUtf8))}};
          std::erase_if(
              open, [&](scenario::Arc arc) { return own.arcs.contains(arc); });
          witnesses.push_back(std::move(own));
          break;
        }
      }
    }
  }

  PublicHeaders headers;
  Library library;
  Vocabulary vocabulary;
  Corpus corpus;
  std::vector<Sequence> unseen; ///< From before the latest build.
  std::optional<sequences::Harness> harness;
  uint64_t searches = 0;
  double explored = 0; ///< In seconds.
};

} // namespace

std::unique_ptr<BaseFinder> makeSequenceFinder(BaseFinder::Setting setting) {
  return std::make_unique<SequenceFinder>(std::move(setting));
}

} // namespace covpath::testgen::queries
