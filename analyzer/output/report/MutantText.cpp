// Words a mutation analysis, for all formats.

#include "report/MutantText.h"

#include "report/Summary.h"
#include "support/Text.h"

using namespace llvm;

namespace covpath::report {

std::string idText(const mutants::Mutant &mutant) {
  return fmt::format("{:016x}", mutant.id);
}

std::string mutantText(const graph::Project &project,
                       const mutants::Mutant &mutant) {
  return placeText(project.files, mutant.location) + ": " + mutant.description;
}

StringRef sourceLineOf(const graph::Project &project,
                       const mutants::Mutant &mutant) {
  constexpr size_t maxShown = 200;
  return project.files[mutant.location.file]
      .text->line(mutant.location.line)
      .trim()
      .take_front(maxShown);
}

std::string scoreText(const mutants::MutantTotals &totals) {
  return percentText(
      {.covered = totals.killed, .open = totals.scored() - totals.killed});
}

std::array<std::string, 3> summaryText(const mutants::Analysis &analysis) {
  mutants::MutantTotals totals = analysis.totals();
  std::string rest =
      fmt::format(" ({} killed, {} survived", totals.killed, totals.survived);
  for (auto [count, word] : {std::pair{totals.notReached, "not reached"},
                             {totals.equivalent, "equivalent"},
                             {totals.untested, "untested"}})
    if (count != 0)
      rest += fmt::format(", {} {}", count, word);
  return {totals.untested == 0 ? "mutation score: "
                               : "mutation score: at least ",
          scoreText(totals),
          rest + ") from " + counted(analysis.trustedCount, "test")};
}

Notes caveatsOf(const mutants::Analysis &analysis) {
  Notes caveats = analysis.caveats;
  if (size_t count = analysis.totals().untested)
    caveats.push_back(
        fmt::format("There is no current result for {}. `covpath mutate{}` "
                    "finishes the job.",
                    counted(count, "mutant"),
                    analysis.comparesOutput ? " --compare-output" : ""));
  std::vector<std::string> names;
  names.reserve(analysis.distrusted.size());
  for (const auto &[test, reason] : analysis.distrusted)
    names.push_back(test);
  if (!names.empty())
    caveats.push_back(fmt::format("The score does not rely on {} ({}).",
                                  counted(names.size(), "test"),
                                  shortList(names)));
  return caveats;
}

} // namespace covpath::report
