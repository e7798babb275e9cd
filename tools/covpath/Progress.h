// Shows how far a long job has come.

#pragma once

#include "support/Support.h"

#include <chrono>

namespace covpath::tool {

/// A terminal gets one line that is rewritten, and a log a new one now and
/// then.
class Progress {
public:
  /// Otherwise a job that ends quickly shows nothing, even on a terminal.
  explicit Progress(bool startsAtOnce = false);
  Progress(const Progress &) = delete;
  ~Progress() { clear(); }

  void show(StringRef text);
  /// Makes room for other output.
  void clear();

private:
  std::chrono::steady_clock::time_point lastShown;
  bool onTerminal, isShowing = false;
};

} // namespace covpath::tool
