// All that a proof of one scope may assume about functions and variables.

#include "prove/summaries/Knowledge.h"

using namespace llvm;

namespace covpath::prove {

Knowledge::Knowledge(const Linkage &linkage, const Outlines &outlines,
                     Scope scope)
    : linkage(linkage), scope(scope), values(linkage, outlines, scope),
      effects(findEffects(linkage, values)), live(linkage.symbols.size()) {
  for (MapId map : outlines.byMap.ids()) {
    const outline::Outline &one = outlines.byMap[map];
    for (const outline::Seed &seed : one.seeds)
      if (seed.isAddress && one.symbols[seed.number].name.ends_with("alloc"))
        addressed.emplace(map, one.symbols[seed.number].name);
    for (const outline::Symbol &user : one.symbols)
      for (uint32_t used : user.uses)
        isMainUsed |= one.symbols[used].name == "main";
  }
  findLive();
}

/// A function that can be replaced has no effects to go by, so this goes by
/// what each function names.
void Knowledge::findLive() {
  IdVector<SymbolId, SmallVector<SymbolId, 0>> callees(linkage.symbols.size());
  std::vector<SymbolId> roots, mains;
  for (SymbolId id : linkage.symbols.ids()) {
    if (values.isClosed(id))
      for (const ValueFlow::Link &link : values.linksTo(id))
        callees[link.caller].push_back(id);
    else if (linkage[id].hasBody())
      (startsProgram(id) ? mains : roots).push_back(id);
  }
  auto spread = [&](std::vector<SymbolId> work) {
    while (!work.empty()) {
      SymbolId function = work.back();
      work.pop_back();
      if (isLive(function))
        continue;
      live.set(indexOf(function));
      append_range(work, callees[function]);
    }
  };
  spread(std::move(roots));
  for (unsigned index : live.set_bits()) {
    const Symbol &function = linkage[SymbolId{index}];
    for (const outline::Target &target : function.stored->writes)
      if (target.kind == outline::Target::Variable)
        if (std::optional<SymbolId> variable =
                linkage[linkage.symbolAt(function.map, target.index)]
                    .definition)
          setFromOutside.set(indexOf(*variable));
  }
  spread(std::move(mains));
}

bool Knowledge::startsProgram(SymbolId function) const {
  const outline::Symbol &stored = *linkage[function].stored;
  return stored.name == "main" && !isMainUsed &&
         stored.binding != outline::Binding::Local;
}

const ValueSet &Knowledge::resultOf(SymbolId function) const {
  std::optional<SymbolId> definition = linkage[function].definition;
  const Symbol &symbol = linkage[definition.value_or(function)];
  return values.setOf(symbol.map, definition ? symbol.stored->result
                                             : outline::ValueId::Any);
}

std::optional<std::vector<SymbolId>>
Knowledge::pointeesOf(SymbolId function) const {
  ValueSet all;
  for (const outline::Call &call : linkage[function].stored->calls) {
    if (call.kind != outline::Call::Indirect)
      continue;
    if (values.mayGoAnywhere(call))
      return std::nullopt;
    all.add(values.setOf(linkage[function].map, call.pointer));
  }
  return std::vector(all.functions.begin(), all.functions.end());
}

std::vector<Knowledge::Caller> Knowledge::callersOf(SymbolId function) const {
  std::map<SymbolId, uint32_t> counts;
  if (values.isClosed(function))
    for (const ValueFlow::Link &link : values.linksTo(function))
      if (isLive(link.caller))
        ++counts[link.caller];
  std::vector<Caller> callers;
  callers.reserve(counts.size());
  for (auto [caller, count] : counts)
    callers.push_back({caller, count});
  return callers;
}

} // namespace covpath::prove
