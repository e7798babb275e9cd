// The report for a pull request. Users' text always stands in code, where
// neither markup nor a mention takes effect.

#include "report/Summary.h"
#include "support/Text.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::report {
namespace {

/// Five lists of this size stay below GitHub's 65,536 characters for a comment.
constexpr size_t maxListBytes = 12'000, maxRows = 25, maxListLines = 100;

/// More backticks than `text` has in a row.
std::string fenceFor(StringRef text) {
  std::string fence = "```";
  while (text.contains(fence))
    fence += '`';
  return fence;
}

std::string codeSpan(StringRef raw) {
  std::string text = printable(raw);
  if (StringRef(text).find_first_of("|`") == StringRef::npos && !text.empty())
    return "`" + text + "`";
  // Renderers disagree on an escaped `|` in a code span in a table.
  std::string html = "<code>";
  for (char letter : text)
    html += isPrint(letter) && !isAlnum(letter)
                ? fmt::format("&#{};", static_cast<int>(letter))
                : std::string(1, letter);
  return html + "</code>";
}

class MarkdownReport {
public:
  MarkdownReport(raw_ostream &out, const Results &results, Detail detail)
      : out(out), results(results), project(results.project),
        coverage(results.coverage), showsAll(detail == Detail::All) {}

  void write() {
    auto [before, percent, after] = summaryText(coverage, results.tests);
    out << "## covpath\n\n";
    if (project.changes) {
      std::string since = codeSpan(project.changes->revision());
      if (coverage.requirements.empty() && coverage.skipped.empty()) {
        out << "No " << coverage.criterion.name
            << " requirement touches a line changed since " << since << ".\n";
        return;
      }
      out << "Lines changed since " << since << ", ";
    }
    out << before << "**" << percent << "**" << after << '\n';
    writeCaveats();
    writeFiles();
    writeList("Open requirements", coverage.totals.open, openLines());
    if (project.changes) {
      std::vector<std::string> names = coveringTests(results);
      writeList("Tests that run the change", names.size(), names);
    }
    std::vector<std::string> skipped;
    skipped.reserve(coverage.skipped.size());
    for (const graph::SkippedFunction &function : coverage.skipped)
      skipped.push_back(fmt::format("{}: {}: {}",
                                    placeText(project.files, function.location),
                                    function.name, function.reason));
    writeList("Functions not measured", skipped.size(), skipped);
  }

private:
  void writeCaveats() {
    Notes caveats = caveatsOf(coverage, results.tests);
    append_range(caveats, flawsOf(coverage));
    if (!caveats.empty())
      writeBlock(caveats);
  }

  void writeFiles() {
    std::vector<FileGroup> groups = groupByFile(results);
    if (groups.empty())
      return;
    std::ranges::stable_sort(
        groups, std::greater(),
        [](const FileGroup &group) { return group.totals.open; });
    std::vector<std::string> rows;
    rows.reserve(groups.size());
    for (const auto &[file, functions, totals] : groups)
      rows.push_back(fmt::format(
          "| {} | {} | {} | {} | {} |\n", codeSpan(project.files[file].shown),
          totals.covered, totals.open, totals.infeasible, percentText(totals)));
    size_t count = fitting(rows, maxRows);
    out << "\n| File | Covered | Open | Infeasible | Coverage |\n"
           "|:--|--:|--:|--:|--:|\n"
        << join(ArrayRef(rows).take_front(count), "");
    if (count < rows.size())
      out << fmt::format("| ... and {} more | | | | |\n", rows.size() - count);
  }

  /// Only a few more than can be shown.
  std::vector<std::string> openLines() const {
    std::vector<std::string> lines;
    for (FunctionId id : project.functions.ids()) {
      for (const Sentence &sentence : openIn(results, id))
        lines.push_back(fmt::format("{}: {}: {}",
                                    placeText(project.files, sentence.location),
                                    project.functions[id].name, sentence.text));
      if (!showsAll && lines.size() > maxListLines)
        break;
    }
    return lines;
  }

  size_t fitting(ArrayRef<std::string> lines, size_t most) const {
    size_t count = 0;
    for (size_t bytes = 0; count < lines.size(); ++count) {
      bytes += printable(lines[count]).size();
      if (!showsAll && (count == most || bytes > maxListBytes))
        break;
    }
    return count;
  }

  void writeBlock(ArrayRef<std::string> lines) {
    size_t count = fitting(lines, maxListLines);
    std::string text;
    for (const std::string &line : lines.take_front(count))
      text += printable(line) + "\n";
    if (count < lines.size())
      text += "... and more, which --all shows\n";
    std::string fence = fenceFor(text);
    out << '\n' << fence << "text\n" << text << fence << '\n';
  }

  void writeList(StringRef title, size_t count, ArrayRef<std::string> lines) {
    if (count == 0)
      return;
    out << fmt::format("\n<details><summary>{} ({})</summary>\n", title, count);
    writeBlock(lines);
    out << "\n</details>\n";
  }

  raw_ostream &out;
  const Results &results;
  const graph::Project &project;
  const Coverage &coverage;
  bool showsAll;
};

} // namespace

void writeMarkdown(raw_ostream &out, const Results &results, Detail detail) {
  MarkdownReport(out, results, detail).write();
}

} // namespace covpath::report
