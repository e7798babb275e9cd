// Looks for inputs that meet a function's goals.
//
// Each input runs for real. One that does something new is executed again on
// terms, and the solver turns it at the places that the steering picks. Between
// such rounds, the inputs so far are mutated.

#include "generate/Search.h"

#include "generate/Mutator.h"
#include "generate/Novelty.h"
#include "generate/Steering.h"
#include "symbolic/Executor.h"

#include <deque>
#include <unordered_set>

using namespace llvm;
using covpath::harness::Outcome;
using covpath::signature::DataValue;

namespace covpath::generate {
namespace {

/// The work after which a search without progress ends: if only boundaries are
/// left, and if the rest has been reached by inputs that fail.
constexpr uint64_t boundaryPatience = 120'000, failurePatience = 400'000;
constexpr uint64_t workPerRound = 100'000, workPerZ3Call = 2500,
                   resourcesPerWork = 2;
constexpr unsigned maxRepairs = 40, maxFlips = 600, flipsOnceBroken = 12;
constexpr size_t maxInputs = 300, maxFailures = 12, maxOfOneKind = 3,
                 mutationsPerRound = 40;

struct Lead {
  DataValue input;
  bool isNovel = false;
  unsigned repairs = 0; ///< How many of its ancestors in a row had failed.
};

class Search {
public:
  Search(Prober &prober, uint64_t randomSeed, Allowance allowance)
      : prober(prober), goals(prober.goals), runner(prober.bench.runner),
        allowance(allowance), start(prober.bench.work()),
        mutator(prober.signature.arguments,
                Dictionary(*runner.code().targets[goals.tracker.entry].thunk),
                randomSeed),
        steering(goals, runner.code()), open(goals.wanted),
        reachedByFailure(goals.size()), flipCounts(goals.size()),
        leastCosts(goals.size(), UINT64_MAX) {}

  Harvest run() {
    for (size_t length : {0, 1, 2, 3, 5})
      consider(mutator.plainInput(length));
    for (uint64_t solving = 0; !isOver();) {
      uint64_t before = work();
      mutator.isTame = !hasOpenRequirement();
      // The solver goes first, and later gets half of the work.
      if (2 * solving <= before + workPerRound &&
          !(urgent.empty() && waiting.empty())) {
        std::deque<Lead> &leads = urgent.empty() ? waiting : urgent;
        Lead lead = std::move(leads.front());
        leads.pop_front();
        follow(lead);
        solving += work() - before;
      } else {
        mutate();
      }
    }

    return std::move(harvest);
  }

private:
  uint64_t work() const {
    return prober.bench.work() - start + ownWork + z3.calls() * workPerZ3Call +
           z3.resourcesUsed() / resourcesPerWork;
  }

  bool hasOpenRequirement() const {
    return open.find_first_in(0, goals.requirementCount()) >= 0;
  }

  bool isOver() {
    BitVector unreached = open;
    unreached.reset(reachedByFailure);
    uint64_t patience =
        hasOpenRequirement() ? failurePatience : boundaryPatience;
    if (unreached.find_first_in(0, goals.requirementCount()) >= 0)
      patience = allowance.work / 2;
    if (open.none() || work() - lastProgress > patience ||
        prober.signature.parameters().empty())
      return true;
    if (work() > allowance.work && hasOpenRequirement())
      harvest.ending = Ending::BudgetSpent;
    else if (allowance.isLate())
      harvest.ending = Ending::Late;
    return work() > allowance.work || harvest.ending != Ending::Settled;
  }

  void noteFailure(Probe probe) {
    if (probe.outcome.kind != Outcome::Illegal)
      reachedByFailure |= probe.met;
    auto known = find_if(harvest.failures, [&](const Probe &other) {
      return failAlike(probe.outcome, other.outcome);
    });
    size_t same = count_if(harvest.failures, [&](const Probe &other) {
      return other.outcome.what == probe.outcome.what;
    });
    if (known == harvest.failures.end() && same < maxOfOneKind &&
        harvest.failures.size() < maxFailures)
      harvest.failures.push_back(std::move(probe));
    else if (known != harvest.failures.end() &&
             probe.plainness.cost < known->plainness.cost)
      *known = std::move(probe);
  }

