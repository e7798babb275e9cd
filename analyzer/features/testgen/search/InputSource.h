// Where a search gets its inputs from.

#pragma once

#include "support/DebugLog.h"
#include "testgen/data/Budget.h"
#include "testgen/search/Evaluator.h"
#include "testgen/search/Mutator.h"

#include <unordered_set>

namespace covpath::testgen {

/// What the sources of one search share.
struct SearchState {
  Evaluator &evaluator;
  Budget budget;
  Mutator mutator;
  DebugLog log;
  llvm::BitVector open; ///< The goals that are still worth work.
  /// The corpus: the tests that did something new, in the order of their
  /// finding.
  std::vector<TestCase> passing, failing;
  /// For each open goal that has been reached, the latest test that did.
  std::map<size_t, TestCase> nearMisses;
  std::unordered_set<uint64_t> tried; ///< By `hashOf`.
  /// A source adds what it does outside the harness.
  uint64_t ownWork = 0;
  const uint64_t workBefore = evaluator.harness.work();

  uint64_t work() const {
    return evaluator.harness.work() - workBefore + ownWork;
  }
  bool hasOpenRequirement() const {
    return evaluator.goals.hasRequirement(open);
  }
  /// At random. Later ones are likelier, since they have come farther.
  const TestCase &pick(const std::vector<TestCase> &tests) {
    return tests[std::max(mutator.below(tests.size()),
                          mutator.below(tests.size()))];
  }
};

/// What came of a proposal.
struct Feedback {
  const TestCase &test;
  bool hasAnswered;
  bool isNovel; ///< It has joined the corpus.
  /// If it ran in a new way, unequal integers that it compared.
  ArrayRef<std::pair<uint64_t, uint64_t>> operands;
};

class InputSource {
public:
  using Submit = function_ref<void(const TestCase &)>;

  virtual ~InputSource() = default;
  virtual StringRef name() const = 0;
  /// Submits one round of tests, each of which runs at once. Returns false to
  /// leave the round to the next source.
  virtual bool propose(Submit submit) = 0;
  /// Hears of each test that has run, whichever source proposed it.
  virtual void learn(const Feedback &) {}
};

/// A few small inputs to start from.
std::unique_ptr<InputSource> makeSeeds(SearchState &state);
/// Concolic execution: it solves for inputs that take other branches.
std::unique_ptr<InputSource> makeSolver(SearchState &state);
/// Random changes to the corpus. It always has something to propose.
std::unique_ptr<InputSource> makeFuzzer(SearchState &state);

} // namespace covpath::testgen
