// Reads the Test Anything Protocol.

#include "run/Tap.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::run {
namespace {

bool startsWithWords(StringRef line, StringRef words) {
  return line.consume_front(words) && (line.empty() || line[0] == ' ');
}

bool hasDirective(StringRef line, StringRef word) {
  return line.split('#').second.ltrim().starts_with_insensitive(word);
}

} // namespace

std::optional<TapReport> readTap(StringRef output) {
  TapReport report;
  std::optional<size_t> planned;
  size_t count = 0;
  bool isSurelyTap = false;
  for (StringRef line : split(output, '\n')) {
    line = line.rtrim();
    isSurelyTap |= line.starts_with("TAP version ") ||
                   startsWithWords(line, fmt::format("not ok {}", count + 1));
    if (size_t last = 0;
        line.starts_with("1..") &&
        !line.drop_front(3).split('#').first.rtrim().getAsInteger(10, last)) {
      planned = planned.value_or(0) + last;
      report.skipsAll |= last == 0 && hasDirective(line, "skip");
    }
    bool isNotOk = startsWithWords(line, "not ok");
    count += isNotOk || startsWithWords(line, "ok") ? 1 : 0;
    if (report.fault.empty() && (line.starts_with("Bail out!") ||
                                 (isNotOk && !hasDirective(line, "todo"))))
      report.fault = fmt::format("it printed '{}'", line);
  }
  // A line such as "1..9" could be any program's.
  if (!isSurelyTap && !report.skipsAll &&
      !(planned && (count != 0 || !report.fault.empty())))
    return std::nullopt;
  if (report.fault.empty() && planned && count != *planned)
    report.fault =
        fmt::format("it planned {} tests, and ran {}", *planned, count);
  report.skipsAll &= count == 0;
  return report;
}

} // namespace covpath::run
