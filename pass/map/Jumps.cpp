// Lists a function's jumps.

#include "map/Jumps.h"

#include "support/Compat.h"

#include <map>

using namespace llvm;

namespace covpath::pass {

std::vector<format::Jump> listJumps(const Function &function,
                                    const SourceGraph &graph,
                                    ArrayRef<NodeSites> sites,
                                    SourceFiles &files) {
  // What clang emits after a statement can have the statement's place too.
  std::map<format::Place, const Instruction *> firstAt;
  for (const BasicBlock &block : function)
    firstAt.emplace(files.placeOf(block.getTerminator()->getDebugLoc()),
                    block.getTerminator());
  std::vector<format::Jump> jumps;
  auto add = [&](ArrayRef<PassedJump> passed, format::Jump jump,
                 bool isRecordedFirst) {
    for (const PassedJump &one : passed) {
      jump.place = files.placeOf(one.at->getDebugLoc());
      jump.isSure = one.isOnEveryWay && !(isRecordedFirst && one.followsCall);
      if (jump.place.line != 0 && firstAt[jump.place] == one.at)
        jumps.push_back(jump);
    }
  };
  for (auto [id, node] : indexed(graph.nodes)) {
    auto number = static_cast<uint32_t>(id);
    for (auto [item, stage] : zip(node.items, sites[id].stagesAfter))
      add(item.jumpsAfter, {.node = number, .stage = stage}, true);
    for (const SourceEdge &edge : node.edges)
      add(edge.outcome.destination.jumps, {.node = number, .to = edge.to},
          graph.nodes[edge.to].items.empty());
  }
  return jumps;
}

} // namespace covpath::pass
