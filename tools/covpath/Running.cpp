// Runs jobs while the user watches.

#include "Running.h"

#include "run/Tap.h"
#include "suite/Tests.h"
#include "support/Text.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using covpath::format::TestOutcome;

namespace covpath::tool {
namespace {

/// Only the first failures show the end of their output.
constexpr size_t maxOutputs = 10, maxLines = 20, maxLineSize = 300;

std::string failureText(const run::Result &result) {
  return fmt::format("{}: {} ({})", outcomeText(result.run.outcome),
                     result.run.job.name, result.cause);
}

} // namespace

std::string outcomeText(TestOutcome outcome) {
  return join(split(suite::outcomeName(outcome), '-'), " ");
}

Error Running::run(ArrayRef<format::Job> jobs, size_t parallel) {
  total = jobs.size();
  Error error = run::runJobs(jobs, recorder.path(), parallel, *this);
  progress.clear();
  return error;
}

size_t Tally::total() const {
  size_t sum = 0;
  for (auto [outcome, count] : counts)
    sum += count;
  return sum;
}

size_t Tally::failed() const {
  size_t sum = 0;
  for (auto [outcome, count] : counts)
    sum += outcome > TestOutcome::Skipped ? count : 0;
  return sum;
}

std::string Tally::text(StringRef noun) const {
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (auto [outcome, count] : counts)
    parts.push_back(fmt::format("{} {}", count, outcomeText(outcome)));
  return counted(total(), noun) + (parts.empty() ? "" : ": ") +
         join(parts, ", ");
}

Error Running::onResult(const run::Result &result) {
  tally.add(result.run.outcome);
  bool hasFailed = result.run.outcome > TestOutcome::Skipped;
  if (const std::optional<process::Termination> &termination =
          result.termination;
      exitCode == 0)
    exitCode = !termination ? 127
               : termination->kind != process::Termination::Exited
                   ? 128 + termination->code
                   : termination->code;
  // A harness that has covpath run one program may need its TAP.
  if (passesOutputOn || (total == 1 && result.run.job.unit.empty() &&
                         run::readTap(result.output))) {
    progress.clear();
    (outs() << result.output).flush();
    errs() << result.errors;
    if (hasFailed)
      note(failureText(result));
  } else if (hasFailed) {
    showFailure(result);
  }
  onWait();
  return recorder.add(result.run);
}

void Running::onWait() {
  progress.show(fmt::format(
      "{} of {} have run{}", tally.total(), counted(total, "test"),
      tally.failed() ? fmt::format(", {} failed", tally.failed()) : ""));
}

void Running::showFailure(const run::Result &result) {
  progress.clear();
  out << printable(failureText(result)) << '\n';
  SmallVector<StringRef> lines;
  if (tally.failed() <= maxOutputs)
    StringRef(result.output).split(lines, '\n', -1, /*KeepEmpty=*/false);
  for (StringRef line : ArrayRef(lines).take_back(maxLines))
    out << "    "
        << printable(
               join(split(line.rtrim().take_front(maxLineSize), '\t'), " "))
        << '\n';
  out.flush();
}

} // namespace covpath::tool
