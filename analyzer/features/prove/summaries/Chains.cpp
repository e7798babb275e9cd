// The chains of calls that lead to a function.

#include "prove/summaries/Chains.h"

using namespace llvm;

namespace covpath::prove {
namespace {

/// The limits for a function's own callers, and for those further out.
constexpr size_t maxCallers = 24, maxOuterCallers = 8;
constexpr uint64_t maxSize = 20'000, maxOuterSize = 10'000;

} // namespace

std::vector<Chain> Chain::extensions(const Knowledge &knowledge) const {
  bool isFirst = functions.size() == 1;
  std::vector<Knowledge::Caller> callers = knowledge.callersOf(outermost());
  if (functions.size() == maxChainLength ||
      callers.size() > (isFirst ? maxCallers : maxOuterCallers) ||
      count(functions, outermost()) > 1)
    return {};
  std::vector<Chain> longer;
  for (auto [caller, callCount] : callers) {
    Chain &chain = longer.emplace_back(
        functions, knowledge.linkage[caller].stored->size + callCount * size);
    chain.functions.push_back(caller);
    if (chain.size > (isFirst ? maxSize : maxOuterSize))
      return {};
  }
  std::ranges::stable_sort(longer, {}, &Chain::size);
  return longer;
}

} // namespace covpath::prove
