// `covpath prune --verify`.

#include "Verify.h"

#include "Running.h"
#include "format/Abi.h"
#include "process/ScratchFolder.h"
#include "prune/SkipTrial.h"
#include "report/Sentences.h"
#include "support/Paths.h"

using namespace llvm;

namespace covpath::tool {

Error verifyPruning(InputOptions options, size_t parallel,
                    prune::PruneResults &results) {
  run::Suite suite;
  suite.jobs =
      COVPATH_TRY(prune::jobsToVerify(results.suite.tests, results.pruning));
  process::ScratchFolder scratch =
      COVPATH_TRY(process::ScratchFolder::create());
  std::string skipList = scratch.path("skip.txt");
  if (std::error_code error = writeFile(
          skipList, prune::ownSkipList(results.suite.tests, results.pruning)))
    return failure("cannot write {}: {}", skipList, error.message());
  for (format::Job &job : suite.jobs)
    job.launch.environment.push_back(abi::skipVariable + ("=" + skipList));
  run::Recorder recorder(suite, scratch.path("data"));
  Notes notes;
  COVPATH_TRY(recorder.open(notes));
  note("running the kept tests again");
  COVPATH_TRY(Running(recorder, errs()).run(suite.jobs, parallel));

  std::vector<std::string> firstFolders = options.folders;
  options.folders.push_back(recorder.path());
  options.isQuiet = true;
  Inputs both = COVPATH_TRY(readInputs(options));
  const Coverage &pruned = results.suite.coverage;
  auto first =
      COVPATH_TRY(measureFolders(both, firstFolders, pruned.criterion));
  auto second =
      COVPATH_TRY(measureFolders(both, recorder.path(), pruned.criterion));
  if (first.coverage.staleFiles.size() > pruned.staleFiles.size())
    return failure("--verify cannot compare the two runs, since the code has "
                   "changed between them. Record the suite again with `covpath "
                   "run`");
  results.verification =
      prune::verify(results.suite.tests, results.pruning, first, second);
  results.lostInVerification = report::describeAll(both.project, first.coverage,
                                                   results.verification->lost);
  return prune::trySkipLists(results.suite.tests, results.pruning)
      .moveInto(results.verification->brokenBySkips);
}

} // namespace covpath::tool
