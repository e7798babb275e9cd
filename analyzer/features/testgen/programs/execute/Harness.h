// Decides whether an input of a whole program can be a test.

#pragma once

#include "testgen/programs/execute/Runner.h"

namespace covpath::testgen::programs {

/// What the examples and the user say of the inputs that are legal.
struct Rules {
  Texts validator; ///< A command; or empty.
  uint64_t maxSteps = RunOptions().maxSteps;
  /// An answer must not change if floating-point results are off by this share.
  double roundingError = 0;
  bool allowsBlankAnswers = false;
  /// The answers that show a value which was never computed, but that the
  /// examples have.
  Texts usualOddities;
};

/// Such as "nan", or the least `int`. Empty if the answer has none.
StringRef oddityIn(StringRef answer, ArrayRef<std::string> usual = {});

/// A runner for each of a program's builds.
struct Harness {
  static Expected<Harness> start(const Builds &builds, const Rules &rules);

  /// Whether the answer stays the same under `error`, either way.
  bool isSteady(const Input &input, const Output &output, double error);
  /// Why the validator does not accept it, as a clause; or empty.
  Expected<std::string> validate(const Input &input);
  /// Takes an input that has given `output`. Nothing if it passes the
  /// sanitizers and the validator, and its answer hangs on neither chance nor
  /// rounding.
  Expected<std::optional<Finding>> objectionTo(const Input &input,
                                               const Output &output);
  /// `steps` are those of the run without the mutant.
  bool kills(const Specimen &specimen, uint32_t mutant, uint64_t steps);
  uint64_t work() const;

  const Builds &builds;
  const Rules &rules;
  Runner main, checked;
  std::optional<Runner> mutated;
  Outside outside;
};

} // namespace covpath::testgen::programs
