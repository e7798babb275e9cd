// The coverage report for a pull request.

#include "report/MarkdownWriter.h"
#include "report/OpenItems.h"
#include "report/Summary.h"
#include "support/Text.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::report {
namespace {

constexpr size_t maxRows = 25;

class MarkdownReport : MarkdownWriter {
public:
  MarkdownReport(raw_ostream &out, const Results &results, Detail detail)
      : MarkdownWriter(out, detail), results(results), project(results.project),
        coverage(results.coverage) {}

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
    std::vector<std::string> open;
    for (const OpenItem &item : listOpenItems(results))
      open.push_back(fmt::format(
          "{}: {} ({})", placeText(project.files, item.sentence.location),
          item.sentence.text, remarkOn(results, item)));
    writeList("Open requirements", coverage.totals.open, open);
    writeList("Justified", coverage.justified.size(), coverage.justified);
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

  const Results &results;
  const graph::Project &project;
  const Coverage &coverage;
};

} // namespace

void writeMarkdown(raw_ostream &out, const Results &results, Detail detail) {
  MarkdownReport(out, results, detail).write();
}

} // namespace covpath::report
