// The options that name a language model.

#pragma once

#include "Command.h"
#include "testgen/Pipeline.h"

namespace covpath::tool {

class ModelOptions {
public:
  void addTo(po::options_description &options);
  /// Sets the statement, and an adviser if there is a URL. This object holds
  /// that.
  Error applyTo(testgen::Options &options);

private:
  std::string model, url, statement, topic, cache = "covpath-replies",
                                            timeout = "120";
  std::optional<testgen::Adviser> adviser;
};

} // namespace covpath::tool
