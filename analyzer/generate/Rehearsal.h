// Runs inputs as their file will: each function's in turn, in one process.

#ifndef COVPATH_GENERATE_REHEARSAL_H
#define COVPATH_GENERATE_REHEARSAL_H

#include "generate/Bench.h"
#include "generate/Tracker.h"

namespace covpath::generate {

struct Performance {
  uint32_t entry;
  const signature::Signature *signature;
  signature::DataValue input;

  harness::Outcome outcome;
  llvm::BitVector covered; ///< Of its own function, in the file's order.
};

/// Sets each one's outcome. It has answered only if it gives one answer by
/// itself, after the others of its function, and after all others. Returns what
/// those cover together, for each tracker.
std::vector<llvm::BitVector>
rehearse(Bench &bench, llvm::ArrayRef<Tracker> trackers,
         llvm::MutableArrayRef<Performance> performances);

} // namespace covpath::generate

#endif
