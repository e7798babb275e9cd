// Finds how far two versions of a function do the same, by walking both graphs
// from their entries for as long as the nodes are equal. This is Rothermel and
// Harrold's safe test selection.

#pragma once

#include "versions/Digest.h"

namespace covpath::versions {

/// Why each symbol of the older module no longer does what it did; or empty.
using Causes = IdVector<SymbolId, std::string>;

class NodeMatch {
public:
  struct Side {
    const format::Function &graph;
    const FunctionDigest &code;
  };

  /// `ownCause` is given where the function's own code differs.
  NodeMatch(const Side &before, const Side &after, const Causes &causes,
            std::string ownCause);

  /// Renumbers the event's nodes for the newer version. If the event ran
  /// something that has changed, it returns why; and otherwise nothing.
  std::string carry(format::Event &event) const;

private:
  using Edge = std::pair<uint32_t, uint32_t>;

  std::string compare(const Region &old, const Region &now);
  void follow(uint32_t from, const Region &old, const Region &now);
  std::string pair(uint32_t old, uint32_t now);

  Side before, after;
  const Causes &causes;
  std::string ownCause, entryCause;
  /// Each holds at most one partner for a node or a local, and the reverse.
  std::map<uint32_t, uint32_t> nodes, locals, localsBack;
  std::set<uint32_t> taken;
  std::vector<uint32_t> waiting;
  std::map<Edge, std::string> changedEdges;
};

} // namespace covpath::versions
