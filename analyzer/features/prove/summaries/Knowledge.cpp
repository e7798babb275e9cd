// All that a proof of one scope may assume about functions and variables.

#include "prove/summaries/Knowledge.h"

using namespace llvm;

namespace covpath::prove {
namespace {

/// In instructions, as clang wrote them.
constexpr uint64_t maxHelperSize = 400, maxCompactSize = 20'000;
/// A larger file has too many functions to spend that much on each.
constexpr uint64_t maxCompactMapSize = 6000;

} // namespace

Knowledge::Knowledge(const Linkage &linkage, const Outlines &outlines,
                     Scope scope)
    : linkage(linkage), scope(scope), values(linkage, outlines, scope),
      effects(findEffects(linkage, values)), live(linkage.symbols.size()),
      isMainFirst(scope == Scope::Program && linkage.isProgram &&
                  outlines.isComplete() && !linkage.hasOwnAllocator) {
  for (MapId map : outlines.byMap.ids()) {
    const outline::Outline &one = outlines.byMap[map];
    for (const outline::Seed &seed : one.seeds)
      if (seed.isAddress && one.symbols[seed.number].name.ends_with("alloc"))
        addressed.emplace(map, one.symbols[seed.number].name);
    for (const outline::Symbol &user : one.symbols) {
      // A section can list functions to run at the start, too.
      bool isList = user.name == "llvm.global_ctors" ||
                    (user.isOpaque && user.kind != outline::Symbol::Function);
      for (uint32_t used : user.uses) {
        isMainUsed |= one.symbols[used].name == "main";
        isMainFirst &=
            !isList || one.symbols[used].kind != outline::Symbol::Function;
      }
    }
  }
  findLive();
  findTreeSizes();
}

void Knowledge::findTreeSizes() {
  treeSizes.resize(linkage.symbols.size());
  for (unsigned depth = 0; depth <= maxCallDepth; ++depth) {
    IdVector<SymbolId, uint64_t> deeper(treeSizes.size());
    for (SymbolId id : linkage.symbols.ids()) {
      deeper[id] += linkage[id].stored->size;
      for (const ValueFlow::Link &link : values.linksTo(id))
        deeper[link.caller] += std::min(treeSizes[id], maxCompactSize);
    }
    treeSizes = std::move(deeper);
  }
  std::map<MapId, uint64_t> mapSizes;
  for (const Symbol &symbol : linkage.symbols)
    mapSizes[symbol.map] += symbol.stored->size;
  for (SymbolId id : linkage.symbols.ids())
    isInSmallMap.push_back(mapSizes[linkage[id].map] <= maxCompactMapSize);
}

bool Knowledge::isCompact(SymbolId function) const {
  return treeSizes[function] <= maxCompactSize &&
         isInSmallMap[indexOf(function)];
}

bool Knowledge::mayBeFollowed(SymbolId function) const {
  return linkage[function].definition == function &&
         (linkage[function].stored->size <= maxHelperSize ||
          isCompact(function));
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
    for (uint32_t used : function.stored->uses)
      if (std::optional<SymbolId> definition =
              linkage[linkage.symbolAt(function.map, used)].definition)
        usedFromOutside.set(indexOf(*definition));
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
