// Relates what a compiler or a test run prints to the tables of a file.

#pragma once

#include "support/Support.h"

#include <map>

namespace covpath::testgen {

/// What is said of each table, by its function's symbol.
using Complaints = std::map<std::string, std::string>;
/// Likewise for each row, which counts from 0.
using RowComplaints = std::map<std::string, std::map<size_t, std::string>>;

class Outline {
public:
  explicit Outline(StringRef text);

  /// The compiler's errors that lie within a table of the file `name`.
  Complaints errorsIn(StringRef printed, StringRef name) const;
  /// The wrong answers that a run of the file reports.
  RowComplaints wrongRowsIn(StringRef printed) const;

  /// The two parts of the command in the first comment. Both are empty if it
  /// does not end by starting a program in the file's folder.
  std::string build, run;

private:
  struct Section {
    std::string symbol;
    std::string label; ///< What a run calls it.
    size_t line;
  };

  std::vector<Section> sections;
};

} // namespace covpath::testgen