  /// A function may simply need more steps than most.
  void allowMoreSteps(Probe &probe) {
    if (probe.outcome.kind != Outcome::TooLong || !harvest.inputs.empty() ||
        std::exchange(hasAllowedMore, true))
      return;
    uint64_t usual = std::exchange(prober.maxSteps, UINT64_MAX);
    probe = prober.probe(probe.input);
    prober.maxSteps = probe.hasAnswered() ? 2 * probe.steps : usual;
  }

  /// The flips that are still worth a run.
  BitVector flipsToTry(const Probe &probe) {
    BitVector asked(goals.size());
    for (size_t goal : probe.flips.set_bits()) {
      if (!open[goal])
        continue;
      witnesses[goal] = probe.input;
      asked.set(goal);
      size_t breaks = goals.breaksOf(goal);
      if (++flipCounts[goal] >= (open[breaks] ? maxFlips : flipsOnceBroken))
        close(goal);
    }
    return asked;
  }

  void close(size_t goal) {
    open.reset(goal);
    witnesses.erase(goal);
    if (goals.decides(goal))
      open.reset(goals.breaksOf(goal));
  }

  /// Returns whether it met an open goal.
  bool credit(Probe &probe) {
    prober.flip(probe, flipsToTry(probe));
    bool isPlainer = false;
    for (size_t goal : probe.met.set_bits())
      isPlainer |=
          probe.plainness.cost < leastCosts[goal] - leastCosts[goal] / 3;
    if (!probe.met.anyCommon(open) &&
        !(isPlainer && harvest.inputs.size() < maxInputs))
      return false;
    Probe sure = prober.confirm(probe.input);
    if (!sure.hasAnswered()) {
      noteFailure(std::move(sure));
      return false;
    }
    prober.hasMemory |= sure.outcome.answer != probe.outcome.answer ||
                        sure.steps != probe.steps;
    prober.flip(sure, probe.met);
    bool isProgress = sure.met.anyCommon(open);
    for (size_t goal : sure.met.set_bits()) {
      leastCosts[goal] = std::min(leastCosts[goal], sure.plainness.cost);
      close(goal);
    }
    harvest.inputs.push_back(std::move(sure.input));
    return isProgress;
  }

  /// `parent` is the lead that the solver made it from, with its urgency.
  void consider(const DataValue &input, const Lead *parent = nullptr,
                bool isUrgent = false) {
    ownWork += 3;
    if (!seen.insert(hashOf(input)).second)
      return;
    Probe probe = prober.probe(input);
    allowMoreSteps(probe);
    bool hasAnswered = probe.hasAnswered();
    Novelty::Level level =
        (hasAnswered ? novelty : failureNovelty).note(runner);
    if (level != Novelty::None)
      mutator.learn(runner);
    if (!hasAnswered)
      noteFailure(std::move(probe));
    bool isProgress = hasAnswered && credit(probe);
    if (isProgress ||
        (level != Novelty::None && hasAnswered && hasOpenRequirement()))
      lastProgress = work();
    bool isNovel = isProgress || level != Novelty::None;
    if (isNovel)
      (hasAnswered ? corpus : failed).push_back(input);
    unsigned repairs = !hasAnswered && parent ? parent->repairs + 1 : 0;
    if (isNovel || (isUrgent && repairs != 0 && repairs <= maxRepairs))
      urgent.push_front({input, isNovel, repairs});
    else if (parent && repairs <= 1)
      waiting.push_back({input, false, repairs});
  }

  /// The last turn before a failure is the likeliest to have caused it.
  void repair(symbolic::Trail &trail, const Lead &lead) {
    for (const symbolic::Fork &fork :
         reverse(ArrayRef(trail.forks).take_back(3)))
      if (std::optional<DataValue> input =
              trail.solve(fork.moment, fork.condition))
        if (!seen.contains(hashOf(*input)))
          return consider(*input, &lead, /*isUrgent=*/true);
  }

