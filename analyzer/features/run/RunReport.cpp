// The text of `covpath run`.

#include "run/RunReport.h"

#include "suite/Tests.h"
#include "support/Text.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::run {

std::string outcomeText(format::TestOutcome outcome) {
  return join(split(suite::outcomeName(outcome), '-'), " ");
}

std::string failureText(const Result &result) {
  return fmt::format("{}: {} ({})", outcomeText(result.run.outcome),
                     result.run.job.name, result.cause);
}

void writeOutputTail(raw_ostream &out, const Result &result) {
  constexpr size_t maxLines = 20, maxLineSize = 300;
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
