// Lets the processes of a test find its variables if they lose the environment.

#include "run/Tethers.h"

#include "format/Abi.h"
#include "format/Tether.h"
#include "support/Paths.h"

#include <fcntl.h>
#include <unistd.h>

using namespace llvm;

namespace covpath::run {

Tethers::Tethers(const process::ScratchFolder &scratch)
    : scratch(scratch),
      folder(open(scratch.path("").c_str(), O_PATH | O_CLOEXEC)) {
  getrlimit(RLIMIT_LOCKS, &original);
}

Tethers::~Tethers() {
  setrlimit(RLIMIT_LOCKS, &original);
  close(folder);
}

void Tethers::tie(size_t job, const format::Launch &launch) const {
  std::string variables;
  for (const char *name :
       {"COVPATH_DIR", "COVPATH_TEST", "COVPATH_ORDER", abi::runVariable,
        abi::testFunctionsVariable, abi::testCallersVariable, abi::skipVariable,
        abi::trialVariable})
    if (std::string value = process::variableOf(launch, name).value_or("");
        !value.empty())
      variables += fmt::format("{}={}{}", name, value, '\0');
  format::Tether tether{static_cast<uint64_t>(getpid()),
                        static_cast<uint64_t>(folder), job};
  rlimit limit = original;
  if (tether.isValid() && !writeFile(fileOf(job), variables))
    limit.rlim_cur = tether.limit();
  setrlimit(RLIMIT_LOCKS, &limit);
}

} // namespace covpath::run
