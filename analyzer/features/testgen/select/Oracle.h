// Gives tests their expected answers. The oracle is the code itself, so an
// answer stands only if it is the same however the file of tests is run.

#pragma once

#include "testgen/execute/Harness.h"
#include "testgen/execute/Tracker.h"

namespace covpath::testgen {

/// `tests` are in the order of their file. One has answered only if it gives
/// the same answer by itself, after the others of its function, and after all
/// others. Sets what each covers, and returns what all cover together for each
/// tracker.
std::vector<llvm::BitVector> recordAnswers(Harness &harness,
                                           ArrayRef<Tracker> trackers,
                                           ArrayRef<TestCase *> tests);

} // namespace covpath::testgen
