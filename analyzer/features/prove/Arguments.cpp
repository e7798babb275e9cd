// Runs each chain of callers up to the call, and finds the least and the
// greatest value of each argument there by bisection.

#include "prove/Arguments.h"

#include "logic/Solver.h"
#include "prove/Flow.h"
#include "prove/summaries/Chains.h"

#include "llvm/IR/ConstantRange.h"

using namespace llvm;
using covpath::logic::Op;

namespace covpath::prove {
namespace {

constexpr size_t maxChains = 24, maxLists = 64;
constexpr uint64_t boundUnrollBudget = 3000, maxQueries = 2000;
constexpr logic::Z3::Limits boundLimits{1500, 100'000, /*takesFloats=*/false};

/// Together they cover each call.
std::vector<Chain> outermostChains(SymbolId function,
                                   const Knowledge &knowledge) {
  std::vector<Chain> done;
  std::deque<Chain> work{Chain::of(function, knowledge)};
  for (; !work.empty(); work.pop_front()) {
    std::vector<Chain> longer = work.front().extensions(knowledge);
    if (longer.empty() ||
        done.size() + work.size() + longer.size() > maxChains + 2)
      done.push_back(work.front());
    else
      append_range(work, longer);
  }
  return done;
}

class Bounder {
public:
  Bounder(Program &program, const Knowledge &knowledge, logic::Z3 &z3)
      : z3(z3), solver(terms, z3),
        exploration{{program, knowledge, terms}, boundUnrollBudget} {}

  /// Returns false if the chain cannot be read.
  bool addCalls(const Chain &chain, ir::ArgumentBounds &bounds) {
    if (!exploration.setChain(chain.functions))
      return false;
    auto visit = [&](const State &state, const Frame &frame) {
      facts = {exploration.guardBetween(nullptr, state.point)};
      for (const Lemma &lemma : exploration.machine.lemmas.general)
        facts.push_back(lemma.claim);
      for (const Lemma *lemma = state.known; lemma; lemma = lemma->previous)
        facts.push_back(lemma->claim);
      if (!allows(Term::True))
        return;
      std::vector<ir::Interval> list;
      for (const Argument &argument : exploration.chain[0].cfg->function.args())
        list.push_back(
            intervalOf(exploration.machine.settle(*frame.find(argument)),
                       *argument.getType()));
      if (!is_contained(bounds, list))
        bounds.push_back(std::move(list));
    };
    exploration.entryVisitor = visit;
    exploration.run(/*knowsArguments=*/true);
    return true;
  }

private:
  bool allows(Term claim) {
    SmallVector<Term> all{claim};
    append_range(all, facts);
    return z3.calls() > maxQueries ||
           solver.decide(all, boundLimits).truth != logic::Truth::Unsatisfiable;
  }

  uint64_t leastOf(Term value) {
    auto [low, high] = terms[value].range;
    for (uint64_t middle = low; low < high; middle = low + (high - low) / 2)
      if (allows(terms.apply(Op::ULess, value, middle + 1)))
        high = middle;
      else
        low = middle + 1;
    return low;
  }

  /// In the order in which `start` is the least number.
  ConstantRange rangeFrom(uint64_t start, Term value) {
    unsigned width = terms.widthOf(value);
    auto number = [&](uint64_t rank) {
      return APInt(width, (rank + start) & logic::maskOf(width));
    };
    Term rank = terms.apply(Op::Sub, value, start);
    uint64_t least = leastOf(rank);
    return ConstantRange::getNonEmpty(number(least),
                                      number(~leastOf(terms.negate(rank)) + 1));
  }

  ir::Interval intervalOf(Term value, const Type &type) {
    if (type.isPointerTy()) {
      Term isNull = terms.apply(Op::Equal, value, 0);
      if (!allows(isNull))
        return {64, 1, UINT64_MAX - 1};
      return {64, 0, allows(terms.negate(isNull)) ? UINT64_MAX : 0};
    }
    if (!type.isIntegerTy() || widthOf(type) == 0)
      return {};
    unsigned width = widthOf(type);
    ConstantRange range = rangeFrom(0, value);
    bool lacksZero = !range.contains(APInt(width, 0));
    range = range.intersectWith(rangeFrom(logic::signBit(width), value));
    return {static_cast<uint8_t>(width), range.getLower().getZExtValue(),
            (range.getUpper() - range.getLower() - 1).getZExtValue(),
            lacksZero};
  }

  logic::Z3 &z3;
  logic::Terms terms;
  logic::Solver solver;
  Exploration exploration;
  std::vector<Term> facts; ///< What holds at the call.
};

ir::ArgumentBounds boundsFor(SymbolId function, const Summaries &summaries,
                             Scope scope) {
  Program program(summaries);
  logic::Z3 z3;
  ir::ArgumentBounds bounds;
  for (const Chain &chain : outermostChains(function, summaries[scope]))
    if (!Bounder(program, summaries[scope], z3).addCalls(chain, bounds) ||
        bounds.size() > maxLists)
      return {};
  return bounds;
}

} // namespace

std::vector<ir::ArgumentBounds>
boundArguments(const store::Data &data, const graph::Project &project,
               ArrayRef<std::string> folders, const Settings &settings,
               ArrayRef<graph::CopyId> functions) {
  Summaries summaries(data, project, folders, settings);
  std::vector<std::pair<size_t, SymbolId>> closed;
  for (auto [index, copy] : enumerate(functions))
    if (std::optional<SymbolId> symbol = summaries.symbolOf(copy);
        symbol && summaries[settings.scope].values.isClosed(*symbol))
      closed.emplace_back(index, *symbol);
  std::vector<ir::ArgumentBounds> all(functions.size());
  process::runTasks<ir::ArgumentBounds>(
      closed.size(), settings.workerLimits(),
      [&](size_t index, process::Send<ir::ArgumentBounds> send) {
        send(boundsFor(closed[index].second, summaries, settings.scope));
        return Error::success();
      },
      [&](size_t index, process::TaskResult<ir::ArgumentBounds> result) {
        if (!result.replies.empty())
          all[closed[index].first] = std::move(result.replies.front());
        return !settings.isLate();
      });
  return all;
}

} // namespace covpath::prove
