// The metadata that the plugin adds to the bitcode in a map. The anchors tie a
// function's graph to its instructions, and each of their operands is an i32.

#pragma once

namespace covpath::format {

/// On a node's first instruction: the node.
inline constexpr char nodeAnchor[] = "covpath.node";

/// On a decision: pairs of a successor's index and the empty node on that edge.
/// A select, or the jump from the last operand of `&&` or `||` to its phi, has
/// no such successors. There 0 stands for true, and 1 for false.
inline constexpr char edgeAnchor[] = "covpath.edges";

/// On the jump from a last operand that is not branched on: the node of its
/// formula's first condition.
inline constexpr char operandAnchor[] = "covpath.operand";

/// On an instruction with mutants: the indexes of its sites in its function.
inline constexpr char siteAnchor[] = "covpath.sites";

/// Named metadata with one node of strings: the flags of the compile command
/// that decide what the source means. Older maps lack it.
inline constexpr char compileFlags[] = "covpath.flags";

/// Likewise, the flags that decide what code is made of it, such as `-O2`.
inline constexpr char codeFlags[] = "covpath.code-flags";

} // namespace covpath::format
