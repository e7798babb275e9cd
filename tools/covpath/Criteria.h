// The options that choose criteria, and how much to prove under them.

#pragma once

#include "Command.h"
#include "coverage/Criterion.h"
#include "prove/Prover.h"

namespace covpath::tool {

struct CriterionOptions {
  std::vector<std::string> names;
  std::string limit;

  /// `usage` ends the help of --criterion.
  void addTo(po::options_description &options,
             StringRef usage = "(default: edge-pair)");

  Expected<Criterion> parse(StringRef name) const;
  /// Each that was given, once; else `defaults`.
  Expected<std::vector<Criterion>> all(ArrayRef<std::string> defaults) const;
  /// Fails if several were given.
  Expected<Criterion> one() const;
};

struct ProofOptions {
  bool isOff = false;
  std::string budget = "40";
  bool isClosedWorld = false;

  void addTo(po::options_description &options);
  /// Only --closed-world.
  void addScopeTo(po::options_description &options);
  Expected<prove::Settings> settings() const;
};

} // namespace covpath::tool
