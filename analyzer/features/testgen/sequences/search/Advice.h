// Gets the numbers and texts for some of a library's calls from a language
// model. The search supplies the objects that those calls need.

#pragma once

#include "testgen/search/Adviser.h"
#include "testgen/sequences/execute/Runner.h"
#include "testgen/sequences/search/Composer.h"

namespace covpath::testgen::sequences {

class Advice {
public:
  Advice(Adviser &adviser, const graph::Project &project,
         const Coverage &coverage, const Library &library,
         const Vocabulary &vocabulary, ArrayRef<OperationId> only = {});

  /// Asks about the few public functions whose arguments matter most. With
  /// `covered`, it asks for what that leaves open. Returns a sequence for each
  /// input that is legal.
  Expected<std::vector<Sequence>> ask(const llvm::BitVector *covered,
                                      const Corpus &corpus, Runner &runner,
                                      Notes &notes);

  ModelTally tally;
  /// The calls that it has given, without their objects.
  std::vector<Call> calls;

private:
  Adviser &adviser;
  const graph::Project &project;
  const Coverage &coverage;
  const Interface &interface;
  const Vocabulary &vocabulary;
  std::vector<std::pair<OperationId, FunctionId>> subjects;
};

/// Whether one of its calls has the numbers and texts of one of `given`.
bool usesAny(const Sequence &sequence, ArrayRef<Call> given);

} // namespace covpath::testgen::sequences
