// Sums up coverage, in the words and groups that all formats share.

#include "report/Summary.h"

#include "support/Text.h"

#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace covpath::report {

std::string percentText(const Totals &totals) {
  std::optional<unsigned> permille = totals.permille();
  return permille ? fmt::format("{}.{}%", *permille / 10, *permille % 10) : "-";
}

std::array<std::string, 3> summaryText(const Coverage &coverage,
                                       const suite::Tests &tests) {
  const Totals &totals = coverage.totals;
  std::string rest =
      fmt::format(" ({} covered, {} open", totals.covered, totals.open);
  if (totals.infeasible != 0)
    rest += fmt::format(", {} infeasible", totals.infeasible);
  if (totals.excluded != 0)
    rest += fmt::format(", {} excluded", totals.excluded);
  rest += ") from " + counted(tests.size(), "test");
  if (size_t failed = suite::failedCount(tests))
    rest += fmt::format(", of which {} failed", failed);
  return {fmt::format("{} coverage: {}", coverage.criterion.name,
                      coverage.isExact() ? "" : "at least "),
          percentText(totals), rest};
}

Notes caveatsOf(const Coverage &coverage, const suite::Tests &tests) {
  const Criterion &criterion = coverage.criterion;
  Notes caveats;
  std::vector<std::string> unordered;
  for (auto [test, entry] : zip(tests, coverage.tests))
    if (entry.lostOrder)
      unordered.push_back(test.name);
  if (!unordered.empty())
    caveats.push_back(fmt::format(
        "The {} coverage is a lower bound: {} ({}) ran past 1,000,000 steps, "
        "after which repeats are dropped. Record with COVPATH_ORDER=full for "
        "exact figures.",
        criterion.name, counted(unordered.size(), "test"),
        shortList(unordered)));
  if (size_t count = coverage.unreachedLines.size())
    caveats.push_back(fmt::format(
        "Code that counts as covered has {} that never ran, since a call "
        "before {} did not return: {}.",
        counted(count, "line"), count == 1 ? "it" : "each",
        shortList(map_to_vector(coverage.unreachedLines,
                                std::mem_fn(&LateLine::place)),
                  10)));
  auto addSkipped = [&](size_t count, StringRef cause, StringRef remedy) {
    if (count != 0)
      caveats.push_back(fmt::format(
          "The {} figures {} {} {}. {}", criterion.name,
          criterion.fallsBack ? "count only the edge pairs of" : "leave out",
          counted(count, "function"), cause, remedy));
  };
  addSkipped(coverage.tooComplex,
             coverage.tooComplex == 1 ? "that is too complex"
                                      : "that are too complex",
             criterion.isAboutDecisions() ? "Split the largest decisions."
                                          : "--max-paths raises the limit.");
  addSkipped(coverage.withoutVariables, "whose variables are not known",
             "Compile with full -g.");
  addSkipped(coverage.withoutFormulas, "that an older covpath compiled",
             "MC/DC needs a new recording: rebuild, and run the tests again.");
  if (size_t count = coverage.unusedFunctions.size())
    caveats.push_back(fmt::format(
        "No measured code calls {} ({}), so the compiler made no code of {}. "
        "{}",
        counted(count, "function"), shortList(coverage.unusedFunctions),
        count == 1 ? "it" : "them",
        criterion.isAboutDecisions() || criterion.kind == Criterion::DefUse
            ? "Only the figures for lines count that."
            : "Each counts as one open requirement."));
  append_range(caveats, make_second_range(coverage.faultyJustifications));
  size_t untracked = 0;
  for (const FunctionCoverage &function : coverage.functions)
    untracked += function.untracked.size();
  if (untracked != 0)
    caveats.push_back(fmt::format(
        "The def-use figures leave out {}: arrays, structs and those whose "
        "address is taken.",
        counted(untracked, "variable")));
  return caveats;
}

Notes flawsOf(const Coverage &coverage) {
  Notes flaws;
  if (size_t stale =
          count_if(coverage.tests, std::mem_fn(&TestCoverage::isStale)))
    flaws.push_back(fmt::format(
        "{} ran an older version of the source, and that part is left out.",
        counted(stale, "stale test")));
  if (!coverage.damage.empty() ||
      any_of(coverage.tests, std::mem_fn(&TestCoverage::lostData)))
    flaws.emplace_back("Some data is damaged or was lost, so coverage may be "
                       "higher than shown.");
  if (size_t pending = coverage.proofsPending())
    flaws.push_back(fmt::format(
        "No proof was attempted for {}. `covpath prove --criterion {}` finds "
        "those that are infeasible.",
        counted(pending, "open requirement"), coverage.criterion.name));
  return flaws;
}

std::vector<FileGroup> groupByFile(const Results &results) {
  std::vector<FileGroup> groups;
  for (FunctionId id : results.project.functions.ids()) {
    if (results.coverage.functions[id].requirementCount == 0)
      continue;
    FileId file = results.project.functions[id].location.file;
    if (groups.empty() || groups.back().file != file)
      groups.push_back({file});
    groups.back().functions.push_back(id);
    groups.back().totals += results.coverage.functions[id].totals;
  }
  return groups;
}

std::vector<std::string> coveringTests(const Results &results) {
  std::vector<std::string> names;
  for (auto [test, entry] : zip(results.tests, results.coverage.tests))
    if (entry.covered != 0)
      names.push_back(test.name);
  return names;
}

StringRef needText(format::Need need) {
  return need == format::Need::AllocationFailure ? "a failing allocation"
                                                 : "failing input or output";
}

} // namespace covpath::report
