// Runs sequences of calls in a library's programs, and says what came of them.

#pragma once

#include "testgen/sequences/data/Sequence.h"
#include "testgen/sequences/execute/Library.h"

namespace covpath::testgen::sequences {

struct RunOptions {
  /// More nodes than a test should take.
  static constexpr uint64_t searchSteps = 200'000;

  bool isFresh = false; ///< In a process that has run nothing yet.
  bool isTracing = false;
  /// As the test is written: no call is skipped, and none is added to free.
  bool isExact = false;
  bool keepsGlobals = false; ///< As the latest run has left them.
  /// It also notes what may depend on the time or on chance.
  bool keepsUnsteady = false;
  uint32_t mutant = wire::none;
  uint64_t maxSteps = searchSteps;
};

struct Outcome {
  enum Kind : uint8_t { Clean, Leaks, Faults, TooLong, Blocked };

  Kind kind = Clean;
  Fault fault; ///< Without its calls. Only if it has not finished.
  /// Only ASan has noticed the fault, so a plain build might go on.
  bool needsSanitizer = false;
  uint32_t call = 0; ///< The one at which it has ended.
  std::vector<Check> checks;
  std::vector<Variable> freed; ///< In order.
  /// The calls that were left out, because a variable was null or freed.
  llvm::BitVector skipped;
  std::vector<uint16_t> allocations; ///< How many each call has made.
  uint64_t changedGlobals = 0;       ///< A bit for each, modulo 64.

  bool hasFinished() const { return kind <= Leaks; }
  /// Whether a test with these checks would pass.
  bool passes(ArrayRef<Check> expected) const;
};

class Runner {
public:
  /// The second kind differs in addresses and in what unset memory holds.
  static Expected<Runner> start(const Library &library, const Program &program,
                                bool isSecond = false);

  Outcome run(const Sequence &sequence, const RunOptions &options = {});

  /// Of the latest run.
  ArrayRef<wire::Visit> visits() const;
  ArrayRef<uint32_t> touched() const {
    return touchedFeatures(server->shared());
  }
  uint8_t countOf(uint32_t feature) const;
  ArrayRef<uint32_t> infected() const {
    return infectedMutants(server->shared());
  }
  uint64_t steps() const { return server->shared().reply.steps; }

  /// A count of what it has done, in about microseconds.
  uint64_t work() const;

private:
  Runner(const Library &library, const Program &program, bool isSecond)
      : library(&library), program(&program), isSecond(isSecond) {}

  bool encode(const Sequence &sequence);
  wire::Operand operandOf(const Sequence &sequence, const Call &call,
                          size_t index, std::string &literals) const;
  void decode(const Sequence &sequence, Outcome &outcome) const;
  void describeFailure(Server::Result result, Outcome &outcome) const;

  const Library *library;
  const Program *program;
  bool isSecond;
  std::unique_ptr<Server> server;
  uint64_t spent = 0;
  uint64_t renewal = 0; ///< When `spent` passes it, a new worker starts.
};

/// A runner for each of a library's programs.
struct Harness {
  /// The search needs no `checked`.
  static Expected<Harness> start(const Library &library, bool needsChecked);

  /// Takes a sequence that has run cleanly, and adds the calls that free. It
  /// has no checks yet.
  std::optional<Test> withFreeing(Sequence sequence,
                                  const Outcome &outcome) const;
  /// Whether the test fails under the mutant. It runs for at most a multiple of
  /// `steps`, which it has taken without the mutant.
  bool kills(const Test &test, uint32_t mutant, uint64_t steps);
  uint64_t work() const;

  const Interface &interface;
  Runner main;
  std::optional<Runner> checked, mutated;
};

} // namespace covpath::testgen::sequences
