// `covpath prune --verify`.

#include "Verify.h"

#include "Running.h"
#include "prune/SkipTrial.h"
#include "report/Sentences.h"
#include "support/Paths.h"
#include "support/Text.h"

using namespace llvm;

namespace covpath::tool {

Error verifyPruning(InputOptions options, size_t parallel,
                    report::PruneResults &results) {
  run::Suite suite;
  if (Error error = prune::jobsToVerify(results.suite.tests, results.pruning)
                        .moveInto(suite.jobs))
    return error;
  Expected<ScratchFolder> scratch = ScratchFolder::create();
  if (!scratch)
    return scratch.takeError();
  run::Recorder recorder(suite, scratch->path("data"));
  Notes notes;
  if (Error error = recorder.open(notes))
    return error;
  note("running the kept tests again");
  if (Error error = Running(recorder, errs()).run(suite.jobs, parallel))
    return error;

  std::vector<std::string> firstFolders = options.folders;
  options.folders.push_back(recorder.path());
  options.isQuiet = true;
  Expected<Inputs> both = readInputs(options);
  if (!both)
    return both.takeError();
  const criteria::Coverage &pruned = results.suite.coverage;
  auto first = measureFolders(*both, firstFolders, pruned.criterion);
  if (!first)
    return first.takeError();
  auto second = measureFolders(*both, recorder.path(), pruned.criterion);
  if (!second)
    return second.takeError();
  if (first->coverage.staleFiles.size() > pruned.staleFiles.size())
    return failure("--verify cannot compare the two runs, since the code has "
                   "changed between them. Record the suite again with `covpath "
                   "run`");
  results.verification =
      prune::verify(results.suite.tests, results.pruning, *first, *second);
  results.lostInVerification = report::describeAll(
      both->project, first->coverage, results.verification->lost);
  return prune::trySkipLists(results.suite.tests, results.pruning)
      .moveInto(results.verification->brokenBySkips);
}

} // namespace covpath::tool
