// Writes an LCOV tracefile, in the forms that both lcov 1 and lcov 2 read.

#include "report/LineView.h"
#include "support/Text.h"

using namespace llvm;

namespace covpath::report {
namespace {

/// A name ends at a comma, and stands for one function of a file.
void writeFunctionRecords(raw_ostream &out, const FileView &view) {
  std::set<std::string> used;
  std::string counts;
  size_t called = 0;
  for (const FunctionView &entry : view.functions) {
    std::string name = printable(entry.function->symbol);
    std::ranges::replace(name, ',', '_');
    if (!used.insert(name).second)
      name += "." + entry.function->id;
    out << fmt::format("FN:{},{}\n", entry.function->location.line, name);
    counts += fmt::format("FNDA:{:d},{}\n", entry.wasCalled, name);
    called += entry.wasCalled ? 1 : 0;
  }
  out << counts
      << fmt::format("FNF:{}\nFNH:{}\n", view.functions.size(), called);
}

/// `-` is for a decision that never ran. lcov 2 refuses a line that ran and has
/// only those.
void writeBranchRecords(raw_ostream &out, uint32_t number,
                        const LineFacts &line) {
  Tally tally;
  tally.add(line);
  for (auto [block, outcomes] : enumerate(line.decisions)) {
    bool ran =
        is_contained(outcomes, true) || (line.ran && tally.takenBranches == 0);
    for (auto [branch, isTaken] : enumerate(outcomes))
      out << fmt::format("BRDA:{},{},{},{}\n", number, block, branch,
                         isTaken ? "1"
                         : ran   ? "0"
                                 : "-");
  }
}

} // namespace

void writeLcov(raw_ostream &out, ArrayRef<FileView> files, Notes &notes) {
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
    writeFunctionRecords(out, view);
    for (const auto &[number, line] : view.lines)
      writeBranchRecords(out, number, line);
    out << fmt::format("BRF:{}\nBRH:{}\n", tally.branches, tally.takenBranches);
    for (const auto &[number, line] : view.lines)
      out << fmt::format("DA:{},{:d}\n", number, line.ran);
    out << fmt::format("LF:{}\nLH:{}\nend_of_record\n", tally.lines,
                       tally.ranLines);
  }
}

} // namespace covpath::report
