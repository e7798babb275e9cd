// Finds the assignments that a condition reads, so that a reason can name them.
//
// It goes by the source's text, so it misses what a macro or another pointer
// assigns. No proof rests on it.

#pragma once

#include "prove/Sources.h"

namespace covpath::prove {

struct Assignment {
  graph::Location location;
  NodeId node;
  std::string text;    ///< As in "found = 1".
  bool isCall = false; ///< As in "reset(&state)", whose callee may assign it.
};

/// Those that reach the decision along the path, or on any way to the path's
/// start. It looks no further back than a decision among `tested` that reads
/// the same variable. They come in source order, and are none if they are many.
std::vector<Assignment> assignmentsReadBy(const graph::Function &function,
                                          Sources &sources, NodeId decision,
                                          ArrayRef<uint32_t> path,
                                          const std::set<NodeId> &tested);

} // namespace covpath::prove
