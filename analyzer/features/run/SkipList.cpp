// Writes the lists that make an instrumented program skip some of its cases.

#include "run/SkipList.h"

#include "format/SkipList.h"

#include <set>

namespace covpath::run {

std::string skipListText(ArrayRef<std::string> names,
                         ArrayRef<const format::Job *> jobs,
                         bool keepsOnlyNamed) {
  std::set<std::string> options;
  for (const format::Job *job : jobs) {
    for (const std::string &glob : job->testFunctions)
      options.insert(format::testFunctionOption + glob);
    for (const std::string &glob : job->testCallers)
      options.insert(format::testCallerOption + glob);
  }
  if (keepsOnlyNamed)
    options.insert(format::onlyOption);
  std::string text =
      fmt::format("{}{}\n", format::skipListHeading, format::skipListVersion);
  for (const std::string &option : options)
    text += option + "\n";
  // Each part of a name of several lines might name another case.
  for (StringRef name : names)
    if (name.find_first_of("\r\n") == StringRef::npos)
      text += name.str() + "\n";
  return text;
}

} // namespace covpath::run
