// Writes the parts of a comment on a pull request. Users' text always stands in
// code, where neither markup nor a mention takes effect.

#pragma once

#include "report/Results.h"

namespace covpath::report {

class MarkdownWriter {
public:
  /// A list is cut after this many lines, unless it shows all.
  static constexpr size_t maxListLines = 100;

  MarkdownWriter(raw_ostream &out, Detail detail)
      : out(out), showsAll(detail == Detail::All) {}

  static std::string codeSpan(StringRef raw);

  /// How many of the lines can be shown.
  size_t fitting(ArrayRef<std::string> lines, size_t most) const;
  /// Writes nothing if there are no lines.
  void writeBlock(ArrayRef<std::string> lines);
  /// Folded away, under a title with `count`.
  void writeList(StringRef title, size_t count, ArrayRef<std::string> lines);

  raw_ostream &out;
  const bool showsAll;
};

} // namespace covpath::report
