// Writes a whole file of tests.

#pragma once

#include "testgen/emit/Expectations.h"

namespace covpath::testgen {

struct IncludedSource {
  std::string path; ///< As `#include` finds it from the test.
  bool hasMain, isC;
  std::string reason; ///< Why it cannot just be linked. Empty for a header.
  Lines settings;     ///< The `#define` lines that must come before it.
};

/// One that only declares.
struct IncludedHeader {
  std::string path;
  bool isOnlyC; ///< It gives its functions no C linkage by itself.
};

/// The sequences of calls, which follow the tables.
struct Appendix {
  std::string prelude; ///< It comes before any header.
  std::string includes;
  /// Without GoogleTest, it defines `run_sequences(argc, argv)`.
  std::string code;
};

struct TestFile {
  Style style;
  std::string suite;   ///< For GoogleTest.
  std::string command; ///< That builds and runs it.
  std::vector<IncludedSource> sources;
  std::vector<IncludedHeader> headers;
  /// Those that the sources and headers bring along, and their macros.
  std::set<std::string> includedFiles, macros;
  std::vector<Table> tables;
  Appendix appendix;
};

std::string writeTestFile(TestFile file);

} // namespace covpath::testgen
