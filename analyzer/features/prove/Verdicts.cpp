// What the findings on its copies say about a function of the source.

#include "prove/Verdicts.h"

#include "format/Vectors.h"

using namespace llvm;
using covpath::format::Finding;
using covpath::format::Verdict;

namespace covpath::prove {

void forEachPart(ArrayRef<uint32_t> path,
                 function_ref<bool(ArrayRef<uint32_t>)> visit) {
  for (size_t size = 1; size <= shortPathSize; ++size)
    for (size_t first = 0; first + size <= path.size(); ++first)
      if (!format::isOperandOutcome(path[first]) &&
          !visit(path.slice(first, size)))
        return;
}

const Finding *Verdicts::findingOf(ArrayRef<uint32_t> path) {
  const Finding *widest = nullptr;
  bool isPending = false;
  auto rank = [](const Finding *proof) {
    return std::pair(proof->scope, proof->scope == Scope::Function
                                       ? 0
                                       : proof->causes.size());
  };
  for (graph::CopyId copy : function.copies) {
    const Finding *finding = findings.find(copy, path);
    if (finding && finding->verdict != Verdict::Infeasible)
      return finding;
    if (!widest && !finding)
      return nullptr;
    if (finding && (!widest || rank(finding) > rank(widest)))
      widest = finding;
    isPending |= !finding;
  }
  return isPending ? nullptr : widest;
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
  if (any_of(proof.causes, [](const format::Cause &cause) {
        return cause.kind != format::Cause::Call;
      }))
    return &proof;
  const Finding *origin = nullptr;
  for (uint32_t from = 0; from < proof.path.front(); ++from) {
    if (none_of(function.nodes[NodeId{from}].edges,
                [&](const graph::Edge &edge) {
                  return edge.to == NodeId{proof.path.front()};
                }))
      continue;
    const Finding *before = findingOf(from);
    if (!before || before->verdict != Verdict::Infeasible ||
        before->scope != proof.scope)
      return &proof;
    origin = before;
  }
  return origin ? originOf(*origin) : &proof;
}

} // namespace covpath::prove
