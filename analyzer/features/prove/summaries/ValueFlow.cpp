// Sets grow along the outlines' flows until nothing changes, as in Andersen's
// analysis of pointers. A function stays closed until its address escapes.

#include "prove/summaries/ValueFlow.h"

#include <numeric>

using namespace llvm;

namespace covpath::prove {
namespace {

using outline::Access, outline::Extent, outline::ValueId;

enum class Overlap : uint8_t { None, Exact, Partial };

Overlap overlapOf(const Extent &a, const Extent &b) {
  if (a.size == 0 || b.size == 0)
    return Overlap::Partial;
  auto period = static_cast<int64_t>(std::gcd(a.stride, b.stride));
  uint64_t ahead = b.offset - a.offset;
  if (period != 0)
    ahead = (static_cast<int64_t>(ahead) % period + period) % period;
  if (ahead == 0 && a.size == b.size &&
      (period == 0 || a.size <= static_cast<uint64_t>(period)))
    return Overlap::Exact;
  return ahead < a.size || period - ahead < b.size ? Overlap::Partial
                                                   : Overlap::None;
}

} // namespace

ValueFlow::ValueFlow(const Linkage &linkage, const Outlines &outlines,
                     Scope scope)
    : linkage(linkage), facts(linkage.symbols.size()) {
  uint32_t count = static_cast<uint32_t>(ValueId::FirstOwn);
  for (const outline::Outline &one : outlines.byMap)
    firstNodes.add(std::exchange(count, count + one.valueCount));
  sets.resize(count);
  edges.resize(count);
  sets[nodeOf({}, ValueId::Any)] = ValueSet::any();
  sets[nodeOf({}, ValueId::NonZero)].rest = ValueSet::NonZero;

  for (SymbolId id : linkage.symbols.ids()) {
    const Symbol &symbol = linkage[id];
    facts[id].isClosed = true;
    if (!symbol.closedIn || *symbol.closedIn > scope)
      open(id);
  }
  for (MapId map : outlines.byMap.ids()) {
    for (const Access &access : outlines.byMap[map].accesses) {
      if (access.kind < Access::Store)
        continue;
      std::optional<SymbolId> variable = trackedVariable(map, access.variable);
      if (variable)
        facts[*variable].stores.push_back({&access, map});
      if (!variable || !isClosed(*variable))
        connect(nodeOf(map, access.value), nodeOf(map, ValueId::Escaped));
    }
  }
  for (MapId map : outlines.byMap.ids()) {
    const outline::Outline &one = outlines.byMap[map];
    for (const outline::Seed &seed : one.seeds)
      addSeed(map, seed);
    for (const outline::Flow &flow : one.flows)
      connect(nodeOf(map, flow.from), nodeOf(map, flow.to), flow.conversion);
    for (const Access &access : one.accesses)
      if (access.kind < Access::Store)
        addLoad(map, access);
  }
  for (SymbolId id : linkage.symbols.ids())
    for (const outline::Call &call : linkage[id].stored->calls)
      addCall({id, &call});
  propagate();
}

std::optional<SymbolId> ValueFlow::trackedVariable(MapId map,
                                                   uint32_t index) const {
  std::optional<SymbolId> variable =
      linkage[linkage.symbolAt(map, index)].definition;
  return variable && !linkage[*variable].isFunction() &&
                 (isClosed(*variable) ||
                  linkage[*variable].stored->kind == outline::Symbol::Constant)
             ? variable
             : std::nullopt;
}

void ValueFlow::grow(Node node, const ValueSet &set,
                     outline::Conversion conversion) {
  if (node == nodeOf({}, ValueId::Escaped))
    for (SymbolId function : to_vector(set.functions))
      open(function);
  else if (node > nodeOf({}, ValueId::Escaped) &&
           sets[node].add(set, conversion))
    changed.push_back(node);
}

void ValueFlow::connect(Node from, Node to, outline::Conversion conversion) {
  if (from > nodeOf({}, ValueId::Escaped))
    edges[from].push_back({to, conversion});
  grow(to, sets[from], conversion);
}

void ValueFlow::open(SymbolId function) {
  if (!std::exchange(facts[function].isClosed, false))
    return;
  const Symbol &symbol = linkage[function];
  for (ValueId parameter : symbol.stored->parameters)
    grow(nodeOf(symbol.map, parameter), ValueSet::any());
  connect(nodeOf(symbol.map, symbol.stored->result),
          nodeOf(symbol.map, ValueId::Escaped));
}

void ValueFlow::addSeed(MapId map, const outline::Seed &seed) {
  Node node = nodeOf(map, seed.value);
  if (!seed.isAddress)
    return grow(node, {{seed.number}});
  const Symbol &symbol = linkage[linkage.symbolAt(map, seed.number)];
  for (SymbolId other : symbol.namesakes)
    open(other);
  grow(node, symbol.definition ? ValueSet{{}, {*symbol.definition}}
                               : ValueSet::any());
}

void ValueFlow::addLoad(MapId map, const Access &load) {
  Node node = nodeOf(map, load.value);
  std::optional<SymbolId> variable = trackedVariable(map, load.variable);
  bool isSet = false;
  for (auto [store, storeMap] :
       variable ? storesTo(*variable) : ArrayRef<Store>()) {
    Overlap overlap = overlapOf(load.extent, store->extent);
    Node stored = nodeOf(storeMap, store->value);
    isSet |= overlap != Overlap::None;
    if (overlap == Overlap::None)
      continue;
    if (store->kind == Access::Clear) {
      grow(node, {{0}});
      continue;
    }
    connect(overlap == Overlap::Exact ? stored : nodeOf(map, ValueId::Any),
            node);
    if (overlap != Overlap::Exact || load.kind != Access::LoadPointer)
      connect(stored, nodeOf(map, ValueId::Escaped));
  }
  if (!isSet)
    grow(node, ValueSet::any());
}

ValueSet ValueFlow::contentOf(SymbolId variable, const Extent &extent) const {
  ValueSet content;
  for (auto [store, map] : storesTo(variable)) {
    Overlap overlap = overlapOf(extent, store->extent);
    if (overlap == Overlap::Partial && store->kind != Access::Clear)
      return ValueSet::any();
    if (overlap != Overlap::None)
      content.add(store->kind == Access::Clear ? ValueSet{{0}}
                                               : setOf(map, store->value));
  }
  return content;
}

/// Passes the arguments, if the call fits the callee.
bool ValueFlow::enter(Link link, SymbolId callee) {
  const Symbol &target = linkage[callee];
  if (!target.hasBody() || target.stored->type != link.call->type) {
    open(callee);
    return false;
  }
  facts[callee].links.push_back(link);
  ArrayRef<ValueId> parameters = target.stored->parameters;
  for (auto [index, argument] : enumerate(link.call->arguments))
    connect(nodeOf(linkage[link.caller].map, argument),
            nodeOf(target.map, index < parameters.size() && isClosed(callee)
                                   ? parameters[index]
                                   : ValueId::Escaped));
  connect(nodeOf(target.map, target.stored->result),
          nodeOf(linkage[link.caller].map, link.call->result));
  return true;
}

void ValueFlow::leaveSight(Link link) {
  if (!outOfSight.insert(link.call).second)
    return;
  MapId map = linkage[link.caller].map;
  for (ValueId argument : link.call->arguments)
    connect(nodeOf(map, argument), nodeOf(map, ValueId::Escaped));
  grow(nodeOf(map, link.call->result), ValueSet::any());
}

void ValueFlow::addCall(Link link) {
  MapId map = linkage[link.caller].map;
  if (link.call->kind == outline::Call::Indirect) {
    Node pointer = nodeOf(map, link.call->pointer);
    indirectCalls[pointer].push_back(link);
    changed.push_back(pointer);
    return;
  }
  const Symbol &callee = linkage[linkage.symbolAt(map, link.call->callee)];
  for (SymbolId other : callee.namesakes)
    if (isClosed(other))
      enter(link, other);
  if (!callee.definition || !enter(link, *callee.definition))
    leaveSight(link);
}

void ValueFlow::propagate() {
  while (!changed.empty()) {
    std::vector<Node> round = std::exchange(changed, {});
    llvm::sort(round);
    round.erase(llvm::unique(round), round.end());
    for (Node node : round) {
      const ValueSet set = sets[node];
      // An escape can add edges.
      for (size_t index = 0; index < edges[node].size(); ++index)
        grow(edges[node][index].to, set, edges[node][index].conversion);
      for (Link link : indirectCalls.lookup(node)) {
        if (set.rest != ValueSet::Nothing ||
            set.numbers.size() > (set.hasZero() ? 1 : 0))
          leaveSight(link);
        for (SymbolId callee : set.functions)
          if (entered.insert({link.call, callee}).second &&
              !enter(link, callee))
            leaveSight(link);
      }
    }
  }
}

} // namespace covpath::prove
