// Runs tests, in programs that hold the functions under test.

#pragma once

#include "testgen/execute/Runner.h"

namespace covpath::testgen {

struct Programs {
  Program main; ///< From the maps' bitcode, with ASan.
  /// From the sources, with UBSan; if they could be compiled.
  std::optional<Program> checked;
  Runner::Settings settings;
};

class Harness {
public:
  /// `subjects` must be those that the programs were built for.
  static Expected<Harness> start(const Programs &programs,
                                 ArrayRef<Subject> subjects);

  /// The quick way: once, in the main program. The second kind of run has other
  /// addresses and other bytes in unset memory.
  void run(TestCase &test, const RunOptions &options, bool isSecond = false) {
    (isSecond ? second : runner).run(test, signatures, options);
  }

  /// The sure way: by itself, in each program, and in the main one again with
  /// other addresses and other bytes in unset memory. It has answered only if
  /// all goes well and its answers repeat. `runner` keeps the first of these
  /// runs.
  void confirm(TestCase &test, uint64_t maxSteps = UINT64_MAX);

  /// In about microseconds.
  uint64_t work() const;

  /// One for each subject. Their shapes may be changed between runs.
  std::vector<Signature> signatures;
  Runner runner;
  /// The sources, as they were compiled here, have given another answer.
  bool sourcesDiffer = false;

private:
  Harness(Runner runner, Runner second)
      : runner(std::move(runner)), second(std::move(second)) {}

  Runner second;
  std::optional<Runner> checker;
};

} // namespace covpath::testgen
