// Renews the answers in a file of tests, for `--update-answers`.

#pragma once

#include "testgen/Pipeline.h"

namespace covpath::testgen {

struct Update {
  std::string text; ///< Of the file.
  size_t rows = 0, changed = 0;
  std::optional<size_t> changedChecks; ///< If the file has sequences.
  std::vector<Finding> setAside;
  std::string complaint; ///< Why the file does not pass; or empty.
};

Expected<Update> updateAnswers(Pipeline &pipeline, Editor &file);

} // namespace covpath::testgen
