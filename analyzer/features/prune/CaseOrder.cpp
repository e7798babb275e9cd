// Prunes so that the cases which share a process still pass once the dropped
// ones are skipped.

#include "prune/CaseOrder.h"

#include "format/Abi.h"
#include "prune/Needs.h"
#include "run/Scheduler.h"
#include "run/SkipList.h"
#include "run/Suites.h"
#include "support/Paths.h"

#include "llvm/ADT/MapVector.h"

using namespace llvm;
using covpath::format::TestOutcome;

namespace covpath::prune {
namespace {

/// The cases of one run of a program.
struct Cases {
  std::vector<TestId> kept, dropped;
};

class OrderFinder : run::Observer {
public:
  OrderFinder(const suite::Tests &tests, const process::ScratchFolder &scratch)
      : tests(tests), scratch(scratch) {}

  /// Finds a few dropped cases with which the kept ones pass, by halving.
  Error addNeeds(const format::Run &run, const Cases &cases,
                 std::vector<Need> &needs) {
    auto passesWith = [&](ArrayRef<TestId> some) {
      return passes(run, cases, some);
    };
    if (COVPATH_TRY(passesWith({})))
      return Error::success();
    std::vector<TestId> needy = failed.empty() ? cases.kept : failed;
    ArrayRef needed = cases.dropped;
    // It may fail for another reason, which is for `--verify` to tell.
    if (!COVPATH_TRY(passesWith(needed)))
      return Error::success();
    while (needed.size() > 1) {
      ArrayRef front = needed.take_front(needed.size() / 2),
               back = needed.drop_front(front.size());
      if (COVPATH_TRY(passesWith(front)))
        needed = front;
      else if (COVPATH_TRY(passesWith(back)))
        needed = back;
      else
        break;
    }
    for (TestId test : needy)
      for (TestId other : needed)
        needs.emplace_back(test, other);
    return Error::success();
  }

private:
  /// Runs the kept cases and `unskipped`, and sets `failed`.
  Expected<bool> passes(const format::Run &run, const Cases &cases,
                        ArrayRef<TestId> unskipped) {
    std::set<TestId> runs(unskipped.begin(), unskipped.end());
    std::vector<std::string> names;
    for (TestId id : cases.dropped)
      if (!runs.contains(id))
        names.push_back(tests[id].givenName);
    std::string list = scratch.path("skip.txt");
    if (std::error_code error = writeFile(list, run::skipListText(names, {})))
      return failure("cannot write {}: {}", list, error.message());
    std::vector<format::Job> jobs{run.job};
    append_range(jobs.front().launch.environment,
                 std::array{abi::skipVariable + ("=" + list),
                            // No such mutant exists, but nothing is recorded.
                            std::string(abi::mutantVariable) + "=0"});
    std::set<const format::Job *> seen;
    if (!run.job.ties.needs.empty())
      for (const suite::Test &test : tests)
        if (test.job() && test.job()->unit != run.job.unit &&
            seen.insert(test.job()).second)
          jobs.push_back(*test.job());
    wanted = &run.job;
    COVPATH_TRY(run::runJobs(run::withNeeds(jobs, {0}), scratch.path("data"), 1,
                             *this));
    failed.clear();
    for (const format::CaseResult &printed : result.cases)
      if (printed.outcome > TestOutcome::Skipped)
        copy_if(cases.kept, std::back_inserter(failed),
                [&](TestId id) { return tests[id].givenName == printed.name; });
    return failed.empty() && result.outcome <= run.outcome;
  }

  Error onResult(const run::Result &ended) override {
    if (ended.run.job.name == wanted->name)
      result = ended.run;
    return Error::success();
  }

  const suite::Tests &tests;
  const process::ScratchFolder &scratch;
  const format::Job *wanted = nullptr;
  format::Run result;
  std::vector<TestId> failed; ///< The kept cases that it printed as failed.
};

Expected<std::vector<Need>> findOrderNeeds(const suite::Tests &tests,
                                           const Pruning &pruning) {
  MapVector<const format::Run *, Cases> byRun;
  for (TestId id : tests.ids())
    for (const format::Run *run : tests[id].runs)
      if (pruning.isDropped[id] && tests[id].canBeSkipped())
        byRun[run].dropped.push_back(id);
      else if (tests[id].kind == suite::TestKind::Case &&
               !pruning.isDropped[id] && tests[id].hasPassed())
        byRun[run].kept.push_back(id);
  process::ScratchFolder scratch =
      COVPATH_TRY(process::ScratchFolder::create());
  OrderFinder finder(tests, scratch);
  std::vector<Need> needs;
  for (const auto &[run, cases] : byRun)
    if (!cases.kept.empty() && !cases.dropped.empty())
      COVPATH_TRY(finder.addNeeds(*run, cases, needs));
  return needs;
}

} // namespace

Expected<Pruning> pruneAndTry(const Units &units, const suite::Tests &tests,
                              const Coverage &coverage, Settings settings,
                              double &seconds) {
  for (;;) {
    Clock::time_point start = Clock::now();
    settings.seconds = seconds;
    Pruning pruning = pruneUnits(units, tests, coverage, settings);
    std::chrono::duration<double> spent = Clock::now() - start;
    seconds -= std::min(seconds, spent.count());
    std::vector<Need> needs = COVPATH_TRY(findOrderNeeds(tests, pruning));
    if (needs.empty())
      return pruning;
    append_range(settings.needs, needs);
  }
}

} // namespace covpath::prune
