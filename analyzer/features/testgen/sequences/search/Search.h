// Looks for sequences that reach new code, or that kill mutants.
//
// It works in rounds. In each, every worker grows its own copy of the corpus
// for a fixed amount of work, and then the copies are merged. So the result
// does not depend on which worker is faster.

#pragma once

#include "support/Clock.h"
#include "testgen/sequences/search/Observers.h"

namespace covpath::testgen::sequences {

struct SearchPlan {
  const Library &library;
  const Vocabulary &vocabulary;
  uint64_t seed;
  size_t parallel;
  Clock::time_point deadline;
  /// What the user has allowed in all. The more, the later it gives up.
  double totalSeconds;
  /// If there are any, the search is for them.
  llvm::BitVector livingMutants;
  const Observers *observers = nullptr;
  /// It is called after each round, and says whether to go on.
  function_ref<bool(const Corpus &, uint64_t runs)> onRound;
  ArrayRef<Sequence> proposals; ///< From elsewhere. They are tried first.
  /// If it is set, most work goes into the sequences that are the simplest in a
  /// class that it gives.
  function_ref<std::vector<uint32_t>(const Sequence &, const Outcome &,
                                     ArrayRef<wire::Visit>)>
      classify = nullptr;
  ArrayRef<OperationId> favoured; ///< They get about half of the calls.
};

/// Returns whether it has ended because it had stopped gaining.
Expected<bool> search(const SearchPlan &plan, Corpus &corpus);

} // namespace covpath::testgen::sequences
