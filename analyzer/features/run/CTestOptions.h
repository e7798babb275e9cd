// The options of `ctest` that the user gives after `--`.

#pragma once

#include "format/Run.h"
#include "support/Support.h"

namespace covpath::run {

struct CTestOptions {
  format::Texts selection; ///< Those for `ctest` itself, which choose tests.
  std::string configuration;
  uint64_t timeoutMicroseconds = 0;
  size_t parallel = 0;
};

/// Fails on an option that covpath cannot honour.
Expected<CTestOptions> readCTestOptions(const format::Texts &arguments);

} // namespace covpath::run
