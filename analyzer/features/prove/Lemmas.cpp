// What is known of a model's values besides the conditions of its branches.

#include "prove/Lemmas.h"

#include "graph/Names.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using covpath::logic::Op;
using covpath::logic::Term;

namespace covpath::prove {
namespace {

/// So many of a list's latest lemmas are searched for one that is the same.
constexpr unsigned maxRepeatDistance = 16;

/// Clang names a static local of C after its function, and may add a number.
std::string shownName(const Symbol &symbol) {
  auto [function, local] = StringRef(symbol.stored->name).split('.');
  StringRef name = local.split('.').first;
  if (name.empty() || isDigit(name.front()))
    name = function;
  return graph::Name(name.str()).qualified;
}

} // namespace

const Lemma *commonLemmas(const Lemma *a, const Lemma *b) {
  while (a && b && a != b)
    if (a->depth > b->depth)
      a = a->previous;
    else
      b = b->previous;
  return a == b ? a : nullptr;
}

const Lemma *Lemmas::extend(const Lemma *list, Lemma lemma) {
  const Lemma *old = list;
  for (unsigned count = 0; old && count < maxRepeatDistance;
       ++count, old = old->previous)
    if (old->claim == lemma.claim)
      return list;
  lemma.previous = list;
  lemma.depth = list ? list->depth + 1 : 0;
  return &listed.emplace_back(std::move(lemma));
}

std::pair<Term, std::string> Lemmas::isWithin(Term value, const ValueSet &set) {
  std::string numbers = set.text(terms.widthOf(value));
  if (numbers.empty())
    return {terms.negate(terms.apply(Op::Equal, value, 0)),
            "something other than 0"};
  Term any = Term::False;
  for (uint64_t number : set.numbers)
    any = terms.either(any, terms.apply(Op::Equal, value, number));
  return {any, numbers};
}

void Lemmas::addResult(Term value, const Knowledge &knowledge,
                       SymbolId callee) {
  if (const ValueSet &set = knowledge.resultOf(callee); set.tellsSomething()) {
    auto [claim, values] = isWithin(value, set);
    add(value, claim,
        fmt::format("`{}` always returns {}",
                    shownName(knowledge.linkage[callee]), values));
  }
}

void Lemmas::addContent(Term value, const Knowledge &knowledge,
                        SymbolId variable, const outline::Extent &extent) {
  if (ValueSet set = knowledge.values.contentOf(variable, extent);
      set.tellsSomething()) {
    auto [claim, values] = isWithin(value, set);
    bool isWhole = all_of(knowledge.values.storesTo(variable),
                          [&](const ValueFlow::Store &store) {
                            return store.access->extent == extent;
                          });
    add(value, claim,
        fmt::format("{}`{}` always holds {}", isWhole ? "" : "that part of ",
                    shownName(knowledge.linkage[variable]), values));
  }
}

void Lemmas::addArgument(Term value, const ValueSet &set, uint32_t index,
                         uint64_t caller) {
  if (!set.tellsSomething())
    return;
  auto [claim, values] = isWithin(value, set);
  general.push_back(
      {value, claim, {format::Cause::Argument, index, 0, caller, values}});
}

} // namespace covpath::prove
