// Decides whether some truth values can all hold.
//
// It takes up a fact only once the current values break it. So Z3 sees a few
// facts, however long the way to a path is, and only where the search fails.

#include "logic/Solver.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace covpath::logic {
namespace {

constexpr unsigned searchSteps = 300;

} // namespace

/// Those that share a variable with the last one, directly or through others.
std::vector<Term> Solver::connectedToLast(ArrayRef<Term> conjuncts) const {
  IntEqClasses groups(conjuncts.size());
  DenseMap<Term, unsigned> firstUser;
  for (unsigned index = 0; index < conjuncts.size(); ++index) {
    for (SmallVector<Term> work{conjuncts[index]}; !work.empty();) {
      Term term = work.pop_back_val();
      if (terms[term].isConstant())
        continue;
      if (auto [user, isNew] = firstUser.try_emplace(term, index); isNew)
        append_range(work, terms[term].operands());
      else
        groups.join(index, user->second);
    }
  }
  std::vector<Term> connected;
  for (unsigned index = conjuncts.size(); index-- > 0;)
    if (groups.findLeader(index) == groups.findLeader(conjuncts.size() - 1))
      connected.push_back(conjuncts[index]);
  return connected;
}

Truth Solver::ask(ArrayRef<Term> conjuncts, Z3::Limits limits) {
  Z3::Answer answer = z3.check(terms, conjuncts, limits);
  for (auto [variable, value] : answer.values)
    values.set(variable, value);
  return answer.truth;
}

Solver::Decision Solver::decide(ArrayRef<Term> facts, Z3::Limits limits) {
  Decision decision = findDecision(facts, limits);
  if (z3.log)
    z3.log.line("{}(reset)", Z3::toSmtLib(terms, facts, decision.truth));
  return decision;
}

Solver::Decision Solver::findDecision(ArrayRef<Term> facts, Z3::Limits limits) {
  MapVector<Term, size_t> origins;
  for (auto [index, fact] : enumerate(facts)) {
    std::vector<Term> conjuncts;
    terms.flatten(fact, conjuncts);
    for (Term conjunct : conjuncts) {
      if (conjunct == Term::False)
        return {Truth::Unsatisfiable, {index}};
      origins.try_emplace(conjunct, index);
      if (auto *opposite = origins.find(terms.negate(conjunct));
          opposite != origins.end())
        return {Truth::Unsatisfiable, {opposite->second, index}};
    }
  }
  std::vector<Term> active;
  bool isUnsure = false;
  while (true) {
    auto *broken = find_if(origins, [&](const auto &entry) {
      return values.valueOf(entry.first) == 0;
    });
    if (broken == origins.end())
      return {isUnsure ? Truth::Unknown : Truth::Satisfiable};
    if (is_contained(active, broken->first))
      return {Truth::Unknown};
    active.push_back(broken->first);
    if (values.search(active, searchSteps))
      continue;
    std::vector<Term> connected = connectedToLast(active);
    Truth truth = ask(connected, limits);
    if (truth == Truth::Unsatisfiable) {
      Decision decision{truth};
      for (Term conjunct : connected)
        decision.conflict.push_back(origins[conjunct]);
      return decision;
    }
    // The others may still conflict without the one that was too hard.
    if (truth == Truth::Unknown) {
      if (std::exchange(isUnsure, true))
        return {truth};
      active.pop_back();
      origins.erase(broken);
    }
  }
}

} // namespace covpath::logic
