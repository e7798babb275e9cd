// Renews the answers of a file's sequences, for `--update-answers`. A failed
// check prints the answer that it got, so it is enough to run the file. People
// can therefore edit those tests as they like.

#pragma once

#include "testgen/emit/Trial.h"

namespace covpath::testgen::sequences {

struct Renewal {
  std::string text;
  size_t changed = 0;
  std::string complaint; ///< Why the file still does not pass; or empty.
};

Expected<Renewal> renewChecks(const Destination &destination,
                              const process::Confinement &confinement,
                              std::string text, double seconds);

/// Rewrites the checks whose failures a run of `text` has printed. Returns how
/// many.
size_t applyAnswers(std::string &text, StringRef printed);

} // namespace covpath::testgen::sequences
