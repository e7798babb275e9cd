// Adds calls that show the state in which a sequence has left its objects.

#pragma once

#include "testgen/sequences/execute/Runner.h"
#include "testgen/sequences/search/Corpus.h"

namespace covpath::testgen::sequences {

class Observers {
public:
  Observers() = default;
  /// Finds for each class the observers that tell the most of the corpus's
  /// objects apart. The harness needs its checked program.
  Observers(Harness &harness, const Corpus &corpus);

  /// Takes a sequence that runs cleanly, and returns one that does.
  Sequence observed(Harness &harness, Sequence sequence) const;

private:
  IdVector<ClassId, std::vector<OperationId>> best;
};

} // namespace covpath::testgen::sequences
