// Compares what a program prints with the answer that a test expects.

#pragma once

#include "format/Run.h"
#include "support/Support.h"

#include <optional>

namespace covpath::run {

/// How an output may differ from its answer.
struct Leniency {
  enum WhiteSpace : uint8_t {
    Exact,
    Trailing, ///< Not at the end of a line, or of the text.
    Any       ///< It only separates words.
  };
  WhiteSpace whiteSpace = Exact;
  /// For the answer's numbers that have a point or an exponent. It is absolute
  /// below 1, and relative above.
  double tolerance = 0;
};

struct Answer {
  std::string input, output; ///< The absolute paths of the two files.
  Leniency leniency;
};

/// A job keeps its answer in this variable of its launch, so that run files
/// store it. The program never sees it.
inline constexpr llvm::StringLiteral answerVariable = "COVPATH_ANSWER";
/// It stops a program that prints without end.
inline constexpr uint64_t maxAnswerBytes = 64 << 20;

void setAnswer(format::Job &job, const Answer &answer);
std::optional<Answer> answerOf(const format::Job &job);

/// As `readText` gives it; empty if it cannot be read.
std::string expectedText(const Answer &answer);
/// The index of the first line of `expected` that the output does not match.
std::optional<size_t> firstDifference(StringRef output, StringRef expected,
                                      const Leniency &leniency);
/// What is wrong with the output, as a clause; or empty.
std::string faultOf(StringRef output, const Answer &answer);

} // namespace covpath::run
