// Finds which of a function's requirements a run in the harness covers.

#ifndef COVPATH_GENERATE_TRACKER_H
#define COVPATH_GENERATE_TRACKER_H

#include "criteria/Coverage.h"
#include "criteria/PathMatcher.h"
#include "format/Harness.h"

#include "llvm/ADT/BitVector.h"

namespace covpath::generate {

class Tracker {
public:
  /// `entry` is the function's number in the harness.
  Tracker(const store::Data &data, const graph::Project &project,
          const criteria::Coverage &coverage, graph::FunctionId id,
          graph::CopyId copy, uint32_t entry);

  /// Sets the bits of the requirements, by their index within the function.
  void mark(llvm::ArrayRef<format::harness::Visit> visits,
            llvm::BitVector &covered) const;

  const graph::Function &function;
  const llvm::ArrayRef<criteria::Requirement> requirements;
  const uint32_t entry;

private:
  struct Call;

  void advance(Call &call, uint32_t node, llvm::BitVector &covered) const;
  void leave(Call &call, uint32_t lastStage, llvm::BitVector &covered) const;

  const format::Function &stored;
  std::optional<criteria::PathMatcher> matcher;
  criteria::PairIndex pairs;
};

} // namespace covpath::generate

#endif
