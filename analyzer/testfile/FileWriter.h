// Writes a whole file of tests.

#ifndef COVPATH_TESTFILE_FILEWRITER_H
#define COVPATH_TESTFILE_FILEWRITER_H

#include "testfile/Expectations.h"

namespace covpath::testfile {

struct IncludedSource {
  std::string path; ///< As `#include` finds it from the test.
  bool hasMain, isC;
  std::string reason; ///< Why it cannot just be linked.
};

struct TestFile {
  Style style;
  std::string suite;   ///< For GoogleTest.
  std::string command; ///< That builds and runs it.
  std::vector<IncludedSource> sources;
  /// Those that the sources bring along.
  std::set<std::string> includedFiles;
  std::vector<Table> tables;
};

std::string writeTestFile(TestFile file);

} // namespace covpath::testfile

#endif
