// `--fail-under`.

#include "Gate.h"

#include "Inputs.h"
#include "support/Text.h"

using namespace llvm;

namespace covpath::tool {

void Gate::addTo(po::options_description &options, StringRef failure) {
  options.add_options()(
      "fail-under",
      value(threshold, "PERCENT")->notifier([this](const std::string &) {
        hasThreshold = true;
      }),
      ("exit with 1 if " + failure).str().c_str())(
      "allow-stale", po::bool_switch(&allowStale),
      "let --fail-under go on although tests are stale");
}

Error Gate::readOptions() {
  if (hasThreshold && (StringRef(threshold).rtrim("% ").getAsDouble(least) ||
                       !(least >= 0 && least <= 100)))
    return failure("--fail-under cannot be '{}'. Give a number from 0 to 100",
                   threshold);
  return Error::success();
}

Error Gate::admit(const Coverage &coverage) const {
  return hasThreshold && !allowStale ? refuseStale(coverage, "--fail-under")
                                     : Error::success();
}

bool Gate::isUnder(size_t part, size_t whole) const {
  return whole != 0 &&
         static_cast<double>(part * 100) / static_cast<double>(whole) < least;
}

ExitStatus Gate::judge(const mutants::Analysis &analysis) const {
  mutants::MutantTotals totals = analysis.totals();
  if (isUnder(totals.killed, totals.scored())) {
    note(fmt::format("the mutation score is under {}%: {} of {} are killed",
                     least, totals.killed, counted(totals.scored(), "mutant")));
    return ExitStatus::Failed;
  }
  if (least == 0 || analysis.functionsWithout == 0)
    return ExitStatus::Done;
  note(fmt::format(
      "the mutation score is not known to reach {}%, since there are "
      "no mutants of {}. Build all code with `covpath flags "
      "--mutants`, or leave it out with --exclude",
      least, counted(analysis.functionsWithout, "function")));
  return ExitStatus::Failed;
}

ExitStatus Gate::judge(const Coverage &coverage) const {
  const Totals &totals = coverage.totals;
  size_t wanted = totals.covered + totals.open;
  if (isUnder(totals.covered, wanted)) {
    note(fmt::format(
        "{} coverage is under {}%: {} of {} requirements are covered",
        coverage.criterion.name, least, totals.covered, wanted));
    return ExitStatus::Failed;
  }
  if (least == 100 && !coverage.unreachedLines.empty()) {
    note(
        fmt::format("coverage is under 100%: {} never ran. Test it, or mark it "
                    "with LCOV_EXCL_LINE",
                    coverage.unreachedLines.front().place));
    return ExitStatus::Failed;
  }
  size_t unknown = coverage.tooComplex + coverage.withoutVariables +
                   coverage.withoutFormulas;
  if (unknown == 0 || least == 0)
    return ExitStatus::Done;
  note(fmt::format(
      "coverage is not known to reach {}%, since {} could not be measured. {}, "
      "or leave the code out with --exclude or LCOV_EXCL_START",
      least, counted(unknown, "function"),
      coverage.tooComplex != 0        ? (coverage.criterion.isAboutDecisions()
                                             ? "Split its largest decision"
                                             : "Raise --max-paths")
      : coverage.withoutFormulas != 0 ? "Rebuild and record again"
                                      : "Compile with full -g"));
  return ExitStatus::Failed;
}

} // namespace covpath::tool
