// Splits a framework's program into one job for each of its cases.

#pragma once

#include "format/Run.h"
#include "process/Child.h"
#include "process/ScratchFolder.h"

#include <map>
#include <set>

namespace covpath::run {

class CaseLister {
public:
  CaseLister(const process::ScratchFolder &scratch, Notes &notes)
      : scratch(scratch), notes(notes) {}

  /// A job that cannot be split comes back as it is, with a note if it is a
  /// framework's. The result is empty if the program selects no case.
  Expected<std::vector<format::Job>> split(const format::Job &job);

private:
  Expected<format::Texts> list(const format::Job &job,
                               format::FrameworkId kind);

  void noteOnce(const std::string &key, const std::string &text);

  const process::ScratchFolder &scratch;
  Notes &notes;
  std::map<std::string, std::vector<format::FrameworkId>> frameworksByProgram;
  std::set<std::string> noted;
};

} // namespace covpath::run
