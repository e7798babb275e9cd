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

Term Lemmas::isWithin(Term value, const ValueSet &set) {
  if (!set.isOfNumbers())
    return terms.negate(terms.apply(Op::Equal, value, 0));
  Term any = Term::False;
  for (uint64_t number : set.numbers)
    any = terms.either(any, terms.apply(Op::Equal, value, number));
  return any;
}

void Lemmas::addResult(Term value, const Knowledge &knowledge,
                       SymbolId callee) {
  if (const ValueSet &set = knowledge.resultOf(callee); set.tellsSomething())
    add(value, isWithin(value, set),
        fmt::format("`{}` {}", shownName(knowledge.linkage[callee]),
                    set.text("returns", terms.widthOf(value))));
}

void Lemmas::addContent(Term value, const Knowledge &knowledge,
                        SymbolId variable, const outline::Extent &extent) {
  ValueSet set = knowledge.values.contentOf(variable, extent);
  if (!set.tellsSomething())
    return;
  bool isWhole = all_of(knowledge.values.storesTo(variable),
                        [&](const ValueFlow::Store &store) {
                          return store.access->extent == extent;
                        });
  add(value, isWithin(value, set),
      fmt::format("{}`{}` {}", isWhole ? "" : "that part of ",
                  shownName(knowledge.linkage[variable]),
                  set.text("holds", terms.widthOf(value))));
}

void Lemmas::addArgument(Term value, const ValueSet &set, uint32_t index,
                         uint64_t caller) {
  if (set.tellsSomething())
    general.push_back({value,
                       isWithin(value, set),
                       {format::Cause::Argument, index, 0, caller,
                        set.text("gets", terms.widthOf(value))}});
}

} // namespace covpath::prove
