// Relates what a compiler or a test run prints to the tables of a file.

#include "testgen/emit/Outline.h"

#include "testgen/emit/TableWriter.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace covpath::testgen {

Outline::Outline(StringRef text) {
  static const Regex command("^//   (.*) && ('?\\./.*)$");
  static const Regex label(
      "^ *(covpath_start_row\\(\"(.*)\",|TEST\\(.*, *(.*)\\))");
  SmallVector<StringRef> groups;
  size_t number = 0;
  for (StringRef line : split(text, '\n')) {
    ++number;
    line = line.rtrim();
    if (line.consume_front(tableMarker)) {
      sections.push_back({line.split(' ').first.str(), "", number});
    } else if (!sections.empty()) {
      if (sections.back().label.empty() && label.match(line, &groups))
        sections.back().label = (groups[2] + groups[3]).str();
    } else if (build.empty() && command.match(line, &groups)) {
      build = groups[1];
      run = groups[2];
    }
  }
}

Complaints Outline::errorsIn(StringRef printed, StringRef name) const {
  Complaints errors;
  for (StringRef line : split(printed, '\n')) {
    size_t number = 0;
    line.consume_front("./");
    if (!line.consume_front(name) || !line.consume_front(":") ||
        line.consumeInteger(10, number) || !line.contains(" error: "))
      continue;
    auto after = partition_point(sections, [&](const Section &section) {
      return section.line <= number;
    });
    if (after != sections.begin())
      errors.try_emplace(std::prev(after)->symbol,
                         line.split(" error: ").second);
  }
  return errors;
}

RowComplaints Outline::wrongRowsIn(StringRef printed) const {
  static const Regex plain("^(.*), row ([0-9]+): (.*)$");
  static const Regex traced(":[0-9]+: row ([0-9]+)$");
  RowComplaints rows;
  // What the function itself has printed may stand before the label.
  auto add = [&](StringRef head, StringRef row, StringRef what) {
    size_t longest = 0, number = 0;
    for (const Section &section : sections)
      if (head.ends_with(section.label))
        longest = std::max(longest, section.label.size());
    for (const Section &section : sections)
      if (longest != 0 && section.label == head.take_back(longest) &&
          to_integer(row, number, 10))
        rows[section.symbol].try_emplace(number - 1, what);
  };
  SmallVector<StringRef> groups;
  StringRef test;
  for (StringRef line : split(printed, '\n'))
    if (line.contains("[ RUN      ] "))
      test = line;
    else if (!test.empty() && traced.match(line, &groups))
      add(test, groups[1], "it gives another answer");
    else if (line.contains(", row ") && plain.match(line, &groups))
      add(groups[1], groups[2], groups[3]);
  return rows;
}

} // namespace covpath::testgen
