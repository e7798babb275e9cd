// Runs a whole program on one input, each time in a new process.

#pragma once

#include "process/Child.h"
#include "testgen/programs/execute/Builds.h"

namespace covpath::testgen::programs {

struct RunOptions {
  uint64_t maxSteps = 1'000'000;
  bool isTracing = false;
  uint32_t mutant = wire::none;
  double nudge = 1;
};

struct Outcome {
  Output output;
  Finding
      fault; ///< Without its `call`. It has answered if the run has ended well.

  bool hasFinished() const { return fault.kind == Observation::Answered; }
  bool gives(const Output &other) const {
    return hasFinished() && output == other;
  }
};

/// A file in memory.
class MemoryFile {
public:
  MemoryFile();
  MemoryFile(MemoryFile &&other) noexcept
      : descriptor(std::exchange(other.descriptor, -1)) {}
  MemoryFile &operator=(MemoryFile &&other) noexcept {
    std::swap(descriptor, other.descriptor);
    return *this;
  }
  ~MemoryFile();

  /// Also goes back to its start.
  void assign(StringRef bytes) const;
  /// Nothing if it holds more than `most` bytes.
  std::optional<std::string> contents(size_t most) const;

  int descriptor;
};

class Runner {
public:
  /// The second kind differs in addresses and in what unset memory holds.
  static Expected<Runner> start(const Builds &builds, const Build &build,
                                bool isSecond = false);

  Outcome run(const Input &input, const RunOptions &options);

  /// Of the latest run.
  ArrayRef<wire::Visit> visits() const;
  ArrayRef<wire::Read> reads() const;
  std::vector<wire::OperandPair> operands() const;
  ArrayRef<uint8_t> relations() const;
  ArrayRef<uint32_t> touched() const {
    return touchedFeatures(server->shared());
  }
  uint8_t countOf(uint32_t feature) const {
    return server->shared().sequence.counters[feature];
  }
  ArrayRef<uint32_t> infected() const {
    return infectedMutants(server->shared());
  }
  uint64_t steps() const { return server->shared().reply.steps; }

  /// A count of what it has done, in about microseconds.
  uint64_t work = 0;

private:
  Runner(const Builds &builds, const Build &build, bool isSecond)
      : builds(&builds), build(&build), isSecond(isSecond) {}

  Error startServer();
  bool setArguments(const Input &input);

  const Builds *builds;
  const Build *build;
  bool isSecond;
  MemoryFile in, out;
  std::unique_ptr<Server> server;
};

/// Runs the user's own programs as they are, but confined.
class Outside {
public:
  Outside(const Builds &builds, const std::string &name);

  /// Fails if the command cannot start.
  Expected<Outcome> run(ArrayRef<std::string> command, const Input &input);

  uint64_t work = 0; ///< As that of a `Runner`.

private:
  const Builds &builds;
  std::string folder, inputFile;
};

} // namespace covpath::testgen::programs
