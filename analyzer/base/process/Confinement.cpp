// Keeps a child from the user's files, the network and other processes.

#include "process/Confinement.h"

#include "process/Child.h"
#include "process/ScratchFolder.h"

namespace covpath::process {

Error Confinement::check() const {
  ScratchFolder scratch = COVPATH_TRY(ScratchFolder::create());
  Completion trial =
      COVPATH_TRY(run(apply({{"/bin/sh", "-c", ":"}}, scratch.path(""))));
  if (trial.succeeded())
    return Error::success();
  StringRef cause = StringRef(trial.output).trim();
  return failure("{}", cause.empty() ? trial.text() : cause.str());
}

format::Launch Confinement::apply(format::Launch launch,
                                  const std::string &folder) const {
  if (!launcher.empty())
    launch.arguments.insert(launch.arguments.begin(), {launcher, folder});
  launch.environment.push_back("TMPDIR=" + folder);
  return launch;
}

} // namespace covpath::process
