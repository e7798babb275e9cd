// Finds what each result, parameter and variable can ever be, in any order of
// execution, and with that who calls whom.

#pragma once

#include "prove/summaries/Linker.h"

#include "llvm/ADT/DenseSet.h"

namespace covpath::prove {

class ValueFlow {
public:
  /// A call, and a function that it can go to.
  struct Link {
    SymbolId caller;
    const outline::Call *call;
  };
  /// What a variable is set to somewhere.
  struct Store {
    const outline::Access *access;
    MapId map;
  };

  ValueFlow(const Linkage &linkage, const Outlines &outlines, Scope scope);

  /// For a function, whether its `callersOf` are all that it has. For a
  /// variable, whether only the accesses by its name can reach it.
  bool isClosed(SymbolId symbol) const { return facts[symbol].isClosed; }
  /// All that can go to a function, if it is closed. Otherwise those that are
  /// certain to mean it.
  ArrayRef<Link> linksTo(SymbolId function) const {
    return facts[function].links;
  }
  const ValueSet &setOf(MapId map, outline::ValueId value) const {
    return sets[nodeOf(map, value)];
  }
  /// Whether the call can go to code that is not known.
  bool mayGoAnywhere(const outline::Call &call) const {
    return outOfSight.contains(&call);
  }

  /// Empty unless the variable is closed or constant.
  ArrayRef<Store> storesTo(SymbolId variable) const {
    return facts[variable].stores;
  }
  ValueSet contentOf(SymbolId variable, const outline::Extent &extent) const;

private:
  enum class Node : uint32_t {};
  struct Edge {
    Node to;
    outline::Conversion conversion;
  };
  struct Facts {
    bool isClosed = false;
    SmallVector<Link, 0> links;
    SmallVector<Store, 0> stores;
  };

  Node nodeOf(MapId map, outline::ValueId value) const {
    return Node{static_cast<uint32_t>(value) +
                (value < outline::ValueId::FirstOwn ? 0 : firstNodes[map])};
  }
  std::optional<SymbolId> trackedVariable(MapId map, uint32_t index) const;
  void grow(Node node, const ValueSet &set,
            outline::Conversion conversion = {});
  void connect(Node from, Node to, outline::Conversion conversion = {});
  void open(SymbolId function);
  void addSeed(MapId map, const outline::Seed &seed);
  void addLoad(MapId map, const outline::Access &load);
  void addCall(Link link);
  bool enter(Link link, SymbolId callee);
  void leaveSight(Link link);
  void propagate();

  const Linkage &linkage;
  IdVector<SymbolId, Facts> facts;
  IdVector<MapId, uint32_t> firstNodes;
  IdVector<Node, ValueSet> sets;
  IdVector<Node, SmallVector<Edge, 0>> edges;
  /// By the node of their pointer.
  llvm::DenseMap<Node, SmallVector<Link, 1>> indirectCalls;
  llvm::DenseSet<std::pair<const outline::Call *, SymbolId>> entered;
  llvm::DenseSet<const outline::Call *> outOfSight;
  std::vector<Node> changed;
};

} // namespace covpath::prove
