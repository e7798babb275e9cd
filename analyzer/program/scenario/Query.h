// A path query as plain data: some points that one call of a function must
// visit.

#pragma once

#include "graph/Project.h"

namespace covpath::scenario {

/// An edge of a function's graph.
using Arc = std::pair<NodeId, NodeId>;
using Arcs = std::set<Arc>;

Arcs arcsOf(const graph::Function &function);

/// Something that can happen in a function, and that its code can be made to
/// report.
struct Probe {
  enum Kind : uint8_t {
    Visit,
    Start, ///< A run begins that may end in a visit.
    Unwind ///< An exception leaves the function. It has no line.
  };

  FunctionId function{};
  graph::Location line;
  /// For an outcome: the edges that give it, the first node of its condition,
  /// and that condition's tokens, if they are known.
  Arcs arcs;
  NodeId decision{};
  std::optional<source::Span> span;
  std::string condition; ///< With its macros expanded; or empty.
  Kind kind = Visit;

  Probe start() const {
    return {function, line, arcs, decision, span, "", Start};
  }
  bool operator==(const Probe &) const = default;
};

/// What shows a point's place in a path of the graph: a node, or some edges.
struct Footprint {
  std::optional<NodeId> node;
  Arcs arcs;

  bool isKnown() const { return node || !arcs.empty(); }
};

inline constexpr uint32_t anyNumber = UINT32_MAX;

struct Point {
  std::string text;    ///< As it was given.
  std::string rest;    ///< What follows the line in that.
  std::string meaning; ///< As a clause, without the line and the count.
  Probe probe;
  uint32_t least = 1, most = anyNumber;
  Footprint footprint;
};

struct Query {
  FunctionId function{};
  std::vector<Point> points;
  bool isOrdered = false;
  /// The nodes in which a call may end early, as by an exception or `exit`.
  std::set<NodeId> earlyExits;

  bool isOwn(const Point &point) const {
    return point.probe.function == function;
  }
  /// The point that must have had a visit before this one has, if any.
  std::optional<size_t> predecessorOf(size_t point) const;
  /// Whether that lies on the same line. One run must not then count for both.
  bool needsStart(size_t point) const;
  /// All that a run must report, each once.
  std::vector<Probe> probes() const;
};

/// Follows one call, and says whether it satisfies a query.
class Monitor {
public:
  explicit Monitor(const Query &query)
      : query(&query), states(query.points.size()) {}

  void start(size_t point) { states[point].isArmed = isDue(point); }
  void visit(size_t point);

  uint64_t visitsTo(size_t point) const { return states[point].visits; }
  /// Whether it has had a visit in its turn, or needs none.
  bool isInOrder(size_t point) const;
  bool isMet(size_t point) const;
  bool isSatisfied() const;

private:
  bool isDue(size_t point) const;

  struct State {
    uint64_t visits = 0;
    bool isArmed = false, isDone = false;
  };
  const Query *query;
  SmallVector<State, 4> states;
};

} // namespace covpath::scenario
