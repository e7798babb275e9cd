// The metadata that ties a function's graph to the bitcode in its map. Each
// operand is an i32.

#ifndef COVPATH_FORMAT_ANCHORS_H
#define COVPATH_FORMAT_ANCHORS_H

namespace covpath::format {

/// On a node's first instruction: the node.
inline constexpr char nodeAnchor[] = "covpath.node";

/// On a decision: pairs of a successor's index and the empty node on that edge.
/// A select, or the jump from the last operand of `&&` or `||` to its phi, has
/// no such successors. There 0 stands for true, and 1 for false.
inline constexpr char edgeAnchor[] = "covpath.edges";

} // namespace covpath::format

#endif
