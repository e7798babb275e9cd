// Splits a framework's program into one job for each of its cases.

#ifndef COVPATH_RUN_CASES_H
#define COVPATH_RUN_CASES_H

#include "run/Processes.h"
#include "support/Paths.h"

#include <map>
#include <set>

namespace covpath::run {

class CaseLister {
public:
  CaseLister(Processes &processes, const ScratchFolder &scratch, Notes &notes)
      : processes(processes), scratch(scratch), notes(notes) {}

  /// A job that cannot be split comes back as it is, with a note if it is a
  /// framework's. The result is empty if the program selects no case.
  llvm::Expected<std::vector<format::Job>> split(const format::Job &job);

private:
  llvm::Expected<format::Texts> list(const format::Job &job,
                                     format::Framework kind);

  void noteOnce(const std::string &key, const std::string &text);

  Processes &processes;
  const ScratchFolder &scratch;
  Notes &notes;
  std::map<std::string, std::vector<format::Framework>> frameworksByProgram;
  std::set<std::string> noted;
};

} // namespace covpath::run

#endif
