// `--fail-under`.

#include "Gate.h"

#include "Inputs.h"
#include "support/Text.h"

using namespace llvm;

namespace covpath::tool {

void Gate::addTo(po::options_description &options) {
  options.add_options()(
      "fail-under",
      value(threshold, "PERCENT")->notifier([this](const std::string &) {
        hasThreshold = true;
      }),
      "exit with 1 if coverage is lower; proofs then have no budget")(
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

ExitStatus Gate::judge(const Coverage &coverage) const {
  const Totals &totals = coverage.totals;
  size_t wanted = totals.covered + totals.open;
  if (wanted != 0 &&
      static_cast<double>(totals.covered * 100) / static_cast<double>(wanted) <
          least) {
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
  size_t unknown = coverage.tooComplex + coverage.withoutVariables;
  if (unknown == 0 || least == 0)
    return ExitStatus::Done;
  note(fmt::format(
      "coverage is not known to reach {}%, since {} could not be measured. {}, "
      "or leave the code out with --exclude or LCOV_EXCL_START",
      least, counted(unknown, "function"),
      coverage.tooComplex != 0 ? "Raise --max-paths" : "Compile with full -g"));
  return ExitStatus::Failed;
}

} // namespace covpath::tool
