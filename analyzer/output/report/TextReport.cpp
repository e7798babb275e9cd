// The report for a person.

#include "report/Decisions.h"
#include "report/LineView.h"
#include "report/OpenItems.h"
#include "report/Summary.h"
#include "report/Table.h"
#include "support/Text.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::report {
namespace {

/// Beyond these, only the worst are shown.
constexpr size_t maxFunctions = 40, maxFiles = 20, maxTests = 20, maxOpen = 20;
constexpr size_t worstCount = 10, maxChangeTests = 50;
/// More proofs than this are only counted.
constexpr size_t maxProofs = 3;

Color colorOf(const Totals &totals) {
  if (totals.open == 0)
    return Color::GREEN;
  return totals.covered >= totals.open ? Color::YELLOW : Color::RED;
}

class TextReport {
public:
  TextReport(raw_ostream &out, const Results &results, Detail detail)
      : out(out), results(results), project(results.project),
        tests(results.tests), coverage(results.coverage), detail(detail),
        groups(groupByFile(results)) {}

  void write() {
    if (project.changes && groups.empty() && coverage.skipped.empty()) {
      out << "No " << coverage.criterion.name
          << " requirement touches a line changed since "
          << printable(project.changes->revision()) << ".\n";
      return;
    }
    bool isBig =
        detail == Detail::Brief && project.functions.size() > maxFunctions;
    bool isWhole = detail != Detail::Brief || project.functions.size() == 1;
    writeTotals();
    bool listsOpen = writeOpen(isWhole);
    writeDecisionTables(out, results, detail);
    if (isBig) {
      writeFiles();
      writeWorstFunctions();
    } else {
      writeFunctions();
    }
    writeTests();
    if (!isBig)
      writeUntracked();
    writeSkipped();
    writeJustified(isWhole);
    if (size_t proofs = countInfeasible(results);
        isWhole || proofs <= maxProofs)
      writeInfeasible(out, results);
    else
      out << fmt::format(
          "{} can never run. `covpath prove` lists them, with reasons.\n\n",
          counted(coverage.totals.infeasible, "requirement"));
    writeSummary();
    if (!listsOpen) {
      writeNeeds();
      out << "To list all that is open, add --function NAME. --all shows "
             "everything.\n";
    } else if (isBig || (tests.size() > maxTests && detail != Detail::All)) {
      out << "--all shows every function and test.\n";
    }
  }

private:
  void heading(StringRef text) {
    writeStyled(out, text, Color::SAVEDCOLOR, /*bold=*/true);
    out << '\n';
  }

  Row header(std::string label) const {
    Row row{std::move(label), {"Covered", "Open"}, Color::SAVEDCOLOR, true};
    if (coverage.totals.infeasible != 0)
      row.figures.emplace_back("Infeasible");
    if (coverage.totals.excluded != 0)
      row.figures.emplace_back("Excluded");
    row.figures.emplace_back("Coverage");
    return row;
  }

  Row row(std::string label, const Totals &totals) const {
    Row row{std::move(label),
            {std::to_string(totals.covered), std::to_string(totals.open)},
            colorOf(totals)};
    if (coverage.totals.infeasible != 0)
      row.figures.push_back(std::to_string(totals.infeasible));
    if (coverage.totals.excluded != 0)
      row.figures.push_back(std::to_string(totals.excluded));
    row.figures.push_back(percentText(totals));
    return row;
  }

  void table(const std::vector<Row> &rows) {
    writeTable(out, rows);
    out << '\n';
  }

  std::string nameOf(FunctionId id) const {
    const graph::Function &function = project.functions[id];
    if (function.instances.size() == 1)
      return function.name;
    return fmt::format("{} (+{} more)", function.name,
                       function.instances.size() - 1);
  }

  void writeFunctions() {
    std::vector<Row> rows{header("File and function")};
    for (const FileGroup &group : groups) {
      rows.push_back(row(project.files[group.file].shown, group.totals));
      for (FunctionId id : group.functions)
        rows.push_back(row("  " + nameOf(id), coverage.functions[id].totals));
    }
    table(rows);
  }

  void writeFiles() {
    std::vector<FileGroup> shown = groups;
    if (shown.size() > maxFiles) {
      std::ranges::stable_sort(
          shown, std::greater(),
          [](const FileGroup &group) { return group.totals.open; });
      shown.resize(maxFiles);
    }
    std::vector<Row> rows{
        header(shown.size() == groups.size()
                   ? "File"
                   : fmt::format("Files with most open ({} of {})",
                                 shown.size(), groups.size()))};
    for (const FileGroup &group : shown)
      rows.push_back(row(project.files[group.file].shown, group.totals));
    table(rows);
  }

  void writeWorstFunctions() {
    std::vector<FunctionId> ids = project.functions.ids();
    auto openCount = [&](FunctionId id) {
      return coverage.functions[id].totals.open;
    };
    std::erase_if(ids, [&](FunctionId id) { return openCount(id) == 0; });
    std::ranges::stable_sort(ids, std::greater(), openCount);
    ids.resize(std::min(ids.size(), worstCount));
    if (ids.empty())
      return;
    std::vector<Row> rows{
        header(fmt::format("Functions with most open ({} of {})", ids.size(),
                           project.functions.size()))};
    for (FunctionId id : ids)
      rows.push_back(
          row(placeText(project.files, project.functions[id].location) + ": " +
                  nameOf(id),
              coverage.functions[id].totals));
    table(rows);
  }

