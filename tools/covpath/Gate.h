// `--fail-under`.

#pragma once

#include "Command.h"
#include "coverage/Coverage.h"
#include "mutants/Mutants.h"

namespace covpath::tool {

class Gate {
public:
  /// `failure` ends the help of --fail-under.
  void addTo(po::options_description &options, StringRef failure);
  Error readOptions();

  bool isSet() const { return hasThreshold; }
  /// Fails if the data is no ground for a verdict.
  Error admit(const Coverage &coverage) const;
  /// Says why, if it does not pass.
  ExitStatus judge(const Coverage &coverage) const;
  ExitStatus judge(const mutants::Analysis &analysis) const;

private:
  bool isUnder(size_t part, size_t whole) const;

  std::string threshold;
  double least = 0;
  bool hasThreshold = false, allowStale = false;
};

} // namespace covpath::tool
