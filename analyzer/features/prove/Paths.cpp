// Decides paths of one compiled function.
//
// Most paths can run. So all are first tried in the narrowest setting, at the
// end of one long chain of callers, and what can run there is done with. The
// rest are tried in the function alone, and then under more and more of its
// callers.

#include "prove/Paths.h"

#include "prove/Model.h"
#include "prove/summaries/Chains.h"
#include "support/DebugLog.h"

using namespace llvm;
using covpath::format::Finding;
using covpath::format::Verdict;

namespace covpath::prove {
namespace {

constexpr size_t maxInstructions = 300'000;
/// What one function may spend under its callers, and that again for each path.
constexpr Work callerBudget = 100'000, callerBudgetPerPath = 10'000,
               compactFactor = 20;

using FindingList = SmallVector<Finding *>;

bool isProved(const Finding *finding) {
  return finding->verdict == Verdict::Infeasible;
}

std::vector<Finding> blankCopies(ArrayRef<Finding *> findings) {
  std::vector<Finding> copies;
  for (const Finding *finding : findings)
    copies.push_back({finding->path});
  return copies;
}

class Attempt {
public:
  Attempt(Program &program, logic::Z3 &z3, const Knowledge &knowledge,
          Work allowance, Effort effort)
      : program(program), z3(z3), knowledge(knowledge), allowance(allowance),
        effort(effort) {}

  Work work = 0;
  DenseSet<const Finding *> undecided;

  void run(SymbolId function, FindingList open) {
    Chain alone = Chain::of(function, knowledge);
    FindingList promising;
    if (knowledge.scope != Scope::Function)
      promising = probe(alone, open);
    // Each attempt must finish what it has begun, or else none might end.
    for (const Finding *finding :
         decide({program.summaries[Scope::Function], alone.functions, false,
                 effort},
                open, knowledge.scope == Scope::Function ? left() : allowance))
      undecided.insert(finding);
    erase_if(promising, [&](const Finding *finding) {
      return isProved(finding) || undecided.contains(finding);
    });
    callerLimit =
        work + (callerBudget + callerBudgetPerPath * promising.size()) *
                   (knowledge.isCompact(function) ? compactFactor : 1);
    std::vector<Finding> copies = blankCopies(promising);
    for (Finding *proof :
         refute(alone, FindingList(make_pointer_range(copies)))) {
      Finding &finding = *promising[proof - copies.data()];
      finding = std::move(*proof);
      finding.verdict = Verdict::Infeasible;
      finding.scope = knowledge.scope;
    }
  }

private:
  Work left() const { return allowance - std::min(allowance, work); }

  /// Leaves in `open` those that the model allows. It adds those that it does
  /// not get to to `skipped`.
  void decideIn(Model &model, FindingList &open, FindingList &skipped,
                Work limit) {
    size_t count = model.decide(open, limit);
    append_range(skipped, drop_begin(open, count));
    open.truncate(count);
    work += model.work();
    erase_if(open, [](const Finding *finding) {
      return finding->verdict != Verdict::Allowed;
    });
  }

  /// First with every loop in an arbitrary state, and then, where that may
  /// help, with exact turns and invariants. Under callers that are not compact
  /// those cost too much, so `loopBound` then gets the paths that they might
  /// decide. Returns those that it did not get to.
  FindingList decide(const Premises &premises, FindingList open, Work limit,
                     DenseSet<const Finding *> *loopBound = nullptr) {
    FindingList skipped, likely;
    if (open.empty())
      return skipped;
    Work end = work + std::min(limit, UINT64_MAX - work);
    {
      Model model(program, premises, z3, /*unrolls=*/false);
      decideIn(model, open, skipped, limit / 2);
      if (loopBound && !model.isCoarse())
        *loopBound = model.loopBound;
      if (effort == Effort::Lightest ||
          (premises.knowledge.scope != Scope::Function && !model.isCoarse()))
        return skipped;
      erase_if(open, [&](Finding *finding) {
        bool isLikely = model.isCoarse() || model.loopBound.contains(finding);
        if (isLikely)
          likely.push_back(finding);
        return isLikely;
      });
    }
    // What follows dead code is dead too, whatever its own conditions are.
    for (FindingList *list : {&likely, &open}) {
      FindingList asked = *list;
      if (asked.empty())
        break;
      Model model(program, premises, z3, /*unrolls=*/true);
      decideIn(model, *list, skipped, end - std::min(end, work));
      if (none_of(asked, [](const Finding *finding) {
            return isProved(finding) && finding->path.size() <= 2;
          }))
        break;
    }
    return skipped;
  }

