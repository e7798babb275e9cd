// Describes a function's graph in Graphviz's language.

#pragma once

#include "coverage/Coverage.h"

namespace covpath::draw {

/// Short, and with no control character.
struct Label {
  std::string place; ///< "line 7", "line 7, exit".
  std::string code;  ///< Its condition, or else its first statement; or empty.
};

Label labelOf(const graph::Function &function, NodeId node);
std::string labelOf(const graph::Edge &edge);

/// It is drawn as a requirement of this status would be.
struct Look {
  Status status;
  StringRef name;
};
/// A drawing for people. `lookOf` takes a node, or the two ends of an edge.
std::string colouredDot(const graph::Project &project, FunctionId id,
                        StringRef legend,
                        function_ref<Look(ArrayRef<NodeId>)> lookOf);
/// Both coverages are of the same tests.
std::string colouredDot(const graph::Project &project, FunctionId id,
                        const Coverage &nodes, const Coverage &edges);

/// Only boxes with room for the labels in a monospaced font of 12 points, for a
/// page that does its own drawing.
std::string bareDot(const graph::Project &project, FunctionId id);

} // namespace covpath::draw
