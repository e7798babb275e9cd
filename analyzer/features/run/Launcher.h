// Starts jobs with the variables and files that they need, and judges them.

#pragma once

#include "run/Answers.h"
#include "run/Corpus.h"
#include "run/ForkServers.h"
#include "run/Verdict.h"

namespace covpath::run {

/// Jobs that run at the same time need different `slot`s.
class Launcher {
public:
  struct Manner {
    /// Whether a result's standard error is not to be a part of its output.
    bool keepsErrorsApart = false;
    bool fixesAddresses = false;
  };

  /// The jobs record into `folder`, which must be absolute.
  Launcher(const process::ScratchFolder &scratch, std::string folder,
           Manner manner)
      : scratch(scratch), folder(std::move(folder)), manner(manner) {}

  /// With `mayFork`, the job gets a copy from a fork server, if it can have
  /// one.
  Expected<process::Child> start(size_t slot, const format::Run &run,
                                 bool mayFork = false);
  /// Fills in the result of the slot's job, and returns its framework's report.
  std::string conclude(size_t slot, const process::Termination &termination,
                       Result &result);
  /// In the place of `conclude`, where the job's output is not wanted.
  void discard(size_t slot);

  /// Where a framework writes its report.
  std::string reportFile(size_t slot) const { return fileOf(slot, "xml"); }

private:
  std::string fileOf(size_t slot, StringRef kind) const {
    return scratch.path(fmt::format("{}.{}", slot, kind));
  }
  bool keepsErrorsApart(const format::Job &job) const {
    return manner.keepsErrorsApart || answerOf(job);
  }
  format::Launch launchOf(const format::Run &run, size_t slot) const;

  const process::ScratchFolder &scratch;
  std::string folder;
  Manner manner;
  CorpusCopies corpora{scratch, folder};
  Tethers tethers{scratch};
  ForkServers servers{tethers};
};

/// The job's launch, with what keeps a framework from running only a shard.
format::Launch unsharded(format::Launch launch);

} // namespace covpath::run
