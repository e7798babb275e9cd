// The path condition of one real run.

#include "testgen/search/symbolic/PathCondition.h"

using namespace llvm;
using covpath::logic::Truth;

namespace covpath::testgen {
namespace {

constexpr logic::Z3::Limits solverLimits{4000, 400'000};
/// After this many conflicts, all preferences of a rank are given up at once.
constexpr unsigned patientTries = 3;

} // namespace

void PathCondition::require(Term fact) {
  if (fact != Term::True && valueOf(fact) != 0 && known.insert(fact).second)
    facts.push_back(fact);
}

void PathCondition::pin(Term term) {
  Term stays = terms.apply(logic::Op::Equal, term, valueOf(term));
  if (stays != Term::True && !known.contains(stays) &&
      !is_contained(pins, stays))
    pins.push_back(stays);
}

std::optional<DataValue> PathCondition::solve(Prefix prefix, Term wanted) {
  std::vector<Term> all{wanted};
  append_range(all, variables.domain());
  append_range(all, reverse(ArrayRef(facts).take_front(prefix.facts)));
  size_t needed = all.size();
  std::vector<Preference> preferences = variables.preferences().vec();
  for (Term stays : ArrayRef(pins).take_front(prefix.pins))
    preferences.push_back({stays, Preference::Pinned});
  for (unsigned tries = 0;; ++tries) {
    all.resize(needed);
    for (const Preference &prefer : preferences)
      all.push_back(prefer.condition);
    variables.reset();
    factsRead += all.size();
    logic::Solver::Decision decision = solver.decide(all, solverLimits);
    if (decision.truth == Truth::Satisfiable)
      return variables.solution();
    std::optional<Preference::Rank> lowest;
    DenseSet<Term> blamed;
    for (size_t index : decision.conflict) {
      if (index < needed)
        continue;
      blamed.insert(all[index]);
      lowest = std::min(lowest.value_or(Preference::Usual),
                        preferences[index - needed].rank);
    }
    if (!lowest)
      return std::nullopt;
    std::erase_if(preferences, [&](const Preference &prefer) {
      return prefer.rank <= *lowest &&
             (tries >= patientTries || blamed.contains(prefer.condition));
    });
  }
}

uint64_t PathCondition::work() const {
  return terms.size() / 3 + factsRead / 3 +
         solver.assignment().evaluations() / 50;
}

} // namespace covpath::testgen
