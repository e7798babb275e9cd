// Reads a program's examples, and starts the search from them.

#pragma once

#include "testgen/programs/Generator.h"
#include "testgen/programs/search/Learning.h"

namespace covpath::testgen::programs {

struct Example {
  std::string path;
  Input input;
  std::optional<std::string> answer;
  std::optional<uint32_t> status;
};

/// None for an empty `folder`.
Expected<std::vector<Example>> readExamples(const std::string &folder);

/// Runs the examples, and learns the form and the rules from them. It fails if
/// one has another answer than the program gives.
Error study(ArrayRef<Example> examples, const Request &request,
            StringRef statement, Harness &harness, Rules &rules,
            Exploration &state);

/// Puts the examples into the corpus, or else a first input that is made up.
Error seed(ArrayRef<Example> examples, Explorer &explorer, Notes &notes);

} // namespace covpath::testgen::programs
