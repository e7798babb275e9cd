// What is known of a model's values besides the conditions of its branches.
//
// Most of it matters to no proof. So the solver is told a lemma only once it
// has found values that break it, and a proof can name the few that it needs.

#pragma once

#include "format/Proofs.h"
#include "logic/Terms.h"
#include "prove/summaries/Knowledge.h"

#include <deque>

namespace covpath::prove {

struct Lemma {
  logic::Term subject; ///< It is of no use unless a formula depends on this.
  logic::Term claim;
  format::Cause cause;
  /// The lemmas that hold only after some code has run form a list.
  const Lemma *previous = nullptr;
  unsigned depth = 0;
};

/// The part that two lists of lemmas have in common.
const Lemma *commonLemmas(const Lemma *a, const Lemma *b);

class Lemmas {
public:
  explicit Lemmas(logic::Terms &terms) : terms(terms) {}

  /// These hold wherever control is, since each is about a new variable.
  std::vector<Lemma> general;
  /// These hold in a run in which nothing fails.
  std::vector<std::pair<Lemma, format::Need>> successes;

  void add(logic::Term subject, logic::Term claim, std::string text) {
    general.push_back(
        {subject, claim, {format::Cause::Known, 0, 0, 0, std::move(text)}});
  }
  /// Says that a new variable stands for a call's result, for what a variable
  /// holds, or for an argument. `caller` is as in a cause.
  void addResult(logic::Term value, const Knowledge &knowledge,
                 SymbolId callee);
  void addContent(logic::Term value, const Knowledge &knowledge,
                  SymbolId variable, const outline::Extent &extent);
  void addArgument(logic::Term value, const ValueSet &set, uint32_t index,
                   uint64_t caller);

  /// Returns the longer list.
  const Lemma *extend(const Lemma *list, Lemma lemma);

private:
  logic::Term isWithin(logic::Term value, const ValueSet &set);

  logic::Terms &terms;
  std::deque<Lemma> listed;
};

} // namespace covpath::prove
