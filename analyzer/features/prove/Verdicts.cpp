// What the findings on its copies say about a function of the source.

#include "prove/Verdicts.h"

using namespace llvm;
using covpath::format::Finding;
using covpath::format::Verdict;

namespace covpath::prove {

void forEachPart(ArrayRef<uint32_t> path,
                 function_ref<bool(ArrayRef<uint32_t>)> visit) {
  for (size_t size = 1; size <= shortPathSize; ++size)
    for (size_t first = 0; first + size <= path.size(); ++first)
      if (!visit(path.slice(first, size)))
        return;
}

const Finding *Verdicts::findingOf(ArrayRef<uint32_t> path) {
  const Finding *first = nullptr;
  bool isPending = false;
  for (auto [map, index] : function.copies) {
    const Finding *finding = findings.find(map, index, path);
    if (finding && finding->verdict != Verdict::Infeasible)
      return finding;
    if (!first && !finding)
      return nullptr;
    first = first ? first : finding;
    isPending |= !finding;
  }
  return isPending ? nullptr : first;
}

const Finding *Verdicts::ownProofOf(ArrayRef<uint32_t> path) {
  const Finding *finding = findingOf(path);
  return finding && finding->verdict == Verdict::Infeasible ? originOf(*finding)
                                                            : nullptr;
}

const Finding *Verdicts::proofOf(ArrayRef<uint32_t> path) {
  const Finding *proof = nullptr;
  forEachPart(path, [&](ArrayRef<uint32_t> part) {
    auto at = [&](size_t index) {
      return index < part.size() ? part[index] : UINT32_MAX;
    };
    auto [known, isNew] = shortProofs.try_emplace({at(0), at(1), at(2)});
    if (isNew)
      known->second = ownProofOf(part);
    proof = known->second;
    return !proof;
  });
  return proof || path.size() <= shortPathSize ? proof : ownProofOf(path);
}

/// Code that only dead code leads to is dead for the same reason.
const Finding *Verdicts::originOf(const Finding &proof) {
  if (!proof.causes.empty())
    return &proof;
  const Finding *origin = nullptr;
  for (uint32_t from = 0; from < proof.path.front(); ++from) {
    if (none_of(function.nodes[NodeId{from}].edges,
                [&](const graph::Edge &edge) {
                  return edge.to == NodeId{proof.path.front()};
                }))
      continue;
    const Finding *before = findingOf(from);
    if (!before || before->verdict != Verdict::Infeasible)
      return &proof;
    origin = before;
  }
  return origin ? originOf(*origin) : &proof;
}

} // namespace covpath::prove
