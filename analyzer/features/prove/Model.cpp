// Decides paths in one model of a function, which may start in its callers.

#include "prove/Model.h"

#include "prove/Invariants.h"

#include <fmt/ranges.h>

using namespace llvm;
using covpath::format::Cause;
using covpath::format::Finding;
using covpath::format::Need;
using covpath::format::Verdict;
using covpath::logic::Truth;

namespace covpath::prove {
namespace {

/// Loops are unrolled until this many instructions have been executed.
constexpr uint64_t unrollBudget = 30'000, compactUnrollBudget = 150'000,
                   budgetPerTurn = 300;
/// More occasions than this are decided together.
constexpr size_t maxSeparateOccasions = 4;
constexpr logic::Z3::Limits plainLimits{1500, 1'000'000},
    unrolledLimits{5000, 1'000'000}, compactLimits{20'000, 5'000'000},
    callerLimits{1500, 150'000}, monitoredLimits{100'000, 20'000'000};
/// A function on which the solver keeps giving up gets less for each path.
constexpr unsigned maxDefeats = 3;
constexpr logic::Z3::Limits lastLimits{300, 100'000};
/// Floating point would take most of the time, for the fewest proofs.
constexpr logic::Z3::Limits lightLimits{1500, 100'000, /*takesFloats=*/false};
/// What one path may spend on the invariants of loops.
constexpr Work invariantBudget = 2'000'000;
/// What one proof may spend on making its reason smaller.
constexpr Work reasonBudget = 200'000;

/// The start of an infeasible path that holds all of the conflict.
ArrayRef<uint32_t> doomedStart(const Finding &proof) {
  size_t size = 1;
  for (const Cause &cause : proof.causes) {
    // The code of any step may have shown it.
    if (cause.caller == 0 &&
        (cause.kind == Cause::Dereference || cause.kind == Cause::Known))
      return proof.path;
    if (cause.kind == Cause::Step)
      size = std::max<size_t>(size, cause.from + 2);
  }
  return ArrayRef(proof.path).take_front(size);
}

} // namespace

Model::Model(Program &program, const Premises &premises, logic::Z3 &z3,
             bool unrolls)
    : premises(premises), z3(z3), solver(terms, z3),
      exploration{{program, premises.knowledge, terms}}, z3Before(z3Work()) {
  bool isCompact = premises.knowledge.isCompact(premises.chain.back());
  exploration.isCompact =
      unrolls && isCompact && premises.effort == Effort::Full;
  if (unrolls)
    exploration.unrollUntil = isCompact || premises.effort != Effort::Full
                                  ? compactUnrollBudget
                                  : unrollBudget;
  exploration.unrollUntil += premises.leastTurns * budgetPerTurn;
  exploration.leastTurns = premises.leastTurns;
  exploration.isBounded = premises.isBounded;
}

std::vector<uint64_t> Model::arguments() {
  std::vector<uint64_t> values;
  values.reserve(exploration.arguments.size());
  for (Term argument : exploration.arguments)
    values.push_back(solver.assignment().valueOf(argument));
  return values;
}

bool Model::isCoarse() const {
  // A mutant's node comes after several conditions of its own.
  if (premises.effort != Effort::Full)
    return exploration.loopCount != 0;
  return (exploration.loopCount != 0 || exploration.hasSummarised) &&
         premises.knowledge.isCompact(premises.chain.back());
}

/// It looks at the conditions of the path's edges, and of the edge before.
bool Model::dependsOnLoop(const Occasions &occasions, size_t steps) {
  if (fromLoop.empty()) {
    fromLoop.resize(terms.size());
    for (Term variable : exploration.loopVariables)
      fromLoop.set(static_cast<size_t>(variable));
    for (uint32_t index = 0; index < fromLoop.size(); ++index)
      for (Term operand : terms[Term{index}].operands())
        if (fromLoop[static_cast<size_t>(operand)])
          fromLoop.set(index);
  }
  return any_of(occasions, [&](ArrayRef<Fact> facts) {
    return any_of(facts.take_front(steps + 1), [&](const Fact &fact) {
      auto index = static_cast<size_t>(fact.term);
      return index < fromLoop.size() && fromLoop[index];
    });
  });
}

Work Model::work() const {
  return z3Work() - z3Before + exploration.machine.executed + terms.size() / 2 +
         solver.assignment().evaluations() / 40;
}

size_t Model::decide(ArrayRef<Finding *> findings, Work allowance) {
  std::vector<Obligation> obligations;
  for (const Finding *finding : findings)
    obligations.push_back({finding->path});
  bool isReadable = exploration.setChain(premises.chain);
  if (isReadable && premises.monitored)
    exploration.chain.front().cfg = premises.monitored;
  bool fits = !isReadable ||
              findOccasions(exploration, premises.knowsArguments, obligations);
  const Finding *lastProved = nullptr;
  ArrayRef<uint32_t> doomed;
  for (auto [index, obligation, finding] : enumerate(obligations, findings)) {
    if (lastProved && obligation.path.take_front(doomed.size()) == doomed) {
      finding->verdict = Verdict::Infeasible;
      finding->causes = lastProved->causes;
      continue;
    }
    if (!fits || !isReadable || obligation.isUnsupported)
      finding->verdict = fits ? Verdict::Unsupported : Verdict::TooBig;
    else if (index != 0 && work() > allowance)
      return index;
    else
      decide(obligation, *finding);
    if (finding->verdict == Verdict::Infeasible) {
      lastProved = finding;
      doomed = doomedStart(*finding);
    }
  }
  return findings.size();
}

void Model::decide(const Obligation &obligation, Finding &finding) {
  z3.log.line("; path {}", fmt::join(finding.path, " "));
  Occasions occasions;
  for (const Occasion &occasion : obligation.occasions)
    occasions.push_back(factsOf(occasion, exploration.chain));
  Causes causes;
  Truth truth = checkWithLemmas(obligation, occasions, causes);
  for (Work until = work() + invariantBudget;
       truth == Truth::Satisfiable && addInvariant(until);)
    truth = work() > until ? Truth::Unknown
                           : checkWithLemmas(obligation, occasions, causes);
  finding.verdict = std::array{Verdict::Allowed, Verdict::Infeasible,
                               Verdict::TooHard}[static_cast<size_t>(truth)];
  defeats += truth == Truth::Unknown ? 1 : 0;
  if (truth == Truth::Satisfiable && exploration.unrollUntil == 0 &&
      dependsOnLoop(occasions, finding.path.size() - 1))
    loopBound.insert(&finding);
  bool isFull = premises.effort == Effort::Full;
  if (Need need = Need::Nothing;
      truth == Truth::Satisfiable && isFull && finding.need == Need::Nothing &&
      checkWithLemmas(obligation, occasions, causes, &need) ==
          Truth::Unsatisfiable)
    finding.need = need;
  if (truth != Truth::Unsatisfiable)
    return;
  finding.causes = callsInChain();
  append_range(finding.causes, isFull && premises.wantsReasons
                                   ? smallestReason(occasions, causes)
                                   : std::vector(causes.begin(), causes.end()));
  // Where a caller has made a condition, its call stands for that.
  std::erase_if(finding.causes, [](const Cause &cause) {
    return cause.kind == Cause::Call && cause.to == 0;
  });
  for (uint32_t step : obligation.falseSteps)
    if (!is_contained(finding.causes, Cause{Cause::Step, step}))
      finding.causes.push_back({Cause::Step, step});
  std::ranges::stable_sort(finding.causes, {}, [](const Cause &cause) {
    return cause.kind == Cause::Step ? cause.from + 1 : 0;
  });
}

std::vector<Cause> Model::callsInChain() const {
  std::vector<Cause> causes;
  for (auto [index, level] : enumerate(exploration.chain))
    for (const Instruction *call : level.calls)
      causes.push_back(
          {level.hasCalled ? Cause::Call : Cause::DeadCall, relativeLine(*call),
           static_cast<uint32_t>(index), level.caller,
           premises.knowledge.linkage[premises.chain[index - 1]].stored->name});
  return causes;
}

bool Model::isBroken(const Lemma &lemma) {
  return solver.assignment().hasUsed(lemma.subject) &&
         solver.assignment().valueOf(lemma.claim) == 0;
}

/// Adds the lemmas that the solver's values break, until none does. With `need`
/// it also assumes that nothing fails, and says what the conflict rests on.
Truth Model::checkWithLemmas(const Obligation &obligation, Occasions &occasions,
                             Causes &causes, Need *need) {
  const Lemmas &lemmas = exploration.machine.lemmas;
  Truth truth = need ? Truth::Satisfiable : check(occasions, causes);
  for (bool hasGrown = true; truth == Truth::Satisfiable && hasGrown;) {
    std::vector<Fact> broken;
    for (const Lemma &lemma : lemmas.general)
      if (isBroken(lemma))
        broken.push_back({lemma.claim, lemma.cause});
    for (const auto &[lemma, kind] : lemmas.successes)
      if (need && isBroken(lemma))
        broken.push_back(
            {lemma.claim, {Cause::Known, static_cast<uint32_t>(kind)}});
    hasGrown = false;
    for (auto [facts, occasion] : zip(occasions, obligation.occasions)) {
      std::vector<Fact> more = broken;
      for (const Lemma *lemma = occasion.known; lemma; lemma = lemma->previous)
        if (isBroken(*lemma))
          more.push_back({lemma->claim, lemma->cause});
      for (Fact &fact : more) {
        if (std::ranges::find(facts, fact.term, &Fact::term) != facts.end())
          continue;
        facts.push_back(std::move(fact));
        hasGrown = true;
      }
    }
    if (hasGrown)
      truth = check(occasions, causes);
  }
  for (const Cause &cause : causes)
    if (need && *need == Need::Nothing && cause.kind == Cause::Known)
      *need = static_cast<Need>(cause.from);
  return truth;
}

/// Only a loop that the last values pass through is worth the work.
bool Model::addInvariant(Work until) {
  for (const GeneralTurn &turn : exploration.turns) {
    Term late = turn.start.point->guard;
    if (solver.assignment().hasUsed(late) && studied.insert(late).second) {
      terms.bind(late, findInvariant(turn, terms, solver,
                                     premises.monitored != nullptr,
                                     [&] { return work() > until; }));
      solver.assignment().forget();
      return true;
    }
  }
  return false;
}

logic::Z3::Limits Model::limits() const {
  if (premises.monitored)
    return monitoredLimits;
  if (premises.effort != Effort::Full)
    return lightLimits;
  if (defeats >= maxDefeats)
    return lastLimits;
  if (exploration.isCompact)
    return compactLimits;
  if (premises.chain.size() > 1)
    return callerLimits;
  return exploration.hasUnrolled ? unrolledLimits : plainLimits;
}

/// If no occasion can run, `causes` gets some that suffice to show it.
Truth Model::check(const Occasions &occasions, Causes &causes) {
  causes.clear();
  if (occasions.size() > maxSeparateOccasions) {
    Term any = Term::False;
    for (const std::vector<Fact> &facts : occasions) {
      Term all = Term::True;
      for (const Fact &fact : reverse(facts)) {
        all = terms.both(all, fact.term);
        causes.insert(fact.cause);
      }
      any = terms.either(any, all);
    }
    return solver.decide(any, limits()).truth;
  }
  for (const std::vector<Fact> &facts : occasions) {
    auto list = map_range(facts, [](const Fact &fact) { return fact.term; });
    logic::Solver::Decision decision = solver.decide(to_vector(list), limits());
    if (decision.truth != Truth::Unsatisfiable)
      return decision.truth;
    for (size_t index : decision.conflict)
      causes.insert(facts[index].cause);
  }
  return Truth::Unsatisfiable;
}

/// Tries to do without each cause, the farthest first.
std::vector<Cause> Model::smallestReason(const Occasions &occasions,
                                         Causes causes) {
  SetVector<Cause, std::vector<Cause>, std::set<Cause>> order;
  for (bool ofPath : {false, true})
    for (const std::vector<Fact> &facts : occasions)
      for (const Fact &fact : reverse(facts))
        if (causes.contains(fact.cause) &&
            (fact.cause.kind == Cause::Step) == ofPath)
          order.insert(fact.cause);
  std::vector<Cause> reason = order.takeVector();

  Work until = work() + reasonBudget;
  for (const Cause &spare : reason) {
    if (!causes.contains(spare) || causes.size() == 1 || work() > until)
      continue;
    Occasions fewer = occasions;
    for (std::vector<Fact> &facts : fewer)
      std::erase_if(facts, [&](const Fact &fact) {
        return fact.cause == spare || !causes.contains(fact.cause);
      });
    if (Causes enough; check(fewer, enough) == Truth::Unsatisfiable)
      causes = std::move(enough);
  }
  std::erase_if(reason,
                [&](const Cause &cause) { return !causes.contains(cause); });
  return reason;
}

} // namespace covpath::prove
