// Keeps a child from the user's files, the network and other processes.

#pragma once

#include "format/Launch.h"
#include "support/Support.h"

namespace covpath::process {

struct Confinement {
  /// The program of rt/confine. If it is empty, nothing is confined.
  std::string launcher;

  /// Fails, with the cause, where the kernel lacks the means.
  Error check() const;
  /// The launch may change only what lies in `folder`, which is its TMPDIR.
  format::Launch apply(format::Launch launch, const std::string &folder) const;
};

} // namespace covpath::process