  void writeTests() {
    if (!project.changes && tests.size() > maxTests && detail != Detail::All)
      return;
    std::vector<Row> rows{
        {project.changes ? "Test that runs the change" : "Test",
         {"Covered", "Only by it"},
         Color::SAVEDCOLOR,
         true}};
    for (auto [test, entry] : zip(tests, coverage.tests))
      if (!project.changes || entry.covered != 0)
        rows.push_back(
            {test.name + (entry.isStale ? " (stale)" : "") +
                 (test.hasPassed() ? ""
                                   : fmt::format(" ({})", suite::outcomeName(
                                                              *test.outcome))),
             {std::to_string(entry.covered),
              std::to_string(entry.coveredAlone)}});
    if (size_t count = rows.size() - 1;
        count > maxChangeTests && detail != Detail::All) {
      rows.resize(maxChangeTests + 1);
      rows.push_back(
          {fmt::format("... and {} more", count - maxChangeTests), {"", ""}});
    }
    if (rows.size() > 1)
      table(rows);
  }

  void writeTotals() {
    Tally tally;
    for (const FileView &file : viewByLine(results))
      tally.add(file.lines);
    std::vector<Row> rows{{"",
                           {"Lines", "Branches", coverage.criterion.name},
                           Color::SAVEDCOLOR,
                           true}};
    std::array all{tally.lines, tally.branches, coverage.totals};
    for (auto [label, count] : {std::pair{"Covered", &Totals::covered},
                                {"Open", &Totals::open},
                                {"Infeasible", &Totals::infeasible},
                                {"Excluded", &Totals::excluded}}) {
      Row row{label};
      for (const Totals &totals : all)
        row.figures.push_back(std::to_string(totals.*count));
      if (rows.size() < 3 || llvm::count(row.figures, "0") != 3)
        rows.push_back(std::move(row));
    }
    rows.push_back(
        {"Coverage",
         {percentText(all[0]), percentText(all[1]), percentText(all[2])},
         colorOf(coverage.totals)});
    table(rows);
  }

  void writeLine(const graph::Location &location, StringRef text) {
    out << printable(placeText(project.files, location)) << ": "
        << printable(text) << '\n';
  }

  /// Returns whether it has listed all.
  bool writeOpen(bool isWhole) {
    std::vector<OpenItem> items = listOpenItems(results);
    if (items.empty())
      return true;
    size_t count = isWhole ? items.size() : std::min(items.size(), maxOpen);
    heading(count == items.size()
                ? "Open, most useful first"
                : fmt::format("Open, most useful first ({} of {})", count,
                              items.size()));
    for (const OpenItem &item : ArrayRef(items).take_front(count)) {
      writeLine(item.sentence.location, item.sentence.text);
      out << "    " << printable(remarkOn(results, item)) << '\n';
      if (detail == Detail::All && item.requirements.size() > 1)
        for (const std::string &line :
             describeAll(project, coverage, item.requirements))
          out << "    " << printable(line) << '\n';
    }
    out << '\n';
    return count == items.size();
  }

  void writeJustified(bool isWhole) {
    ArrayRef lines = coverage.justified;
    if (lines.empty())
      return;
    size_t count = isWhole ? lines.size() : std::min(lines.size(), maxOpen);
    heading(count == lines.size()
                ? "Justified"
                : fmt::format("Justified ({} of {})", count, lines.size()));
    for (const std::string &line : lines.take_front(count))
      out << printable(line) << '\n';
    out << '\n';
  }

  void writeNeeds() {
    for (format::Need need : failureNeeds)
      if (size_t count =
              count_if(coverage.requirements, [&](const Requirement &one) {
                return one.status == Status::Open && one.need == need;
              }))
        out << fmt::format("{} of the open requirements {} {}.\n", count,
                           count == 1 ? "needs" : "need", needText(need));
  }

  void writeUntracked() {
    bool isFirst = true;
    for (auto [function, entry] : zip(project.functions, coverage.functions)) {
      if (entry.untracked.empty())
        continue;
      if (std::exchange(isFirst, false))
        heading("Variables without pairs");
      writeLine(function.location,
                function.name + ": " + join(entry.untracked, ", "));
    }
    out << (isFirst ? "" : "\n");
  }

  void writeSkipped() {
    if (coverage.skipped.empty())
      return;
    heading("Not measured");
    for (const graph::SkippedFunction &skipped : coverage.skipped)
      writeLine(skipped.location, skipped.name + ": " + skipped.reason);
    out << '\n';
  }

  void writeSummary() {
    auto [before, percent, after] = summaryText(coverage, tests);
    if (project.changes)
      out << "Lines changed since " << printable(project.changes->revision())
          << ", ";
    out << before;
    writeStyled(out, percent, colorOf(coverage.totals), /*bold=*/true);
    out << after << '\n';
    for (const std::string &caveat : caveatsOf(coverage, tests))
      out << printable(caveat) << '\n';
  }

  raw_ostream &out;
  const Results &results;
  const graph::Project &project;
  const suite::Tests &tests;
  const Coverage &coverage;
  Detail detail;
  std::vector<FileGroup> groups;
};

} // namespace

void writeText(raw_ostream &out, const Results &results, Detail detail) {
  TextReport(out, results, detail).write();
}

} // namespace covpath::report
