// Looks for sequences that reach new code, or that kill mutants.

#include "testgen/sequences/search/Search.h"

#include "format/Files.h"
#include "process/Workers.h"
#include "support/DebugLog.h"
#include "testgen/sequences/search/Composer.h"
#include "testgen/sequences/search/Misuse.h"

using namespace llvm;

namespace covpath::testgen::sequences {
namespace {

/// In about microseconds of one worker.
constexpr uint64_t firstRoundWork = 200'000, maxRoundWork = 4'000'000,
                   leastPatience = 1'500'000, patiencePerOperation = 40'000,
                   patiencePerSecond = 200'000, composingWork = 15;
/// It stops once it has gained nothing for this many times as long as it took
/// to make the last gain.
constexpr uint64_t patienceFactor = 2;
constexpr size_t changesPerPick = 12, maxTrialsPerRun = 10;
/// A sequence that leaks is kept only as a step towards one that does not.
constexpr uint32_t leakCost = 10'000;

class Worker {
public:
  Worker(const SearchPlan &plan, Corpus &corpus, Harness harness, uint64_t seed)
      : plan(plan), interface(plan.library.interface), corpus(corpus),
        harness(std::move(harness)), random(seed),
        values(plan.vocabulary, random),
        composer(interface, corpus, values, random),
        trials(plan.livingMutants.size()) {
    composer.favour(plan.favoured);
  }

  void run(uint64_t budget, ArrayRef<Sequence> proposals) {
    for (const Sequence &proposal : proposals)
      evaluate(proposal);
    for (int count = 0; count < 500 && corpus.any(random); ++count)
      rememberTexts(corpus.any(random)->calls);
    while (work() < budget && Clock::now() < plan.deadline) {
      evaluate(composer.fresh());
      std::shared_ptr<const Specimen> parent =
          plan.classify && !random.chance(4)
              ? corpus.pick(random, Feature::Class)
              : corpus.pick(random);
      for (size_t count = 0; parent && count < changesPerPick; ++count)
        evaluate(composer.changed(*parent));
    }
  }

  uint64_t work() const { return harness.work() + composingWork * runs; }
  uint64_t runs = 0;

private:
  void rememberTexts(const Sequence &sequence) {
    for (const Call &call : sequence)
      for (auto [parameter, argument] :
           zip(interface.operations[call.id()].parameters, call.arguments))
        if (parameter.type.form != Type::Array)
          values.remember(argument.bytes);
  }

  /// Drops the calls that did not run, and the failures that did not happen.
  static Sequence asItRan(Sequence sequence, Outcome &outcome) {
    for (auto [call, count] : zip(sequence, outcome.allocations))
      if (call.failingAllocation > count)
        call.failingAllocation = 0;
    return outcome.skipped.any() ? without(sequence, outcome.skipped)
                                 : sequence;
  }

  void noteFault(Sequence sequence, Fault fault) {
    fault.misuse = misuseIn(interface, sequence, fault.what);
    fault.calls = std::move(sequence);
    corpus.addFault(interface, std::move(fault));
  }

  /// Any other leak is most likely the test's own.
  void noteLeakOnFailure(const Sequence &sequence) {
    Sequence plain = sequence;
    if (std::exchange(plain.back().failingAllocation, 0) != 0 &&
        harness.main.run(plain).kind == Outcome::Clean)
      noteFault(sequence, {leakText(interface.operations[plain.back().id()])});
  }

  void evaluate(Sequence sequence) {
    ++runs;
    // Compilers warn of that.
    auto assignsToItself = [&](const Call &call) {
      return interface.operations[call.id()].pattern == "$0 = $1" &&
             call.arguments[0] == call.arguments[1];
    };
    if (sequence.empty() || any_of(sequence, assignsToItself))
      return;
    Outcome outcome = harness.main.run(
        sequence, {.isTracing = static_cast<bool>(plan.classify)});
    if (!outcome.hasFinished()) {
      sequence.resize(std::min<size_t>(sequence.size(), outcome.call + 1));
      outcome.skipped.resize(sequence.size());
      sequence = without(sequence, outcome.skipped);
      Specimen specimen = specimenOf(sequence, outcome);
      specimen.allocations.assign(sequence.size(), 0);
      classify(specimen, outcome);
      if (!specimen.features.empty())
        corpus.add(std::move(specimen));
      return noteFault(sequence, outcome.fault);
    }
    if (Sequence ran = asItRan(sequence, outcome); ran != sequence)
      return evaluate(std::move(ran));
    Specimen specimen = specimenOf(sequence, outcome);
    for (uint32_t path : harness.main.touched()) {
      consider(specimen, Feature::Path, path);
      if (uint32_t bucket = Feature::bucketOf(harness.main.countOf(path)))
        consider(specimen, Feature::Repeated, path * 4 + bucket);
    }
    for (const Call &call : sequence)
      consider(specimen, Feature::Call, call.operation);
    classify(specimen, outcome);
    if (!specimen.features.empty()) {
      rememberTexts(sequence);
      for (const Check &check : outcome.checks)
        values.remember(check.text);
      corpus.add(std::move(specimen));
    }
    if (outcome.kind == Outcome::Leaks)
      noteLeakOnFailure(sequence);
    else if (plan.livingMutants.any())
      hunt(random.chance(4) ? sequence
                            : plan.observers->observed(harness, sequence));
  }

