// The exclusion markers of lcov and gcovr in a source file.

#include "source/Exclusions.h"

using namespace llvm;

namespace covpath::source {
namespace {

bool hasMarker(StringRef line, StringRef kind, StringRef action) {
  return line.contains("_EXCL_") &&
         any_of(std::array{"LCOV", "GCOVR", "GCOV"}, [&](StringRef tool) {
           return line.contains((tool + "_EXCL_" + kind + action).str());
         });
}

/// A region holds its START line and not its STOP line. Regions do not nest.
std::set<uint32_t> markedLines(const SourceText &text, StringRef kind,
                               StringRef path, Notes &notes) {
  std::set<uint32_t> marked;
  uint32_t start = 0;
  for (uint32_t number = 1; number <= text.lineCount(); ++number) {
    StringRef line = text.line(number);
    if (start == 0 && hasMarker(line, kind, "START"))
      start = number;
    if (hasMarker(line, kind, "STOP") && std::exchange(start, 0) == 0)
      notes.push_back(fmt::format("{0}:{1}: EXCL_{2}STOP has no EXCL_{2}START",
                                  path, number, kind));
    if (start != 0 || hasMarker(line, kind, "LINE"))
      marked.insert(number);
  }
  if (start != 0)
    notes.push_back(
        fmt::format("{0}:{1}: EXCL_{2}START has no EXCL_{2}STOP, so it "
                    "holds to the end of the file",
                    path, start, kind));
  return marked;
}

} // namespace

Exclusions findExclusions(const SourceText &text, StringRef path,
                          Notes &notes) {
  Exclusions result{markedLines(text, "", path, notes),
                    markedLines(text, "BR_", path, notes)};
  result.branches.insert(result.lines.begin(), result.lines.end());
  return result;
}

} // namespace covpath::source
