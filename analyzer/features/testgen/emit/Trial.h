// Builds and runs a file of tests as its user will, by the command in its first
// comment. The user's folders stay as they are.

#pragma once

#include "testgen/emit/BuildCommand.h"
#include "testgen/emit/Outline.h"

namespace covpath::testgen {

struct Trial {
  enum Result : uint8_t {
    Finished, ///< All rows have run, though some may be wrong.
    Crashed,  ///< Or it has hung.
    Unlinked, ///< A symbol is missing.
    Uncompiled,
    LacksFramework
  };
  Result result = Finished;
  std::string complaint; ///< Unless it has finished.
  Complaints errors;     ///< The compiler's, within tables.
  RowComplaints wrongRows;
  std::string buildLog, runLog; ///< All that the two steps printed.
};

/// A file of tests, built in a temporary folder.
class BuiltFile {
public:
  /// `command` takes the place of the file's own, unless it is empty.
  static Expected<BuiltFile> build(const Destination &destination,
                                   const std::string &text,
                                   StringRef command = "");

  /// Only if the build has `Finished`. `arguments` are words for the shell.
  Expected<process::Completion> run(const process::Confinement &confinement,
                                    double seconds,
                                    StringRef arguments = "") const;

  Trial trial; ///< Of the build alone.

private:
  explicit BuiltFile(process::ScratchFolder scratch)
      : scratch(std::move(scratch)) {}
  format::Launch shell(const std::string &line,
                       const std::string &directory) const;

  process::ScratchFolder scratch;
  std::string start, runFolder;
};

/// Builds it and runs it once, for at most `seconds`.
Expected<Trial> tryFile(const Destination &destination,
                        const process::Confinement &confinement,
                        const std::string &text, double seconds,
                        StringRef command = "");

} // namespace covpath::testgen