  void consider(Specimen &specimen, Feature::Kind kind, uint32_t which) {
    uint32_t feature = Feature::of(kind, which);
    if (corpus.wants(feature, specimen.cost))
      specimen.features.push_back(feature);
    corpus.hit(feature);
  }

  void classify(Specimen &specimen, const Outcome &outcome) {
    if (plan.classify && !specimen.calls.empty())
      for (uint32_t one :
           plan.classify(specimen.calls, outcome, harness.main.visits()))
        consider(specimen, Feature::Class, one);
  }

  Specimen specimenOf(const Sequence &sequence, const Outcome &outcome) const {
    bool leaks = outcome.kind == Outcome::Leaks;
    // A slow one would slow down all that is made from it.
    auto slowness = static_cast<uint32_t>(harness.main.steps() / 2000);
    return {sequence,
            costOf(interface, sequence) + slowness + (leaks ? leakCost : 0),
            outcome.allocations};
  }

  /// Tries some of the living mutants that the sequence infects. The more often
  /// one has survived, the more seldom it is tried.
  void hunt(const Sequence &sequence) {
    Outcome outcome = harness.main.run(sequence);
    std::optional<Test> test = harness.withFreeing(sequence, outcome);
    if (!test)
      return;
    Specimen specimen = specimenOf(sequence, outcome);
    Outcome plain = harness.mutated->run(test->calls, {.isExact = true});
    if (!plain.passes(outcome.checks))
      return;
    test->checks = std::move(outcome.checks);
    uint64_t steps = harness.mutated->steps();
    size_t tried = 0;
    for (uint32_t mutant : harness.mutated->infected().vec()) {
      uint32_t infection = Feature::of(Feature::Infection, mutant),
               kill = Feature::of(Feature::Kill, mutant);
      if (!plan.livingMutants[mutant] ||
          !corpus.wants(kill, specimen.cost + 12))
        continue;
      if (corpus.wants(infection, specimen.cost))
        specimen.features.push_back(infection);
      corpus.hit(infection);
      if (tried == maxTrialsPerRun || !random.chance(1 + trials[mutant] / 4))
        continue;
      ++tried;
      ++trials[mutant];
      if (harness.kills(*test, mutant, steps)) {
        specimen.features.push_back(kill);
        corpus.hit(infection, 1000);
      }
    }
    if (!specimen.features.empty())
      corpus.add(std::move(specimen));
  }

  const SearchPlan &plan;
  const Interface &interface;
  Corpus &corpus;
  Harness harness;
  Random random;
  Values values;
  Composer composer;
  std::vector<uint32_t> trials; ///< Of each mutant, in this round.
};

struct Round {
  Corpus::Growth growth;
  std::vector<Fault> faults;
  uint64_t runs = 0;

  static void fields(auto &self, auto &io) {
    io(self.growth, self.faults, self.runs);
  }
};

Error runRound(const SearchPlan &plan, Corpus &corpus, uint64_t seed,
               uint64_t budget, uint64_t &runs) {
  auto work = [&](size_t index) -> Expected<Round> {
    Corpus own = corpus;
    Worker worker(plan, own, COVPATH_TRY(Harness::start(plan.library, false)),
                  format::mix(seed, index));
    worker.run(budget, runs == 0 ? plan.proposals : ArrayRef<Sequence>());
    auto faults = make_second_range(own.faults);
    return Round{
        own.growthSince(corpus), {faults.begin(), faults.end()}, worker.runs};
  };
  for (Round &round : COVPATH_TRY(
           process::runAtOnce<Round>("the search", plan.parallel, work))) {
    runs += round.runs;
    corpus.merge(std::move(round.growth));
    for (Fault &fault : round.faults)
      corpus.addFault(plan.library.interface, std::move(fault));
  }
  return Error::success();
}

} // namespace

Expected<bool> search(const SearchPlan &plan, Corpus &corpus) {
  DebugLog log("sequences", "log");
  auto gains = [&] {
    return corpus.count(Feature::Path) + corpus.count(Feature::Call) +
           corpus.count(Feature::Kill) + corpus.count(Feature::Class);
  };
  uint64_t patience =
      std::max(leastPatience + patiencePerOperation *
                                   plan.library.interface.operations.size(),
               static_cast<uint64_t>(patiencePerSecond * plan.totalSeconds));
  uint64_t work = 0, workAtGain = 0, runs = 0;
  while (work - workAtGain < std::max(patience, patienceFactor * workAtGain)) {
    uint64_t budget = std::clamp(work / 3, firstRoundWork, maxRoundWork);
    size_t before = gains();
    COVPATH_TRY(
        runRound(plan, corpus, format::mix(plan.seed, work), budget, runs));
    work += budget;
    workAtGain = gains() == before ? workAtGain : work;
    log.line("{:.0f} s left, {} runs: {} paths, {} calls, {} kills, {} faults",
             secondsUntil(plan.deadline), runs, corpus.count(Feature::Path),
             corpus.count(Feature::Call), corpus.count(Feature::Kill),
             corpus.faults.size());
    if (!plan.onRound(corpus, runs) || Clock::now() >= plan.deadline)
      return false;
  }
  return true;
}

} // namespace covpath::testgen::sequences
