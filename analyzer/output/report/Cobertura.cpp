// Writes Cobertura's XML: a package for each folder, and a class for each file.

#include "report/LineView.h"
#include "support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace covpath::report {
namespace {

std::string xmlText(StringRef text) {
  std::string result;
  raw_string_ostream out(result);
  printHTMLEscaped(printable(text), out);
  return result;
}

std::string rateText(size_t part, size_t whole) {
  return whole == 0 ? "1" : decimalOfMillionths(part * 1000000 / whole);
}

std::string rateAttributes(const Tally &tally) {
  return fmt::format(
      R"(line-rate="{}" branch-rate="{}" complexity="0")",
      rateText(tally.lines.covered, tally.lines.requirements()),
      rateText(tally.branches.covered, tally.branches.requirements()));
}

std::string rateAttributes(const LineTable &lines) {
  Tally tally;
  tally.add(lines);
  return rateAttributes(tally);
}

void writeLineElements(raw_ostream &out, unsigned indent,
                       const LineTable &lines) {
  out.indent(indent) << "<lines>\n";
  for (const auto &[number, line] : lines) {
    Tally tally;
    tally.add(line);
    out.indent(indent + 2) << fmt::format(
        R"(<line number="{}" hits="{:d}" branch="{}")", number, line.ran(),
        tally.branches.requirements() != 0);
    if (tally.branches.requirements() != 0)
      out << fmt::format(R"xml( condition-coverage="{}% ({}/{})")xml",
                         100 * tally.branches.covered /
                             tally.branches.requirements(),
                         tally.branches.covered, tally.branches.requirements());
    out << "/>\n";
  }
  out.indent(indent) << "</lines>\n";
}

void writeClass(raw_ostream &out, const FileView &view) {
  out.indent(8) << fmt::format(R"(<class name="{0}" filename="{0}" {1}>)",
                               xmlText(view.file->shown),
                               rateAttributes(view.lines))
                << "\n          <methods>\n";
  for (const FunctionView &entry : view.functions) {
    out.indent(12) << fmt::format(R"(<method name="{}" signature="" {}>)",
                                  xmlText(entry.function->name),
                                  rateAttributes(entry.lines))
                   << '\n';
    writeLineElements(out, 14, entry.lines);
    out.indent(12) << "</method>\n";
  }
  out.indent(10) << "</methods>\n";
  writeLineElements(out, 10, view.lines);
  out.indent(8) << "</class>\n";
}

/// When the last test started, in seconds since 1970.
uint64_t timestampOf(const suite::Tests &tests) {
  uint64_t latest = 0;
  for (const suite::Test &test : tests)
    for (const store::Recording *recording : test.recordings)
      latest = std::max(latest, recording->info.header.started);
  return latest / 1'000'000'000;
}

} // namespace

void writeCobertura(raw_ostream &out, ArrayRef<FileView> files,
                    const Results &results) {
  Tally all;
  std::map<StringRef, std::pair<Tally, std::vector<const FileView *>>> folders;
  for (const FileView &view : files) {
    auto &[tally, members] = folders[sys::path::parent_path(view.file->shown)];
    members.push_back(&view);
    tally.add(view.lines);
    all.add(view.lines);
  }
  out << fmt::format(
      R"(<?xml version="1.0" encoding="UTF-8"?>
<coverage {} lines-covered="{}" lines-valid="{}" branches-covered="{}" branches-valid="{}" timestamp="{}" version="covpath">
  <sources>
    <source>{}</source>
  </sources>
  <packages>
)",
      rateAttributes(all), all.lines.covered, all.lines.requirements(),
      all.branches.covered, all.branches.requirements(),
      timestampOf(results.tests), xmlText(results.project.files.root()));
  for (const auto &[folder, contents] : folders) {
    out.indent(4) << fmt::format(R"(<package name="{}" {}>)",
                                 xmlText(folder.empty() ? "." : folder),
                                 rateAttributes(contents.first))
                  << "\n      <classes>\n";
    for (const FileView *view : contents.second)
      writeClass(out, *view);
    out << "      </classes>\n    </package>\n";
  }
  out << "  </packages>\n</coverage>\n";
}

} // namespace covpath::report
