// Recognises test code. If it were a requirement, every test would cover
// something that no other does.

#ifndef COVPATH_GRAPH_TESTCODE_H
#define COVPATH_GRAPH_TESTCODE_H

#include "graph/Files.h"

namespace covpath::graph {

/// Judges by the path alone.
bool isFrameworkFile(llvm::StringRef file);

class TestCode {
public:
  TestCode(const store::Data &data, const Files &files);

  /// The function is a test, or hands tests to a framework.
  bool isTest(const format::Function &function) const;
  /// The file is a test framework's own.
  bool isFramework(FileId file) const { return frameworks.contains(file); }
  /// The file defines tests, or lies in a folder named for them.
  bool holdsTests(FileId file) const { return testFiles.contains(file); }

private:
  std::set<std::string, std::less<>> caseNames;
  std::set<FileId> frameworks, testFiles;
};

} // namespace covpath::graph

#endif
