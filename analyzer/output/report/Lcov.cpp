// Writes an LCOV tracefile, in the forms that both lcov 1 and lcov 2 read.

#include "graph/Names.h"
#include "report/LineView.h"
#include "support/Text.h"

#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace covpath::report {
namespace {

bool isLambda(const graph::Function &function) {
  std::string scopes = graph::Name(function.symbol).scopes();
  StringRef name = scopes;
  if (!name.consume_back("::operator"))
    return false;
  StringRef type = name.substr(name.rfind(':') + 1);
  return type.starts_with("$_") || type.starts_with("'lambda") ||
         type.starts_with("{lambda");
}

/// lcov 2 takes a function to reach to the start of the next, and refuses one
/// that was not called although a line in that span ran. It knows that this
/// does not hold for lambdas. Other such functions must go without a record.
std::vector<const FunctionView *> listableFunctions(const FileView &view,
                                                    Notes &notes) {
  std::vector<const FunctionView *> listed;
  uint32_t next = UINT32_MAX, end = next;
  for (const FunctionView &entry : reverse(view.functions)) {
    uint32_t first = entry.function->location.line;
    if (!isLambda(*entry.function)) {
      end = first < next ? next : end;
      if (!entry.wasCalled &&
          std::any_of(view.lines.lower_bound(first),
                      view.lines.lower_bound(end),
                      [](const auto &line) { return line.second.ran(); })) {
        notes.push_back(fmt::format(
            "{}:{}: LCOV cannot show that {} was not called, as it lies among "
            "lines that ran",
            view.file->shown, first, entry.function->name));
        continue;
      }
      next = first;
    }
    listed.push_back(&entry);
  }
  std::ranges::reverse(listed);
  return listed;
}

/// A name ends at a comma, and stands for one function of a file.
void writeFunctionRecords(raw_ostream &out, const FileView &view,
                          Notes &notes) {
  std::set<std::string> used;
  std::string counts;
  size_t called = 0;
  std::vector<const FunctionView *> listed = listableFunctions(view, notes);
  for (const FunctionView &entry : make_pointee_range(listed)) {
    std::string name = printable(entry.function->symbol);
    std::ranges::replace(name, ',', '_');
    if (!used.insert(name).second)
      name += "." + entry.function->id;
    // lcov knows a lambda by the way that GCC names one.
    if (isLambda(*entry.function))
      name += " {lambda()}";
    out << fmt::format("FN:{},{}\n", entry.function->location.line, name);
    counts += fmt::format("FNDA:{:d},{}\n", entry.wasCalled, name);
    called += entry.wasCalled ? 1 : 0;
  }
  out << counts << fmt::format("FNF:{}\nFNH:{}\n", listed.size(), called);
}

/// `-` is for a decision that never ran. lcov 2 refuses a line that ran and has
/// only those.
void writeBranchRecords(raw_ostream &out, uint32_t number,
                        const LineFacts &line) {
  Tally tally;
  tally.add(line);
  for (auto [block, outcomes] : enumerate(line.decisions)) {
    bool ran = is_contained(outcomes, Status::Covered) ||
               (line.ran() && tally.branches.covered == 0);
    for (auto [branch, status] : enumerate(outcomes))
      out << fmt::format("BRDA:{},{},{},{}\n", number, block, branch,
                         status == Status::Covered ? "1"
                         : ran                     ? "0"
                                                   : "-");
  }
}

/// Both outcomes of a condition, true first.
struct ConditionRecord {
  std::string text;
  std::array<Status, 2> statuses;
};

/// lcov tells the decisions of a line apart only by their sizes, so those of
/// one size are joined. It wants both outcomes of each condition, so a
/// condition is left out unless one of them is open or both are covered.
std::map<uint32_t, std::map<size_t, std::vector<ConditionRecord>>>
conditionsByLine(const FileView &view, const Coverage &mcdc) {
  std::map<uint32_t, std::map<size_t, std::vector<ConditionRecord>>> lines;
  for (const FunctionView &function : view.functions) {
    MapVector<const Decision *, std::vector<ConditionRecord>> decisions;
    for (const Requirement &requirement : mcdc.requirementsOf(function.id)) {
      const DecisionPart &part = *requirement.part;
      std::vector<ConditionRecord> &records = decisions[part.decision.get()];
      records.resize(part.decision->conditions.size());
      const Decision::Condition &condition =
          part.decision->conditions[*part.condition];
      records[*part.condition].text = printable(
          condition.text.empty() ? condition.subject : condition.text);
      for (unsigned outcome : {0, 1})
        if (part.outcome.value_or(outcome) == outcome)
          records[*part.condition]
              .statuses[condition.isTrueOn(outcome) ? 0 : 1] =
              requirement.status;
    }
    for (auto &[decision, records] : decisions) {
      const graph::Location &start = decision->conditions.front().location;
      std::erase_if(records, [](const ConditionRecord &record) {
        return !is_contained(record.statuses, Status::Open) &&
               count(record.statuses, Status::Covered) != 2;
      });
      if (records.empty() || start.file != view.id ||
          !view.lines.contains(start.line))
        continue;
      auto &groups = lines[start.line];
      while (groups.contains(records.size()))
        append_range(records, groups.extract(records.size()).mapped());
      groups[records.size()] = records;
    }
  }
  return lines;
}

void writeConditionRecords(raw_ostream &out, const FileView &view,
                           const Coverage &mcdc) {
  Totals totals;
  for (const auto &[line, groups] : conditionsByLine(view, mcdc))
    for (const auto &[size, records] : groups)
      for (auto [index, record] : enumerate(records))
        for (auto [sense, status] : zip(StringRef("tf"), record.statuses)) {
          totals.count(status);
          out << fmt::format("MCDC:{},{},{},{:d},{},{}\n", line, size, sense,
                             status == Status::Covered, index, record.text);
        }
  out << fmt::format("MCF:{}\nMCH:{}\n", totals.requirements(), totals.covered);
}

} // namespace

void writeLcov(raw_ostream &out, ArrayRef<FileView> files, const Coverage *mcdc,
               Notes &notes) {
  for (const FileView &view : files) {
    const std::string &path = view.file->path;
    if (path.find_first_of("\r\n") != std::string::npos) {
      notes.push_back(fmt::format(
          "warning: {} is left out: LCOV cannot hold a line break in a name",
          view.file->shown));
      continue;
    }
    Tally tally;
    tally.add(view.lines);
    out << "TN:\nSF:" << path << '\n';
    writeFunctionRecords(out, view, notes);
    for (const auto &[number, line] : view.lines)
      writeBranchRecords(out, number, line);
    out << fmt::format("BRF:{}\nBRH:{}\n", tally.branches.requirements(),
                       tally.branches.covered);
    if (mcdc)
      writeConditionRecords(out, view, *mcdc);
    for (const auto &[number, line] : view.lines)
      out << fmt::format("DA:{},{:d}\n", number, line.ran());
    out << fmt::format("LF:{}\nLH:{}\nend_of_record\n",
                       tally.lines.requirements(), tally.lines.covered);
  }
}

} // namespace covpath::report
