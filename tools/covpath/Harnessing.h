// The options of the commands that build a harness and run the user's code in
// it.

#pragma once

#include "Command.h"
#include "testgen/Pipeline.h"

namespace covpath::tool {

class HarnessOptions {
public:
  void addTo(po::options_description &all, testgen::Options &options);
  /// `options.path` must be set. If the code cannot be confined, that is an
  /// error only if it `needsConfinement`.
  Error applyTo(testgen::Options &options, bool needsConfinement) const;

private:
  static Error confine(testgen::Options &options, bool isNeeded);

  std::string framework, seed = "1", timeout = "1", jobs, compiler;
  std::vector<std::string> compileFlags, linkFlags;
  bool isUnconfined = false;
};

} // namespace covpath::tool
