// A function of the source and its graph, in the terms that reports use.

#pragma once

#include "graph/Files.h"

namespace covpath::graph {

/// Line 0 means that only the file is known.
struct Location {
  FileId file{};
  uint32_t line = 0, column = 0;

  auto operator<=>(const Location &) const = default;
};

struct Edge {
  NodeId to;
  /// "true", "case 3", "default" and so on; empty if its node decides nothing.
  std::string outcome;
  /// The outcome as a clause, such as "`n < 2` is true".
  std::string clause;
  bool isExcluded = false;
};

struct Node {
  Location location;
  Location decision;
  std::string condition; ///< Empty if it has none, or no text is known.
  std::string subject;   ///< How the clauses of its edges start.
  std::vector<Edge> edges;
  bool isEntry = false, isExcluded = false;
  /// Control can come from elsewhere in the call: it is a handler, or a
  /// `setjmp`.
  bool resumes = false;
  format::TargetOrder order{};
  std::vector<Location> lines; ///< Those of any copy, with column 0.
  /// The tokens of a two-way decision's condition, if the source spells it out.
  std::optional<source::Span> conditionSpan;
  std::string code; ///< Its first statement, if it has no condition.
  /// For a node with no code, the `return`, `break` or the like that it is.
  std::optional<Location> jump;

  /// Where a reader would look for it.
  const Location &shownAt() const { return jump ? *jump : location; }
};

/// The conditions that `&&` and `||` join into one decision of MC/DC.
struct Formula {
  format::Formula shape;
  /// If it is not branched on. Its edges say its outcomes, and lead nowhere.
  std::optional<Node> lastOperand;
};

/// A `break`, `continue`, `goto` or `return` on a line that has no other code.
struct Jump {
  Location location;
  NodeId node;
  std::optional<NodeId> to; ///< If it lies on an edge, and not within the node.
  bool isFolded = false;    ///< It has no instruction, so no map lists it.

  auto operator<=>(const Jump &) const = default;
};

/// A function of a map.
struct CopyId {
  MapId map;
  uint32_t index;
};

using Nodes = IdVector<NodeId, Node>;

struct Function {
  std::string id;
  std::string name;
  /// The names of all its instantiations. `name` is the first.
  std::vector<std::string> instances;
  Location location;
  Nodes nodes;
  /// The lines on which any copy has code, sorted, with column 0.
  std::vector<Location> lines;
  std::string symbol;         ///< Of the first copy.
  std::vector<CopyId> copies; ///< None, if nothing that was compiled uses it.
  bool callsSetjmp = false;
  std::vector<Formula> formulas; ///< Those of any copy.
  std::vector<Jump> jumps;       ///< Likewise, sorted.

  /// The shown paths of its lines' files. Empty if all lie in its own.
  std::map<FileId, std::string> fileNames;

  /// "line 4", or "line 4 of calc.y" if the number alone could mislead.
  std::string lineName(const Location &line) const {
    auto file = fileNames.find(line.file);
    return file == fileNames.end()
               ? fmt::format("line {}", line.line)
               : fmt::format("line {} of {}", line.line, file->second);
  }

  /// The last with code in its own file.
  uint32_t lastLine() const {
    uint32_t last = location.line;
    for (const Location &line : lines)
      if (line.file == location.file)
        last = std::max(last, line.line);
    return last;
  }

  size_t edgeCount() const {
    size_t count = 0;
    for (const Node &node : nodes)
      count += node.edges.size();
    return count;
  }
};

inline IdVector<NodeId, std::vector<NodeId>>
predecessorsIn(const Nodes &nodes) {
  IdVector<NodeId, std::vector<NodeId>> predecessors(nodes.size());
  for (NodeId node : nodes.ids())
    for (const Edge &edge : nodes[node].edges)
      predecessors[edge.to].push_back(node);
  return predecessors;
}

/// Calls `visit(from, edge, closesLoop)` for each edge, depth first.
void forEachEdge(const Nodes &nodes, const auto &visit) {
  enum State : uint8_t { NotYet, UnderWay, Done };
  IdVector<NodeId, State> states(nodes.size());
  std::vector<std::pair<NodeId, size_t>> stack;
  for (NodeId root : nodes.ids()) {
    if (states[root] == NotYet)
      stack.emplace_back(root, 0);
    while (!stack.empty()) {
      auto [node, index] = stack.back();
      const std::vector<Edge> &edges = nodes[node].edges;
      states[node] = index == edges.size() ? Done : UnderWay;
      if (index == edges.size()) {
        stack.pop_back();
        continue;
      }
      ++stack.back().second;
      NodeId to = edges[index].to;
      visit(node, edges[index], states[to] == UnderWay);
      if (states[to] == NotYet)
        stack.emplace_back(to, 0);
    }
  }
}

/// The edge's index in its node; or the number of edges there, if it is none.
inline size_t edgeIndex(const Function &function, NodeId from, NodeId to) {
  const std::vector<Edge> &edges = function.nodes[from].edges;
  return std::ranges::find(edges, to, &Edge::to) - edges.begin();
}

inline const Edge &edgeBetween(const Function &function, NodeId from,
                               NodeId to) {
  auto edge = std::ranges::find(function.nodes[from].edges, to, &Edge::to);
  COVPATH_ASSERT(edge != function.nodes[from].edges.end(),
                 "a path must follow edges");
  return *edge;
}

} // namespace covpath::graph
