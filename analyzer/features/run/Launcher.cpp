// Starts jobs with the variables and files that they need, and judges them.

#include "run/Launcher.h"

#include "format/Abi.h"
#include "run/Frameworks.h"
#include "support/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace covpath::run {

format::Launch Launcher::launchOf(const format::Run &run, size_t slot) const {
  const format::Job &job = run.job;
  format::Launch launch = job.launch;
  if (job.framework != format::FrameworkId::None) {
    launch = unsharded(launch);
    launch.arguments =
        frameworkOf(job.framework).caseArguments(job, reportFile(slot));
  }
  auto set = [&](StringRef name, const std::string &value) {
    launch.environment.push_back(name.str() +
                                 (value.empty() ? "" : "=" + value));
  };
  set(answerVariable, "");
  set("COVPATH_DIR", folder);
  set("COVPATH_TEST", job.name);
  set(abi::runVariable, std::to_string(run.id));
  set(abi::testFunctionsVariable, join(job.testFunctions, "\n"));
  set(abi::testCallersVariable, join(job.testCallers, "\n"));
  return launch;
}

Expected<process::Child> Launcher::start(size_t slot, const format::Run &run,
                                         bool mayFork) {
  for (const std::string &file : run.job.expectation.requiredFiles)
    if (!sys::fs::exists(file))
      return failure("it requires {}, which does not exist", file);
  format::Launch launch = launchOf(run, slot);
  COVPATH_TRY(corpora.redirect(launch, run.job.name));
  process::SpawnOptions options{
      .output = fileOf(slot, "out"),
      .errors = keepsErrorsApart(run.job) ? fileOf(slot, "err") : "",
      .fixesAddresses = manner.fixesAddresses};
  double seconds = run.job.expectation.timeoutMicroseconds / 1e6;
  if (mayFork)
    if (auto copy = servers.fork(slot, launch, options, seconds))
      return std::move(*copy);
  tethers.tie(slot, tetheredSettings(launch));
  Expected<process::Child> child =
      process::Child::start(launch, options, seconds);
  if (child && answerOf(run.job))
    child->limitFiles(maxAnswerBytes);
  return child;
}

std::string Launcher::conclude(size_t slot,
                               const process::Termination &termination,
                               Result &result) {
  if (keepsErrorsApart(result.run.job))
    result.errors = contentsOf(fileOf(slot, "err"));
  std::string report = contentsOf(reportFile(slot));
  judge(result, termination, contentsOf(fileOf(slot, "out")), report);
  discard(slot);
  return report;
}

void Launcher::discard(size_t slot) {
  tethers.untie(slot);
  for (StringRef kind : {"out", "err", "xml"})
    std::remove(fileOf(slot, kind).c_str());
}

format::Launch unsharded(format::Launch launch) {
  append_range(launch.environment,
               std::array{"GTEST_TOTAL_SHARDS", "GTEST_SHARD_INDEX",
                          "GTEST_SHARD_STATUS_FILE", "TEST_TOTAL_SHARDS",
                          "TEST_SHARD_INDEX"});
  return launch;
}

} // namespace covpath::run
