// Chooses the tests of a whole program from what the search has found.

#pragma once

#include "testgen/execute/Tracker.h"
#include "testgen/programs/search/Explorer.h"

namespace covpath::testgen::programs {

struct Candidate : Specimen {
  std::vector<uint32_t> requirements; ///< Those that it covers.
  bool isPinned = false;
  bool isSample = false; ///< It was drawn at random.
};

/// Runs each again, to see what it covers.
std::vector<Candidate> candidatesOf(ArrayRef<const Specimen *> specimens,
                                    Harness &harness, const Trackers &trackers);

struct Choice {
  std::vector<Candidate> tests; ///< By origin, and then the shortest first.
  llvm::BitVector killed;
};

/// The fewest that cover all that the candidates do, and the pinned ones.
Choice chooseFewest(ArrayRef<Candidate> candidates);

/// Takes the pinned ones, and then whatever adds most, up to `most` tests. A
/// requirement counts most. A mutant or a class counts less each time, and a
/// new pair of classes or requirements counts a little. Before it takes an
/// input, it tries to change it into one that adds more. The last fifth of the
/// room is for samples.
Expected<Choice> chooseStrongest(std::vector<Candidate> candidates, size_t most,
                                 Explorer &explorer, const Trackers &trackers,
                                 Clock::time_point deadline);

} // namespace covpath::testgen::programs
