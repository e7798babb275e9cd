// Lets the processes of a test find its variables if they lose the environment.

#include "run/Tethers.h"

#include "format/Abi.h"
#include "format/Tether.h"
#include "support/Paths.h"

#include <fcntl.h>
#include <unistd.h>

using namespace llvm;

namespace covpath::run {
namespace {

constexpr std::array<const char *, 8> tetheredNames{"COVPATH_DIR",
                                                    "COVPATH_TEST",
                                                    "COVPATH_ORDER",
                                                    abi::runVariable,
                                                    abi::testFunctionsVariable,
                                                    abi::testCallersVariable,
                                                    abi::skipVariable,
                                                    abi::trialVariable};

} // namespace

format::Texts tetheredSettings(const format::Launch &launch) {
  format::Texts settings;
  for (const char *name : tetheredNames)
    if (std::string value = process::variableOf(launch, name).value_or("");
        !value.empty())
      settings.push_back(fmt::format("{}={}", name, value));
  return settings;
}

format::Launch withoutTethered(format::Launch launch) {
  std::erase_if(launch.environment, [](StringRef change) {
    return is_contained(tetheredNames, change.split('=').first);
  });
  append_range(launch.environment, tetheredNames);
  return launch;
}

Tethers::Tethers(const process::ScratchFolder &scratch)
    : scratch(scratch),
      folder(open(scratch.path("").c_str(), O_PATH | O_CLOEXEC)) {
  getrlimit(RLIMIT_LOCKS, &original);
}

Tethers::~Tethers() {
  setrlimit(RLIMIT_LOCKS, &original);
  close(folder);
}

bool Tethers::tie(size_t job, ArrayRef<std::string> settings) const {
  std::string variables;
  for (const std::string &setting : settings)
    variables += setting + '\0';
  format::Tether tether{static_cast<uint64_t>(getpid()),
                        static_cast<uint64_t>(folder), job};
  rlimit limit = original;
  bool isWritten = tether.isValid() && !writeFile(fileOf(job), variables);
  if (isWritten)
    limit.rlim_cur = tether.limit();
  return setrlimit(RLIMIT_LOCKS, &limit) == 0 && isWritten;
}

} // namespace covpath::run
