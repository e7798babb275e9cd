// What the findings on its copies say about a function of the source.

#pragma once

#include "graph/Function.h"
#include "prove/Findings.h"

#include "llvm/ADT/DenseMap.h"

namespace covpath::prove {

/// The nodes of an edge pair. Such short paths are decided first.
inline constexpr size_t shortPathSize = 3;

/// Visits the short parts of a path, shortest first, until `visit` says to
/// stop. A short path is its own last part.
void forEachPart(ArrayRef<uint32_t> path,
                 function_ref<bool(ArrayRef<uint32_t>)> visit);

/// It does not see findings that are added during its life.
class Verdicts {
public:
  Verdicts(const graph::Function &function, Findings &findings)
      : function(function), findings(findings) {}

  /// What stops a proof for all copies, or else the proof that assumes most.
  /// Null if a copy is still to be asked.
  const format::Finding *findingOf(ArrayRef<uint32_t> path);

  /// A path that holds an infeasible part is infeasible, and the shortest part
  /// gives the plainest reason. Null if there is no proof.
  const format::Finding *proofOf(ArrayRef<uint32_t> path);

private:
  const format::Finding *ownProofOf(ArrayRef<uint32_t> path);
  const format::Finding *originOf(const format::Finding &proof);

  const graph::Function &function;
  Findings &findings;
  llvm::DenseMap<std::tuple<uint32_t, uint32_t, uint32_t>,
                 const format::Finding *>
      shortProofs;
};

} // namespace covpath::prove
