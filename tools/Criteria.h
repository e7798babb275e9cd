// The options that choose criteria, and how much to prove under them.

#ifndef COVPATH_TOOLS_CRITERIA_H
#define COVPATH_TOOLS_CRITERIA_H

#include "Command.h"
#include "criteria/Criterion.h"
#include "prove/Prover.h"

namespace covpath::tool {

struct CriterionOptions {
  std::vector<std::string> names;
  std::string limit;

  /// `usage` ends the help of --criterion.
  void addTo(po::options_description &options,
             llvm::StringRef usage = "(default: edge-pair)");

  llvm::Expected<criteria::Criterion> parse(llvm::StringRef name) const;
  /// Each that was given, once; else `defaults`.
  llvm::Expected<std::vector<criteria::Criterion>>
  all(llvm::ArrayRef<std::string> defaults) const;
  /// Fails if several were given.
  llvm::Expected<criteria::Criterion> one() const;
};

struct ProofOptions {
  bool isOff = false;
  std::string budget = "40";

  void addTo(po::options_description &options);
  llvm::Expected<prove::Settings> settings() const;
};

} // namespace covpath::tool

#endif
