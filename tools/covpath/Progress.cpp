// Shows how far a long job has come.

#include "Progress.h"

#include "Command.h"

#include "llvm/Support/Process.h"

using namespace llvm;
using namespace std::chrono;

namespace covpath::tool {

Progress::Progress(bool startsAtOnce)
    : lastShown(steady_clock::now()),
      onTerminal(errs().is_displayed() &&
                 sys::Process::GetEnv("TERM") != "dumb") {
  if (startsAtOnce && onTerminal)
    lastShown = {};
}

void Progress::show(StringRef text) {
  if (steady_clock::now() - lastShown < (onTerminal ? 100ms : 5000ms))
    return;
  lastShown = steady_clock::now();
  if (onTerminal)
    errs() << fmt::format("\rcovpath: {}\x1b[K", text);
  else
    note(text);
  isShowing = onTerminal;
}

void Progress::clear() {
  if (std::exchange(isShowing, false))
    errs() << "\r\x1b[K";
}

} // namespace covpath::tool
