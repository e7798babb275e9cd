// Reads the Test Anything Protocol, whose programs may exit with 0 on failure.

#pragma once

#include "support/Support.h"

#include <optional>

namespace covpath::run {

struct TapReport {
  bool skipsAll = false;
  std::string fault; ///< Empty if nothing failed.
};

/// Nothing if the output has neither a plan nor a version line.
std::optional<TapReport> readTap(StringRef output);

} // namespace covpath::run
