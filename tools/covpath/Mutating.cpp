// What the commands that deal with mutants share.

#include "Mutating.h"

#include "mutants/Listing.h"
#include "process/Supervisor.h"
#include "prove/Equivalents.h"
#include "store/Folders.h"
#include "support/Text.h"

using namespace llvm;

namespace covpath::tool {

void Mutating::addOptions(po::options_description &options,
                          bool &comparesOutput, bool &isFresh) {
  options.add_options()("compare-output", po::bool_switch(&comparesOutput),
                        "a test also kills a mutant if its standard output or "
                        "exit status changes")(
      "fresh", po::bool_switch(&isFresh),
      "try all mutants again, whatever earlier runs have found");
}

Expected<size_t> Mutating::parseJobs(StringRef given) {
  size_t count = COVPATH_TRY(tool::parseJobs(given));
  return given.empty() && count > 1 ? count + 1 : count;
}

Error Mutating::start(const Inputs &inputs, mutate::Settings settings) {
  if (!mutants::hasMutants(*inputs.data))
    return failure(
        "the recorded programs have no mutants. Build them with the "
        "flags that `covpath flags --mutants` prints, and record the "
        "suite again with `covpath run`");
  if (none_of(inputs.tests, std::mem_fn(&suite::Test::job)))
    return failure("covpath cannot try mutants on tests that were run by hand. "
                   "Record the suite with `covpath run`");
  settings.onProgress = [this](StringRef text) { progress.show(text); };
  Notes notes;
  session = COVPATH_TRY(mutate::Session::open(*inputs.data, inputs.project,
                                              inputs.tests, inputs.folders,
                                              std::move(settings), notes));
  flush(notes);
  COVPATH_TRY(settle(session->killMutants()));
  mutants::Analysis analysis = session->analysis();
  if (analysis.trustedCount != 0 || analysis.mutants.empty())
    return Error::success();
  return failure("no test can judge a mutant{}",
                 analysis.distrusted.empty()
                     ? ", since all were skipped"
                     : fmt::format(". The first is {}: {}",
                                   analysis.distrusted.front().test,
                                   analysis.distrusted.front().reason));
}

Error Mutating::settle(Error result) {
  progress.clear();
  if (result.isA<process::Interrupted>())
    note("the results so far are kept, and the next run goes on from there");
  return result;
}

Expected<std::optional<mutants::Analysis>> storedAnalysis(const Inputs &inputs,
                                                          bool isNarrowed) {
  bool hasFiles = false;
  for (const std::string &folder : inputs.folders)
    hasFiles |=
        !COVPATH_TRY(store::listFiles(folder, format::killsFile)).empty();
  if (!hasFiles || !mutants::hasMutants(*inputs.data))
    return std::nullopt;
  Notes notes;
  auto session = COVPATH_TRY(
      mutate::Session::open(*inputs.data, inputs.project, inputs.tests,
                            inputs.folders, {.isNarrowed = isNarrowed}, notes));
  flush(notes);
  return session->analysis();
}

std::vector<mutants::Mutant> proveAndNote(const Inputs &inputs,
                                          prove::Settings settings,
                                          mutants::Analysis &analysis) {
  Progress progress;
  auto show = [&](size_t done, size_t total) {
    progress.show(
        fmt::format("proving: {} of {}", done, counted(total, "mutant")));
  };
  settings.onProgress = show;
  Notes notes;
  std::vector<mutants::Mutant> falseProofs =
      prove::proveEquivalents(*inputs.data, inputs.project, inputs.folders,
                              settings, analysis.mutants, notes);
  progress.clear();
  flush(notes);
  return falseProofs;
}

} // namespace covpath::tool
