// Says what the sequences of calls have achieved and found.

#include "report/Summary.h"
#include "report/Table.h"
#include "support/Text.h"
#include "testgen/SummaryParts.h"
#include "testgen/sequences/emit/Statements.h"

using namespace llvm;
using namespace covpath::report;

namespace covpath::testgen {
namespace {

/// The JSON has them all.
constexpr size_t maxShownMisuses = 5;

void writeFiles(raw_ostream &out, const Generation &generation) {
  std::map<std::string, std::pair<Totals, Totals>> byFile;
  for (FunctionId id : generation.project.functions.ids()) {
    auto &[before, after] =
        byFile[generation.project
                   .files[generation.project.functions[id].location.file]
                   .shown];
    before += totalsOf(generation, id, generation.before);
    after += totalsOf(generation, id, generation.after);
  }
  std::vector<Row> rows{
      {"File", {"Open", "Before", "After"}, Color::SAVEDCOLOR, true}};
  for (const auto &[file, totals] : byFile)
    rows.push_back({printable(file),
                    {std::to_string(totals.second.open),
                     percentText(totals.first), percentText(totals.second)}});
  writeTable(out, rows);
}

void addFault(Section &lines, const Generation &generation,
              const sequences::Fault &fault) {
  lines.push_back(
      placed(generation.project, fault.file, fault.line, fault.what));
  if (!fault.misuse.empty() && !fault.isBlocked)
    lines.back() += ". But " + fault.misuse;
  for (const std::string &statement :
       statementsOf(generation.sequences->interface, fault.calls, fault.throws))
    lines.push_back("    " + statement);
}

} // namespace

void writeSequences(raw_ostream &out, const Generation &generation) {
  const sequences::Result &result = *generation.sequences;
  writeFiles(out, generation);
  out << fmt::format("\n{} with {} of calls; {} of {} called\n",
                     counted(result.tests.size(), "test"),
                     counted(result.scenarios().size(), "sequence"),
                     (BitVector(result.called) &= result.named).count(),
                     counted(result.named.count(), "public function"));
  if (result.mutants != 0)
    out << fmt::format("They kill {} of the {} that were aimed at\n",
                       result.killed, counted(result.mutants, "mutant"));
  Section bugs, misuses, blocked;
  size_t misuseCount = 0;
  for (const sequences::Fault &fault : result.faults)
    if (fault.isBlocked || fault.misuse.empty() ||
        ++misuseCount <= maxShownMisuses)
      addFault(fault.isBlocked        ? blocked
               : fault.misuse.empty() ? bugs
                                      : misuses,
               generation, fault);
  if (misuseCount > maxShownMisuses)
    misuses.push_back(fmt::format("and {} more, which --format json lists",
                                  misuseCount - maxShownMisuses));
  writeSection(out, "Findings: likely bugs", bugs);
  writeSection(out, "Findings: likely misuse", misuses);
  writeSection(out, "Blocked, and so no tests", blocked);
}

std::vector<std::string> uncalledIn(const sequences::Result &result) {
  std::vector<std::string> uncalled;
  for (auto [index, function] : enumerate(result.interface.functions))
    if (result.named[index] && !result.called[index] &&
        function.refusal.empty())
      uncalled.push_back(function.name);
  return uncalled;
}

void addSequenceCaveats(Section &lines, const Generation &generation) {
  const sequences::Result &result = *generation.sequences;
  if (std::vector<std::string> uncalled = uncalledIn(result); !uncalled.empty())
    lines.push_back("no test that passes was found for " +
                    shortList(uncalled, 10));
  if (size_t count =
          count_if(result.scenarios(), std::mem_fn(&sequences::Test::isRough)))
    lines.push_back(fmt::format("there was no time to shrink {} fully. A "
                                "larger --total-budget gives shorter tests",
                                counted(count, "sequence")));
  if (result.wasGaining && !generation.wasInterrupted)
    lines.emplace_back(
        "the time ended the search for sequences, so another run may give "
        "other tests. A larger --total-budget may find more");
}

} // namespace covpath::testgen
