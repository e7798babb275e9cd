// Writes the lists that make an instrumented program skip some of its cases.

#pragma once

#include "format/Run.h"
#include "support/Support.h"

namespace covpath::run {

/// `jobs` give the options that tell the cases apart. If it `keepsOnlyNamed`,
/// all cases but those in `names` are skipped.
std::string skipListText(ArrayRef<std::string> names,
                         ArrayRef<const format::Job *> jobs,
                         bool keepsOnlyNamed = false);

} // namespace covpath::run