  /// Takes out of `open` what needs no further work. Returns what cannot run at
  /// the end of the chain that it has tried.
  FindingList probe(Chain chain, FindingList &open) {
    for (std::vector<Chain> longer;
         !(longer = chain.extensions(knowledge, /*endsRecursion=*/true))
              .empty();)
      chain = longer.front();
    DenseSet<const Finding *> loopBound;
    std::vector<Finding> copies = blankCopies(open);
    FindingList skipped = decide(
        {knowledge, chain.functions, true, effort, /*wantsReasons=*/false},
        FindingList(make_pointer_range(copies)), left(), &loopBound);
    for (const Finding *copy : skipped)
      undecided.insert(open[copy - copies.data()]);
    FindingList promising, rest;
    for (auto [finding, copy] : zip(open, copies)) {
      if (undecided.contains(finding) ||
          (copy.verdict == Verdict::Allowed &&
           copy.need == format::Need::Nothing && !loopBound.contains(&copy)))
        continue;
      rest.push_back(finding);
      if (isProved(&copy))
        promising.push_back(finding);
    }
    open = std::move(rest);
    return promising;
  }

  /// How many calls of a function that calls itself can be under way at once.
  /// Nothing if that is not known, or if it does not call itself.
  std::optional<size_t> depthOf(SymbolId function) {
    std::vector<Knowledge::Caller> callers = knowledge.callersOf(function);
    auto own =
        std::ranges::find(callers, function, &Knowledge::Caller::function);
    if (!depths.try_emplace(function).second || own == callers.end() ||
        !knowledge.isCompact(function))
      return depths[function];
    Chain chain = Chain::of(function, knowledge);
    for (size_t depth = 1; depth <= maxRecursion; ++depth) {
      chain = chain.calledBy(*own, knowledge);
      Finding entry{{0}};
      if (!refute(chain, {&entry}, /*endsRecursion=*/true).empty())
        return depths[function] = depth;
    }
    return std::nullopt;
  }

  /// Returns those that cannot run at the end of the chain, however that is
  /// called. It adds to their causes.
  FindingList refute(const Chain &chain, const FindingList &findings,
                     bool endsRecursion = false) {
    if (findings.empty() || work > callerLimit)
      return {};
    std::optional<size_t> depth =
        endsRecursion ? std::nullopt : depthOf(chain.outermost());
    std::vector<Chain> longer =
        chain.extensions(knowledge, endsRecursion || depth);
    if (depth && chain.repeats() < *depth && !longer.empty())
      for (Knowledge::Caller caller : knowledge.callersOf(chain.outermost()))
        if (caller.function == chain.outermost())
          longer.push_back(chain.calledBy(caller, knowledge));
    std::vector<Finding> copies = blankCopies(findings);
    // The callers themselves make a plainer reason than the set of what they
    // pass.
    decide({knowledge, chain.functions,
            longer.empty() || chain.functions.size() > 1, effort},
           FindingList(make_pointer_range(copies)),
           callerLimit - std::min(callerLimit, work));
    FindingList proved, open;
    for (auto [finding, copy] : zip(findings, copies)) {
      append_range(finding->causes, copy.causes);
      if (isProved(&copy))
        proved.push_back(finding);
      else if (!longer.empty())
        open.push_back(finding);
    }
    // The probe has tried the first.
    for (const Chain &next : reverse(longer))
      open = refute(next, open);
    append_range(proved, open);
    llvm::sort(proved);
    return proved;
  }

  Program &program;
  logic::Z3 &z3;
  const Knowledge &knowledge;
  const Work allowance;
  const Effort effort;
  Work callerLimit = 0;
  std::map<SymbolId, std::optional<size_t>> depths;
};

} // namespace

PathProver::PathProver(const Summaries &summaries)
    : summaries(summaries), program(std::make_unique<Program>(summaries)),
      z3(std::make_unique<logic::Z3>()) {}

PathProver::~PathProver() = default;

Function *PathProver::freshBitcodeOf(SymbolId function) {
  program = std::make_unique<Program>(summaries);
  return dyn_cast_or_null<Function>(program->bitcodeOf(function));
}

Work PathProver::prove(SymbolId function, Scope widest,
                       std::vector<Finding> &findings, Work allowance,
                       Effort effort) {
  if (!summaries[widest].isLive(function)) {
    for (Finding &finding : findings)
      finding = {finding.path,
                 Verdict::Infeasible,
                 widest,
                 {},
                 {{format::Cause::Uncalled}}};
    return 0;
  }
  const ControlFlow *cfg = program->controlFlowOf(function);
  if (!cfg || cfg->size > maxInstructions) {
    for (Finding &finding : findings)
      finding.verdict = cfg ? Verdict::TooBig : Verdict::Unsupported;
    return 0;
  }
  z3->log = DebugLog(summaries.linkage[function].stored->name, "smt2");
  Attempt attempt(*program, *z3, summaries[widest], allowance, effort);
  attempt.run(function, FindingList(make_pointer_range(findings)));
  std::vector<Finding> decided;
  for (Finding &finding : findings)
    if (!attempt.undecided.contains(&finding))
      decided.push_back(std::move(finding));
  findings = std::move(decided);
  return attempt.work;
}

} // namespace covpath::prove
