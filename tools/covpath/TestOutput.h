// The file that `covpath generate` writes. Nothing that a person wrote may be
// lost.

#pragma once

#include "testgen/emit/Editor.h"

namespace covpath::tool {

class TestOutput {
public:
  /// Reads what is there, and fails unless that may be updated, or else
  /// replaced.
  Error open(bool updates);
  /// Fails if someone has changed the file since `open`.
  Error save(const std::string &text) const;
  /// To standard output, unless the tests go there.
  Error summarize(function_ref<void(raw_ostream &)> write) const;

  bool isFile() const { return path != "-"; }

  std::string path;
  std::optional<testgen::Editor> old;

private:
  std::string oldText;
};

} // namespace covpath::tool