  void ask(symbolic::Trail &trail, const Question &question, const Lead &lead) {
    unsigned times = steering.count(question);
    std::optional<DataValue> input =
        trail.solve(question.moment, question.condition);
    // The way there may be what stands in the way.
    if (!input && times < 2 && question.urgency != Question::Other)
      input = trail.solve({}, question.condition);
    if (input &&
        (question.urgency <= Question::Untried ||
         plainnessOf(prober.signature.arguments, *input).look <=
             std::max(
                 Look::Odd,
                 plainnessOf(prober.signature.arguments, lead.input).look)))
      consider(*input, &lead, question.urgency != Question::Other);
  }

  void follow(const Lead &lead) {
    uint64_t before = work();
    bool hasAnswered =
        prober.probe(lead.input, /*isTracing=*/true).hasAnswered();
    steering.noteWays(runner);
    symbolic::Trail trail(prober.signature.arguments, lead.input, z3);
    symbolic::execute(runner, trail);
    ownWork += 50 + runner.events().size() / 2;
    std::vector<Question> questions = steering.questionsOf(
        trail, runner.visits(), open, lead.isNovel && hasOpenRequirement());
    if (!hasAnswered)
      repair(trail, lead);
    for (const Question &question : questions) {
      if (work() + trail.work() - before > workPerRound || allowance.isLate())
        break;
      if (!question.goal || open[*question.goal])
        ask(trail, question, lead);
    }
    ownWork += trail.work();
  }

  /// Later inputs have come farther.
  const DataValue &pickFrom(const std::vector<DataValue> &inputs) {
    return inputs[std::max(mutator.below(inputs.size()),
                           mutator.below(inputs.size()))];
  }

  DataValue pickParent() {
    if (!witnesses.empty() && mutator.chance(hasOpenRequirement() ? 8 : 2))
      return std::next(witnesses.begin(), mutator.below(witnesses.size()))
          ->second;
    if (!failed.empty() && mutator.chance(corpus.empty() ? 2 : 32))
      return pickFrom(failed);
    if (corpus.empty() || mutator.chance(16))
      return mutator.plainInput(mutator.below(8));
    return pickFrom(corpus);
  }

  void mutate() {
    for (size_t round = 0; round < mutationsPerRound && !allowance.isLate();
         ++round) {
      DataValue parent = pickParent();
      consider(
          mutator.mutate(parent, corpus.empty() ? parent : pickFrom(corpus)));
    }
    // An idle solver starts again, from inputs that chance has changed.
    if (urgent.empty() && waiting.empty() && !corpus.empty() &&
        hasOpenRequirement()) {
      if (mutator.chance(32))
        steering.forgetQuestions();
      waiting.push_back({mutator.mutate(pickFrom(corpus), pickFrom(corpus))});
    }
  }

  Prober &prober;
  const Goals &goals;
  harness::Runner &runner;
  Allowance allowance;
  uint64_t start, ownWork = 0, lastProgress = 0;
  logic::Z3 z3;
  Mutator mutator;
  Steering steering;
  Novelty novelty, failureNovelty;

  BitVector open, reachedByFailure;
  std::vector<unsigned> flipCounts;
  std::vector<uint64_t> leastCosts;
  /// For each open flip, the latest input that got as far as the comparison.
  std::map<size_t, DataValue> witnesses;
  std::unordered_set<uint64_t> seen;
  std::vector<DataValue> corpus, failed;
  std::deque<Lead> urgent, waiting;
  bool hasAllowedMore = false;
  Harvest harvest;
};

} // namespace

bool failAlike(const Outcome &a, const Outcome &b) {
  // A loop can be stopped at any of its lines.
  return a.kind == b.kind &&
         (a.kind == Outcome::TooLong || (a.file == b.file && a.line == b.line));
}

Harvest search(Prober &prober, uint64_t randomSeed, Allowance allowance) {
  return Search(prober, randomSeed, allowance).run();
}

} // namespace covpath::generate
