// The chains of calls that lead to a function.

#include "prove/summaries/Chains.h"

using namespace llvm;

namespace covpath::prove {
namespace {

struct Limits {
  size_t callers;
  uint64_t size;
};
/// For a function's own callers, for those further out, and for compact ones.
constexpr Limits firstLimits{24, 20'000}, outerLimits{6, 3000},
    compactLimits{24, 100'000};

} // namespace

size_t Chain::repeats() const {
  return find_if(reverse(functions),
                 [&](SymbolId one) { return one != outermost(); }) -
         functions.rbegin();
}

Chain Chain::calledBy(Knowledge::Caller caller,
                      const Knowledge &knowledge) const {
  Chain chain{functions, knowledge.linkage[caller.function].stored->size +
                             caller.callCount * size};
  chain.functions.push_back(caller.function);
  return chain;
}

std::vector<Chain> Chain::extensions(const Knowledge &knowledge,
                                     bool endsRecursion) const {
  std::vector<Knowledge::Caller> callers = knowledge.callersOf(outermost());
  size_t allowed = endsRecursion ? repeats() : 1;
  if (functions.size() >= maxChainLength ||
      static_cast<size_t>(count(functions, outermost())) > allowed)
    return {};
  std::vector<Chain> longer;
  for (Knowledge::Caller caller : callers) {
    if (endsRecursion && caller.function == outermost())
      continue;
    Limits limits = functions.size() == 1 ? firstLimits : outerLimits;
    if (knowledge.isCompact(caller.function))
      limits = compactLimits;
    if (longer.emplace_back(calledBy(caller, knowledge)).size > limits.size ||
        callers.size() > limits.callers)
      return {};
  }
  std::ranges::stable_sort(longer, {}, &Chain::size);
  return longer;
}

} // namespace covpath::prove
