// Tells a project's product from the code that comes with it. If test code were
// a requirement, every test would cover something that no other does.

#pragma once

#include "graph/Files.h"

namespace covpath::graph {

/// Judges by the path alone.
bool isFrameworkFile(StringRef file);

/// What a file is for. By default, reports count the first kind that there is.
enum class Purpose : uint8_t {
  Product,
  Side,      ///< Examples, benchmarks, fuzzers and other projects' code.
  Tests,     ///< It defines tests, or lies in a folder named for them.
  Framework, ///< A test framework's own.
};

class TestCode {
public:
  TestCode(const store::Data &data, const Files &files);

  /// The function is a test, or hands tests to a framework.
  bool isTest(const format::Function &function) const;
  Purpose purposeOf(FileId file) const { return purposes[file]; }

private:
  std::set<std::string, std::less<>> caseNames;
  IdVector<FileId, Purpose> purposes;
  bool usesBoostTest = false;
};

} // namespace covpath::graph
