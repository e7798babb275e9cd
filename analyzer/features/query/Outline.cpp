// Finds what the graph alone says of a query.
//
// Each count, and the order, is a small automaton. An edge stays only if each
// of them has an accepting path through it. Taking them one by one keeps the
// work polynomial.

#include "query/Outline.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using covpath::scenario::Point;

namespace covpath::query {
namespace {

/// A greater count stands for "many".
constexpr uint32_t maxExactCount = 40;

struct Automaton {
  uint32_t stateCount;    ///< It starts in state 0.
  uint32_t leastAccepted; ///< It accepts this one and all later ones.
  /// Takes a state and a point. Beyond the last state, it has failed.
  std::function<uint32_t(uint32_t, size_t)> next;
};

class Product {
public:
  Product(const graph::Function &function, const Query &query)
      : function(function), query(query), inNode(function.nodes.size()) {
    for (auto [index, point] : enumerate(query.points)) {
      if (!isShown(point))
        continue;
      if (point.footprint.node)
        inNode[*point.footprint.node].push_back(index);
      for (Arc arc : point.footprint.arcs)
        onArc[arc].push_back(index);
    }
    for (auto [node, points] : zip(function.nodes, inNode))
      std::ranges::stable_sort(
          points, {}, [&, &lines = node.lines](size_t point) {
            return find(lines, query.points[point].probe.line) - lines.begin();
          });
  }

  bool isShown(const Point &point) const {
    return query.isOwn(point) && point.footprint.isKnown();
  }

  /// Returns false if no path is accepted.
  bool narrow(const Automaton &automaton, Arcs &viable) const {
    size_t states = automaton.stateCount;
    auto idOf = [&](NodeId node, uint32_t state) {
      return static_cast<size_t>(node) * states + state;
    };
    struct Step {
      size_t from;
      std::optional<Arc> arc;
    };
    std::vector<std::vector<Step>> stepsInto(function.nodes.size() * states);
    BitVector reached(stepsInto.size()), leadsOn = reached;
    std::vector<size_t> work{0}, ends;
    for (reached.set(0); !work.empty();) {
      size_t id = work.back();
      work.pop_back();
      auto node = static_cast<NodeId>(id / states);
      auto go = [&](NodeId to, uint32_t state, std::optional<Arc> arc) {
        if (state >= states)
          return;
        stepsInto[idOf(to, state)].push_back({id, arc});
        if (!reached[idOf(to, state)])
          work.push_back(idOf(to, state));
        reached.set(idOf(to, state));
      };
      SmallVector<uint32_t> passed{static_cast<uint32_t>(id % states)};
      for (size_t point : inNode[node])
        passed.push_back(advance(automaton, passed.back(), point));
      bool mayLeave = query.earlyExits.contains(node);
      for (uint32_t state : ArrayRef(passed).take_back(
               mayLeave ? passed.size() : function.nodes[node].edges.empty())) {
        if (state >= automaton.leastAccepted && state < states)
          ends.push_back(id);
        for (NodeId handler : mayLeave ? handlers() : std::vector<NodeId>())
          go(handler, state, std::nullopt);
      }
      for (const graph::Edge &edge : function.nodes[node].edges)
        if (Arc arc{node, edge.to}; viable.contains(arc))
          go(edge.to,
             advance(automaton, passed.back(),
                     onArc.contains(arc) ? ArrayRef(onArc.at(arc))
                                         : ArrayRef<size_t>()),
             arc);
    }
    viable.clear();
    for (work = ends; !work.empty();) {
      size_t id = work.back();
      work.pop_back();
      for (const Step &step :
           leadsOn[id] ? ArrayRef<Step>() : ArrayRef(stepsInto[id])) {
        work.push_back(step.from);
        if (step.arc)
          viable.insert(*step.arc);
      }
      leadsOn.set(id);
    }
    return !ends.empty();
  }

private:
  static uint32_t advance(const Automaton &automaton, uint32_t state,
                          ArrayRef<size_t> points) {
    for (size_t point : points)
      state =
          state < automaton.stateCount ? automaton.next(state, point) : state;
    return state;
  }

  std::vector<NodeId> handlers() const {
    std::vector<NodeId> all = function.nodes.ids();
    std::erase_if(all,
                  [&](NodeId node) { return !function.nodes[node].resumes; });
    return all;
  }

  const graph::Function &function;
  const Query &query;
  IdVector<NodeId, std::vector<size_t>> inNode;
  std::map<Arc, std::vector<size_t>> onArc;
};

} // namespace

std::optional<Arcs> outline(const graph::Function &function, const Query &query,
                            Arcs viable) {
  // After a `longjmp`, only a part of a node runs.
  if (function.callsSetjmp)
    return viable;
  Product product(function, query);
  std::vector<Automaton> automata;
  std::vector<size_t> order;
  for (auto [index, point] : enumerate(query.points)) {
    if (!product.isShown(point))
      continue;
    if (query.isOrdered && point.least != 0)
      order.push_back(index);
    // With a condition, any run of the line may be no visit.
    bool hasMost = point.most <= maxExactCount && point.probe.condition.empty();
    uint32_t least = std::min(point.least, maxExactCount),
             last = hasMost ? point.most : least;
    automata.push_back(
        {last + 1, least, [=, own = index](uint32_t state, size_t visited) {
           return visited == own && (hasMost || state < last) ? state + 1
                                                              : state;
         }});
  }
  auto length = static_cast<uint32_t>(order.size());
  automata.push_back({length + 1, length, [&](uint32_t state, size_t visited) {
                        return state < length && order[state] == visited
                                   ? state + 1
                                   : state;
                      }});
  for (size_t before = SIZE_MAX;
       std::exchange(before, viable.size()) != viable.size();)
    if (!all_of(automata, [&](const Automaton &automaton) {
          return product.narrow(automaton, viable);
        }))
      return std::nullopt;
  return viable;
}

} // namespace covpath::query
