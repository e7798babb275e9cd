// `--fail-under`.

#pragma once

#include "Command.h"
#include "coverage/Coverage.h"

namespace covpath::tool {

class Gate {
public:
  void addTo(po::options_description &options);
  Error readOptions();

  bool isSet() const { return hasThreshold; }
  /// Fails if the data is no ground for a verdict.
  Error admit(const Coverage &coverage) const;
  /// Says why, if it does not pass.
  ExitStatus judge(const Coverage &coverage) const;

private:
  std::string threshold;
  double least = 0;
  bool hasThreshold = false, allowStale = false;
};

} // namespace covpath::tool
