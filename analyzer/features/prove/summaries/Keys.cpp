// A key covers the code of a function and of all that can be followed from it,
// the summaries of whatever that code names, and likewise its callers.

#include "prove/summaries/Keys.h"

#include "prove/summaries/Chains.h"

#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace covpath::prove {
namespace {

uint64_t combine(std::initializer_list<uint64_t> parts) {
  uint64_t hash = 0;
  for (uint64_t part : parts)
    hash = format::mix(hash + 1, part);
  return hash;
}

} // namespace

Keys::Keys(const Knowledge &knowledge)
    : knowledge(knowledge), linkage(knowledge.linkage) {}

/// The name of a string literal depends on how many came before it.
uint64_t Keys::nameOf(SymbolId symbol) const {
  const outline::Symbol &stored = *linkage[symbol].stored;
  return stored.kind == outline::Symbol::Constant ? stored.hash
                                                  : xxHash64(stored.name);
}

/// Several files can have a static symbol of one name. The file's own are told
/// apart without its path, so that copies in other files get the same key.
uint64_t Keys::placeOf(SymbolId symbol, MapId from) const {
  MapId map = linkage[symbol].map;
  return map == from ? 0 : linkage.pathHashes[map];
}

uint64_t Keys::hashOf(const ValueSet &set, MapId from) const {
  uint64_t hash = set.rest;
  for (uint64_t number : set.numbers)
    hash = combine({hash, number});
  for (SymbolId function : set.functions)
    hash += combine({nameOf(function), placeOf(function, from)});
  return hash;
}

uint64_t Keys::summaryOf(SymbolId id) {
  auto [entry, isNew] = summaries.try_emplace(id);
  if (!isNew)
    return entry->second;
  const Symbol &symbol = linkage[id];
  const Effects &effects = knowledge.effectsOf(id);
  bool isPrivate = !symbol.isFunction() && knowledge.values.isClosed(id);
  uint64_t hash =
      combine({nameOf(id), static_cast<uint64_t>(symbol.stored->binding),
               symbol.definition.has_value(), symbol.stored->type,
               symbol.library.traits, isPrivate,
               isPrivate && knowledge.isUsedFromOutside(id),
               !symbol.isFunction() && knowledge.isPristine(id), effects.reach,
               effects.setsErrno, effects.setsOpenVariable,
               hashOf(knowledge.resultOf(id), symbol.map)});
  for (unsigned variable : effects.variables)
    hash += combine(
        {nameOf(SymbolId{variable}), placeOf(SymbolId{variable}, symbol.map)});
  for (const outline::Target &target : effects.parameters)
    hash += combine({target.index, target.extent.offset, target.extent.size});
  std::set<uint64_t> stores;
  for (auto [store, map] : knowledge.values.storesTo(id))
    stores.insert(combine(
        {store->kind, store->extent.offset, store->extent.stride,
         store->extent.size,
         hashOf(knowledge.values.setOf(map, store->value), symbol.map)}));
  for (uint64_t store : stores)
    hash = combine({hash, store});
  return entry->second = hash;
}

/// The definitions that it names, or can call through a pointer.
SmallVector<SymbolId> Keys::usedBy(SymbolId id) const {
  SmallVector<SymbolId> used;
  for (uint32_t index : linkage[id].stored->uses) {
    SymbolId use = linkage.symbolAt(linkage[id].map, index);
    used.push_back(linkage[use].definition.value_or(use));
  }
  if (std::optional<std::vector<SymbolId>> pointees = knowledge.pointeesOf(id))
    append_range(used, *pointees);
  return used;
}

uint64_t Keys::codeOf(SymbolId id) {
  const Symbol &symbol = linkage[id];
  bool hasIndirectCall = any_of(symbol.stored->calls, [](const auto &call) {
    return call.kind == outline::Call::Indirect;
  });
  uint64_t hash =
      combine({symbol.stored->hash, knowledge.isCompact(id),
               knowledge.pointeesOf(id).has_value(),
               symbol.stored->copies && linkage.hasOwnCopying,
               hasIndirectCall && knowledge.pointsTo(symbol.map, "malloc"),
               hasIndirectCall && knowledge.pointsTo(symbol.map, "realloc")});
  for (SymbolId used : usedBy(id))
    hash = combine({hash, summaryOf(used), placeOf(used, symbol.map)});
  return hash;
}

/// Tarjan's search for cycles, whose members all get one closure. Returns the
/// first place in `unfinished` that the symbol leads back to.
uint32_t Keys::visit(SymbolId id) {
  if (closures.contains(id))
    return UINT32_MAX;
  auto [entry, isNew] = places.try_emplace(id, unfinished.size());
  uint32_t place = entry->second, first = place;
  if (!isNew)
    return place;
  unfinished.push_back(id);
  auto followedFrom = [&](SymbolId user) {
    SmallVector<SymbolId> used = usedBy(user);
    erase_if(used, [&](SymbolId one) {
      return linkage[one].isFunction() && !knowledge.mayBeFollowed(one);
    });
    return used;
  };
  for (SymbolId used : followedFrom(id))
    first = std::min(first, visit(used));
  if (first < place)
    return first;
  uint64_t hash = 0;
  ArrayRef<SymbolId> members = ArrayRef(unfinished).drop_front(place);
  for (SymbolId member : members) {
    uint64_t own = codeOf(member);
    for (SymbolId used : followedFrom(member))
      own = combine({own, closures.lookup(used)});
    hash += own;
  }
  for (SymbolId member : members)
    closures[member] = combine({hash, linkage[member].stored->hash});
  unfinished.resize(place);
  return UINT32_MAX;
}

uint64_t Keys::closureOf(SymbolId id) {
  visit(id);
  return closures.lookup(id);
}

uint64_t Keys::contextOf(SymbolId function, size_t depth) {
  if (auto known = contexts.find({function, depth}); known != contexts.end())
    return known->second;
  uint64_t hash = closureOf(function);
  if (knowledge.scope != Scope::Function && knowledge.startsProgram(function))
    hash = combine({hash, 1});
  if (!knowledge.values.isClosed(function))
    return hash;
  const Symbol &symbol = linkage[function];
  hash = combine({hash, knowledge.callersOf(function).size()});
  for (outline::ValueId parameter : symbol.stored->parameters)
    hash = combine({hash, hashOf(knowledge.values.setOf(symbol.map, parameter),
                                 symbol.map)});
  // A chain of one has the loosest limits. At the end of any chain, another may
  // start in order to bound a recursion.
  if (depth < 2 * maxChainLength)
    for (bool endsRecursion : {false, true})
      for (const Chain &chain :
           Chain::of(function, knowledge).extensions(knowledge, endsRecursion))
        hash += combine({contextOf(chain.outermost(), depth + 1), chain.size,
                         placeOf(chain.outermost(), symbol.map)});
  return contexts[{function, depth}] = hash;
}

uint64_t Keys::of(SymbolId function) { return contextOf(function, 1); }

} // namespace covpath::prove
