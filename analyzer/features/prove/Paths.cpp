// Decides paths of one compiled function: first with every loop in an arbitrary
// state, and then, for what is left, with exact turns and invariants.

#include "prove/Paths.h"

#include "prove/Invariants.h"
#include "prove/Obligations.h"
#include "support/DebugLog.h"

#include "llvm/ADT/SetVector.h"

#include <fmt/ranges.h>

using namespace llvm;
using covpath::format::Cause;
using covpath::format::Finding;
using covpath::format::Verdict;
using covpath::logic::Truth;

namespace covpath::prove {
namespace {

constexpr size_t maxInstructions = 300'000;
/// Loops are unrolled until this many instructions have been executed.
constexpr uint64_t unrollBudget = 150'000;
/// More occasions than this are decided together.
constexpr size_t maxSeparateOccasions = 4;
constexpr logic::Z3::Limits plainLimits{1500, 1'000'000},
    unrolledLimits{20'000, 5'000'000};
/// A function on which the solver keeps giving up gets less for each path.
constexpr unsigned maxDefeats = 3;
constexpr logic::Z3::Limits lastLimits{300, 100'000};
/// Floating point would take most of the time, for the fewest proofs.
constexpr logic::Z3::Limits lightLimits{1500, 100'000, /*takesFloats=*/false};
/// What one path may spend on the invariants of loops.
constexpr Work invariantBudget = 2'000'000;
/// What one proof may spend on making its reason smaller.
constexpr Work reasonBudget = 200'000;

using Occasions = std::vector<std::vector<Fact>>;

/// The start of an infeasible path that holds all of the conflict.
ArrayRef<uint32_t> doomedStart(const Finding &proof) {
  size_t size = 1;
  for (const Cause &cause : proof.causes)
    if (cause.kind == Cause::Step)
      size = std::max<size_t>(size, cause.from + 2);
  return ArrayRef(proof.path).take_front(size);
}

/// One model of a function.
class Model {
public:
  Model(Program &program, const ControlFlow &cfg, logic::Z3 &z3, bool unrolls,
        Effort effort)
      : cfg(cfg), z3(z3), effort(effort), solver(terms, z3),
        exploration{{program, terms}, unrolls ? unrollBudget : 0},
        z3Before(z3Work()) {}

  /// Returns how many it got to.
  size_t decide(ArrayRef<Finding *> findings, Work allowance) {
    std::vector<Obligation> obligations;
    for (const Finding *finding : findings)
      obligations.push_back({finding->path});
    bool fits = findOccasions(exploration, cfg, obligations);
    const Finding *lastProved = nullptr;
    ArrayRef<uint32_t> doomed;
    for (auto [index, obligation, finding] : enumerate(obligations, findings)) {
      if (lastProved && obligation.path.take_front(doomed.size()) == doomed) {
        finding->verdict = Verdict::Infeasible;
        finding->causes = lastProved->causes;
        continue;
      }
      if (!fits || obligation.isUnsupported)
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

  bool hasLoops() const { return exploration.loopCount != 0; }

  Work work() const {
    return z3Work() - z3Before + exploration.machine.executed +
           terms.size() / 2 + solver.assignment().evaluations() / 40;
  }

private:
  Work z3Work() const { return z3.calls() * 4000 + z3.resourcesUsed() / 2; }

  void decide(const Obligation &obligation, Finding &finding) {
    z3.log.line("; path {}", fmt::join(finding.path, " "));
    Occasions occasions;
    for (const Occasion &occasion : obligation.occasions)
      occasions.push_back(factsOf(occasion, cfg));
    std::set<Cause> causes;
    Truth truth = check(occasions, causes);
    for (Work until = work() + invariantBudget;
         truth == Truth::Satisfiable && addInvariant(until);)
      truth = work() > until ? Truth::Unknown : check(occasions, causes);
    finding.verdict = std::array{Verdict::Allowed, Verdict::Infeasible,
                                 Verdict::TooHard}[static_cast<size_t>(truth)];
    defeats += truth == Truth::Unknown ? 1 : 0;
    if (truth != Truth::Unsatisfiable)
      return;
    if (effort == Effort::Full)
      finding.causes = smallestReason(occasions, causes);
    for (uint32_t step : obligation.falseSteps)
      if (!is_contained(finding.causes, Cause{Cause::Step, step}))
        finding.causes.push_back({Cause::Step, step});
    std::ranges::stable_sort(finding.causes, {}, [](const Cause &cause) {
      return cause.kind == Cause::Step ? cause.from + 1 : 0;
    });
  }

  /// Only a loop that the last values pass through is worth the work.
  bool addInvariant(Work until) {
    for (const GeneralTurn &turn : exploration.turns) {
      Term late = turn.start.point->guard;
      if (solver.assignment().hasUsed(late) && studied.insert(late).second) {
        terms.bind(late, findInvariant(turn, terms, solver,
                                       [&] { return work() > until; }));
        solver.assignment().forget();
        return true;
      }
    }
    return false;
  }

  logic::Z3::Limits limits() const {
    if (effort != Effort::Full)
      return lightLimits;
    if (defeats >= maxDefeats)
      return lastLimits;
    return exploration.hasUnrolled ? unrolledLimits : plainLimits;
  }

  /// If no occasion can run, `causes` gets some that suffice to show it.
  Truth check(const Occasions &occasions, std::set<Cause> &causes) {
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
      logic::Solver::Decision decision =
          solver.decide(to_vector(list), limits());
      if (decision.truth != Truth::Unsatisfiable)
        return decision.truth;
      for (size_t index : decision.conflict)
        causes.insert(facts[index].cause);
    }
    return Truth::Unsatisfiable;
  }

  /// Tries to do without each cause, the farthest first.
  std::vector<Cause> smallestReason(const Occasions &occasions,
                                    std::set<Cause> causes) {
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
      if (std::set<Cause> enough; check(fewer, enough) == Truth::Unsatisfiable)
        causes = std::move(enough);
    }
    std::erase_if(reason,
                  [&](const Cause &cause) { return !causes.contains(cause); });
    return reason;
  }

  const ControlFlow &cfg;
  logic::Z3 &z3;
  Effort effort;
  logic::Terms terms;
  logic::Solver solver;
  Exploration exploration;
  Work z3Before;
  DenseSet<Term> studied;
  unsigned defeats = 0;
};

} // namespace

PathProver::PathProver(const store::Map &map, ArrayRef<std::string> wrapped)
    : map(map), wrapped(wrapped), z3(std::make_unique<logic::Z3>()) {
  readProgram();
}

void PathProver::readProgram() {
  program = valueOrLog(Program::read(map, wrapped)).value_or(nullptr);
}

PathProver::~PathProver() = default;

Function *PathProver::freshBitcodeOf(StringRef symbol) {
  readProgram();
  return program ? program->bitcodeOf(symbol) : nullptr;
}

Work PathProver::prove(StringRef symbol, std::vector<Finding> &findings,
                       Work allowance, Effort effort) {
  const ControlFlow *cfg = program ? program->controlFlowOf(symbol) : nullptr;
  if (!cfg || cfg->function.getInstructionCount() > maxInstructions) {
    for (Finding &finding : findings)
      finding.verdict = cfg ? Verdict::TooBig : Verdict::Unsupported;
    return 0;
  }
  z3->log = DebugLog(symbol, "smt2");
  auto open = to_vector(make_pointer_range(findings));
  Work work = 0;
  DenseSet<const Finding *> undecided;
  for (bool unrolls : {false, true}) {
    Model model(*program, *cfg, *z3, unrolls, effort);
    size_t count = model.decide(
        open, unrolls ? allowance - std::min(allowance, work) : allowance / 2);
    undecided.insert(open.begin() + count, open.end());
    open.truncate(count);
    work += model.work();
    erase_if(open, [](const Finding *finding) {
      return finding->verdict != Verdict::Allowed;
    });
    if (open.empty() || !model.hasLoops() || effort == Effort::Lightest)
      break;
  }
  std::vector<Finding> decided;
  for (Finding &finding : findings)
    if (!undecided.contains(&finding))
      decided.push_back(std::move(finding));
  findings = std::move(decided);
  return work;
}

} // namespace covpath::prove
