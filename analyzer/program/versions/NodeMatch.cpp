// Finds how far two versions of a function do the same.

#include "versions/NodeMatch.h"

using namespace llvm;

namespace covpath::versions {
namespace {

constexpr uint32_t outside = format::Arrival::outside;

/// Only then does an event mean the same for both.
bool areProbedAlike(const format::Node &a, const format::Node &b) {
  auto probes = [](const format::Node &node) {
    return std::tuple(node.isEntry, node.isCheckpoint, node.marks, node.ending,
                      node.edges.size());
  };
  return probes(a) == probes(b);
}

/// The formula with probes that starts at a node; or null.
const format::Formula *probedFormulaAt(const format::Function &function,
                                       uint32_t node) {
  auto found = find_if(function.formulas, [&](const format::Formula &formula) {
    return formula.conditions.front().node == node;
  });
  return found == function.formulas.end() || format::idCountOf(*found) == 0
             ? nullptr
             : &*found;
}

bool areProbedAlike(const format::Formula *a, const format::Formula *b) {
  if (!a || !b)
    return a == b;
  return a->probesAll == b->probesAll &&
         a->endsUnbranched() == b->endsUnbranched() &&
         std::ranges::equal(a->conditions, b->conditions, {},
                            &format::Condition::next, &format::Condition::next);
}

} // namespace

NodeMatch::NodeMatch(const Side &before, const Side &after,
                     const Causes &causes, std::string ownCause)
    : before(before), after(after), causes(causes),
      ownCause(std::move(ownCause)) {
  entryCause = compare(before.code.prologue, after.code.prologue);
  if (entryCause.empty())
    follow(outside, before.code.prologue, after.code.prologue);
  for (size_t next = 0; next < waiting.size(); ++next) {
    uint32_t node = waiting[next];
    follow(node, before.code.nodes[node], after.code.nodes[nodes[node]]);
  }
}

/// If they are equal, their locals are partners from now on.
std::string NodeMatch::compare(const Region &old, const Region &now) {
  if (old.hash != now.hash || old.locals.size() != now.locals.size() ||
      old.exits.size() != now.exits.size())
    return ownCause;
  for (auto [a, b] : zip(old.locals, now.locals))
    if (locals.contains(a) ? locals[a] != b : localsBack.contains(b))
      return ownCause;
  for (SymbolId used : old.uses)
    if (!causes[used].empty())
      return causes[used];
  for (auto [a, b] : zip(old.locals, now.locals)) {
    locals[a] = b;
    localsBack[b] = a;
  }
  return "";
}

std::string NodeMatch::pair(uint32_t old, uint32_t now) {
  if (auto known = nodes.find(old); known != nodes.end())
    return known->second == now ? "" : ownCause;
  if (old >= before.code.nodes.size() || now >= after.code.nodes.size() ||
      taken.contains(now) ||
      !areProbedAlike(before.graph.nodes[old], after.graph.nodes[now]) ||
      !areProbedAlike(probedFormulaAt(before.graph, old),
                      probedFormulaAt(after.graph, now)))
    return ownCause;
  std::string cause = compare(before.code.nodes[old], after.code.nodes[now]);
  if (cause.empty()) {
    nodes[old] = now;
    taken.insert(now);
    waiting.push_back(old);
  }
  return cause;
}

void NodeMatch::follow(uint32_t from, const Region &old, const Region &now) {
  for (auto [a, b] : zip(old.exits, now.exits)) {
    std::string cause = pair(a, b);
    if (cause.empty())
      continue;
    changedEdges[{from, a}] = cause;
    // A trace does not say from where an exception came to a handler.
    if (a != 0)
      changedEdges[{outside, a}] = cause;
  }
}

std::string NodeMatch::carry(format::Event &event) const {
  if (!entryCause.empty())
    return entryCause;
  if (event.kind == format::Event::Vector) {
    auto root = nodes.find(
        before.graph.formulas[event.formula].conditions.front().node);
    if (root == nodes.end())
      return ownCause;
    event.formula = probedFormulaAt(after.graph, root->second) -
                    after.graph.formulas.data();
  }
  for (auto [at, node] : enumerate(event.path)) {
    auto edge =
        changedEdges.find({at == 0 ? outside : event.path[at - 1], node});
    if (edge != changedEdges.end() &&
        (at != 0 || event.known == 0 || !nodes.contains(node)))
      return edge->second;
  }
  for (auto [at, node] : enumerate(event.path)) {
    auto partner = nodes.find(node);
    if (partner == nodes.end())
      return ownCause;
    node = partner->second;
    if (at != 0 &&
        !is_contained(map_range(after.graph.nodes[event.path[at - 1]].edges,
                                std::mem_fn(&format::Edge::to)),
                      node))
      return ownCause;
  }
  return "";
}

} // namespace covpath::versions
