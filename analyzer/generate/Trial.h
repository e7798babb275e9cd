// Builds and runs a file of tests as its user will, by the command in its first
// comment. The user's folders stay as they are.

#ifndef COVPATH_GENERATE_TRIAL_H
#define COVPATH_GENERATE_TRIAL_H

#include "generate/BuildCommand.h"
#include "testfile/Outline.h"

namespace covpath::generate {

struct Trial {
  enum Result : uint8_t {
    Finished, ///< All rows have run, though some may be wrong.
    Crashed,  ///< Or it has hung.
    Unlinked, ///< A symbol is missing.
    Uncompiled,
    LacksFramework
  };
  Result result = Finished;
  std::string complaint;       ///< Unless it has finished.
  testfile::Complaints errors; ///< The compiler's, within tables.
  testfile::RowComplaints wrongRows;
};

/// `command` takes the place of the file's own, unless it is empty. The run may
/// take `seconds`.
llvm::Expected<Trial> tryFile(const Destination &destination,
                              const std::string &text, double seconds,
                              llvm::StringRef command = "");

} // namespace covpath::generate

#endif
