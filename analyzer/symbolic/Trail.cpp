// One real run as formulas over its input.

#include "symbolic/Trail.h"

using namespace llvm;
using covpath::logic::Truth;

namespace covpath::symbolic {
namespace {

constexpr logic::Z3::Limits solverLimits{4000, 400'000};
/// After this many conflicts, all wishes of a rank are given up at once.
constexpr unsigned patientTries = 3;

} // namespace

void Trail::require(Term fact) {
  if (fact != Term::True && valueOf(fact) != 0 && known.insert(fact).second)
    facts.push_back(fact);
}

void Trail::pin(Term term) {
  Term stays = terms.apply(logic::Op::Equal, term, valueOf(term));
  if (stays != Term::True && !known.contains(stays) &&
      !is_contained(pins, stays))
    pins.push_back(stays);
}

std::optional<signature::DataValue> Trail::solve(Moment moment, Term wanted) {
  std::vector<Term> all{wanted};
  append_range(all, unknowns.domain());
  append_range(all, reverse(ArrayRef(facts).take_front(moment.facts)));
  size_t needed = all.size();
  std::vector<Wish> wishes = unknowns.wishes().vec();
  for (Term stays : ArrayRef(pins).take_front(moment.pins))
    wishes.push_back({stays, Wish::Pinned});
  for (unsigned tries = 0;; ++tries) {
    all.resize(needed);
    for (const Wish &wish : wishes)
      all.push_back(wish.condition);
    unknowns.reset();
    factsRead += all.size();
    logic::Solver::Decision decision = solver.decide(all, solverLimits);
    if (decision.truth == Truth::Satisfiable)
      return unknowns.solution();
    std::optional<Wish::Rank> lowest;
    DenseSet<Term> blamed;
    for (size_t index : decision.conflict) {
      if (index < needed)
        continue;
      blamed.insert(all[index]);
      lowest =
          std::min(lowest.value_or(Wish::Usual), wishes[index - needed].rank);
    }
    if (!lowest)
      return std::nullopt;
    std::erase_if(wishes, [&](const Wish &wish) {
      return wish.rank <= *lowest &&
             (tries >= patientTries || blamed.contains(wish.condition));
    });
  }
}

uint64_t Trail::work() const {
  return terms.size() / 3 + factsRead / 3 +
         solver.assignment().evaluations() / 50;
}

} // namespace covpath::symbolic
