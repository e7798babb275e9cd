// Compares what a program prints with the answer that a test expects.

#include "run/Answers.h"

#include "support/DebugLog.h"
#include "support/Lines.h"
#include "support/Paths.h"

#include "llvm/ADT/StringExtras.h"

#include <charconv>
#include <cmath>

using namespace llvm;

namespace covpath::run {
namespace {

/// Takes the white space at the start, and returns what counts of it.
StringRef takeBlanks(StringRef &text, Leniency::WhiteSpace rule,
                     std::string &storage) {
  StringRef blanks = text.take_while(isSpace);
  text = text.drop_front(blanks.size());
  if (rule == Leniency::Exact)
    return blanks;
  if (text.empty() || blanks.empty())
    return "";
  if (rule == Leniency::Any)
    return " ";
  storage.assign(blanks.count('\n'), '\n');
  return storage += blanks.substr(blanks.rfind('\n') + 1);
}

/// Takes the decimal number at the start, if there is one.
std::optional<double> takeNumber(StringRef &text) {
  StringRef digits = text.ltrim("-.");
  double number = 0;
  auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (digits.empty() || !isDigit(digits.front()) || error != std::errc())
    return std::nullopt;
  text = text.drop_front(end - text.begin());
  return number;
}

/// Takes a number or else one character from each, if the two match.
bool takeMatch(StringRef &output, StringRef &expected, double tolerance) {
  StringRef outputRest = output, expectedRest = expected;
  std::optional<double> wanted =
      tolerance == 0 ? std::nullopt : takeNumber(expectedRest);
  StringRef piece =
      wanted ? expected.drop_back(expectedRest.size()) : expected.take_front();
  expected = expected.drop_front(piece.size());
  if (!wanted || piece.find_first_of(".eE") == StringRef::npos)
    return !piece.empty() && output.consume_front(piece);
  std::optional<double> got = takeNumber(outputRest);
  output = outputRest;
  // Without the slack, 0.31 would not lie within 0.01 of 0.3.
  constexpr double slack = 1 + 1e-9;
  return got && std::abs(*got - *wanted) <=
                    tolerance * slack * std::max(1.0, std::abs(*wanted));
}

} // namespace

void setAnswer(format::Job &job, const Answer &answer) {
  job.launch.environment.push_back(fmt::format(
      "{}={} {} {} {}{}", answerVariable,
      static_cast<int>(answer.leniency.whiteSpace), answer.leniency.tolerance,
      answer.input.size(), answer.input, answer.output));
}

std::optional<Answer> answerOf(const format::Job &job) {
  for (StringRef setting : job.launch.environment) {
    if (!setting.consume_front(answerVariable) || !setting.consume_front("="))
      continue;
    SmallVector<StringRef, 4> parts;
    setting.split(parts, ' ', 3);
    uint8_t rule = 0;
    double tolerance = 0;
    size_t size = 0;
    if (parts.size() == 4 && to_integer(parts[0], rule) &&
        rule <= Leniency::Any && to_float(parts[1], tolerance) &&
        to_integer(parts[2], size))
      return Answer{parts[3].take_front(size).str(),
                    parts[3].substr(size).str(),
                    {static_cast<Leniency::WhiteSpace>(rule), tolerance}};
  }
  return std::nullopt;
}

std::string expectedText(const Answer &answer) {
  return valueOrLog(readText(answer.output)).value_or("");
}

std::optional<size_t> firstDifference(StringRef output, StringRef expected,
                                      const Leniency &leniency) {
  StringRef rest = expected;
  if (leniency.whiteSpace == Leniency::Any) {
    output = output.ltrim();
    rest = rest.ltrim();
  }
  std::string first, second;
  while (!output.empty() || !rest.empty()) {
    const char *place = rest.begin();
    bool agrees = takeBlanks(output, leniency.whiteSpace, first) ==
                  takeBlanks(rest, leniency.whiteSpace, second);
    if (agrees && !(output.empty() && rest.empty())) {
      place = rest.begin();
      agrees = takeMatch(output, rest, leniency.tolerance);
    }
    if (!agrees)
      return std::count(expected.begin(), place, '\n');
  }
  return std::nullopt;
}

std::string faultOf(StringRef output, const Answer &answer) {
  Expected<std::string> expected = readText(answer.output);
  if (!expected)
    return toString(expected.takeError());
  std::optional<size_t> line =
      firstDifference(output, *expected, answer.leniency);
  // The answer may really hold what `readText` takes out.
  if (!line ||
      !firstDifference(output, contentsOf(answer.output), answer.leniency))
    return "";
  for (auto [rule, name] :
       {std::pair{Leniency::Trailing, "trailing"}, {Leniency::Any, "any"}})
    if (!firstDifference(output, *expected, {rule, answer.leniency.tolerance}))
      return fmt::format(
          "only its white space differs, which --white-space {} allows", name);
  return fmt::format("its output differs at line {}", *line + 1);
}

} // namespace covpath::run
