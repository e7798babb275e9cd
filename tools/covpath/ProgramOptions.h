// The part of `covpath generate` that is about a whole program.

#pragma once

#include "Command.h"
#include "testgen/programs/Generator.h"

namespace covpath::tool {

class ProgramOptions {
public:
  void addTo(po::options_description &options);
  bool isGiven() const { return !program.empty(); }

  /// Fails if an option needs `--program` and lacks it. `arguments` are those
  /// that every run gets.
  Error check(ArrayRef<std::string> arguments, const std::string &folder);

  /// Writes the tests, and then the summary.
  Expected<ExitStatus> deliver(testgen::programs::Result &result,
                               const std::string &folder,
                               StringRef format) const;

  std::string program;
  testgen::programs::Request request;

private:
  std::string validator, maxTests;
};

} // namespace covpath::tool
