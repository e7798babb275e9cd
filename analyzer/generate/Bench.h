// The running programs in which inputs are tried, and then confirmed.

#ifndef COVPATH_GENERATE_BENCH_H
#define COVPATH_GENERATE_BENCH_H

#include "harness/Runner.h"

namespace covpath::generate {

struct Programs {
  harness::Program main; ///< From the maps' bitcode, with ASan.
  /// From the sources, with UBSan; if they could be compiled.
  std::optional<harness::Program> checked;
  harness::Runner::Settings settings;
};

class Bench {
public:
  static llvm::Expected<Bench> start(const Programs &programs);

  /// Runs the input by itself in each program, and in the main one twice. It
  /// has answered only if all goes well, and its answer repeats. The latest
  /// call of `runner` is then the first of these.
  harness::Outcome confirm(uint32_t entry,
                           const signature::Signature &signature,
                           const signature::DataValue &input,
                           uint64_t maxSteps = UINT64_MAX);

  /// In about microseconds.
  uint64_t work() const;

  harness::Runner runner;
  /// The sources, as they were compiled here, have given another answer.
  bool sourcesDiffer = false;

private:
  Bench(harness::Runner runner, harness::Runner second)
      : runner(std::move(runner)), second(std::move(second)) {}

  harness::Runner second;
  std::optional<harness::Runner> checker;
};

} // namespace covpath::generate

#endif
