// The text of `covpath run`.

#include "run/RunReport.h"

#include "run/Answers.h"
#include "suite/Tests.h"
#include "support/DebugLog.h"
#include "support/Lines.h"
#include "support/Paths.h"
#include "support/Text.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::run {
namespace {

constexpr size_t maxLines = 20, maxLineSize = 300, maxExcerptLines = 8;

/// Shows some lines, of which line `wanted` is one, counted from 0.
void writeExcerpt(raw_ostream &out, StringRef label, StringRef text,
                  size_t wanted = 0) {
  auto lines =
      to_vector(split(text.drop_back(text.ends_with("\n") ? 1 : 0), '\n'));
  size_t first =
      std::min(wanted < maxExcerptLines ? 0 : wanted - 2, lines.size() - 1);
  std::vector<std::string> shown;
  if (first != 0)
    shown.push_back(fmt::format("({} before)", counted(first, "line")));
  ArrayRef rest = ArrayRef(lines).drop_front(first);
  for (StringRef line : rest.take_front(maxExcerptLines))
    shown.push_back(printable(line.take_front(maxLineSize)) +
                    (line.size() > maxLineSize ? " ..." : ""));
  if (rest.size() > maxExcerptLines)
    shown.push_back(fmt::format("({} more)", rest.size() - maxExcerptLines));
  for (const std::string &line : shown)
    out << fmt::format("    {:10} {}\n", std::exchange(label, ""),
                       text.empty() ? "(nothing)" : line);
}

void writeMismatch(raw_ostream &out, const Result &result,
                   const Answer &answer) {
  std::string expected = expectedText(answer), input = contentsOf(answer.input);
  size_t line =
      firstDifference(result.output, expected, answer.leniency).value_or(0);
  if (const format::Texts &words = result.run.job.launch.arguments;
      words.size() > 1)
    writeExcerpt(
        out, "arguments:", join(map_range(drop_begin(words), shellWord), " "));
  writeExcerpt(out, "input:", input);
  writeExcerpt(out, "expected:", expected, line);
  writeExcerpt(out, "actual:", result.output, line);
  if (!result.errors.empty())
    writeExcerpt(out, "errors:", result.errors);
  if (valueOrLog(readText(answer.input)).value_or(input) != input)
    out << "    The input has a byte-order mark or carriage returns, which the "
           "program gets too.\n";
}

} // namespace

std::string outcomeText(format::TestOutcome outcome) {
  return join(split(suite::outcomeName(outcome), '-'), " ");
}

std::string failureText(const Result &result) {
  return fmt::format("{}: {} ({})", outcomeText(result.run.outcome),
                     result.run.job.name, result.cause);
}

void writeOutputTail(raw_ostream &out, const Result &result) {
  if (std::optional<Answer> answer = answerOf(result.run.job))
    return writeMismatch(out, result, *answer);
  SmallVector<StringRef> lines;
  StringRef(result.output).split(lines, '\n', -1, /*KeepEmpty=*/false);
  for (StringRef line : ArrayRef(lines).take_back(maxLines))
    out.indent(4) << printable(
                         join(split(line.rtrim().take_front(maxLineSize), '\t'),
                              " "))
                  << '\n';
}

void Tally::add(format::TestOutcome outcome) {
  ++counts[outcome];
  ++total;
  failed += outcome > format::TestOutcome::Skipped ? 1 : 0;
}

std::string Tally::text(StringRef noun) const {
  std::string text = counted(total, noun);
  StringRef separator = ": ";
  for (auto [outcome, count] : counts)
    text += fmt::format("{}{} {}", std::exchange(separator, ", "), count,
                        outcomeText(outcome));
  return text;
}

} // namespace covpath::run
