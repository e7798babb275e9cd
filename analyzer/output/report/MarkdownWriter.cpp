// Writes the parts of a comment on a pull request.

#include "report/MarkdownWriter.h"

#include "support/Text.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::report {
namespace {

/// Eight lists of this size stay below GitHub's 65,536 characters for a
/// comment.
constexpr size_t maxListBytes = 7'500;

/// More backticks than `text` has in a row.
std::string fenceFor(StringRef text) {
  std::string fence = "```";
  while (text.contains(fence))
    fence += '`';
  return fence;
}

} // namespace

std::string MarkdownWriter::codeSpan(StringRef raw) {
  std::string text = printable(raw);
  if (StringRef(text).find_first_of("|`") == StringRef::npos && !text.empty())
    return "`" + text + "`";
  // Renderers disagree on an escaped `|` in a code span in a table.
  std::string html = "<code>";
  for (char letter : text)
    html += isPrint(letter) && !isAlnum(letter)
                ? fmt::format("&#{};", static_cast<int>(letter))
                : std::string(1, letter);
  return html + "</code>";
}

size_t MarkdownWriter::fitting(ArrayRef<std::string> lines, size_t most) const {
  size_t count = 0;
  for (size_t bytes = 0; count < lines.size(); ++count) {
    bytes += printable(lines[count]).size();
    if (!showsAll && (count == most || bytes > maxListBytes))
      break;
  }
  return count;
}

void MarkdownWriter::writeBlock(ArrayRef<std::string> lines) {
  if (lines.empty())
    return;
  size_t count = fitting(lines, maxListLines);
  std::string text;
  for (const std::string &line : lines.take_front(count))
    text += printable(line) + "\n";
  if (count < lines.size())
    text += "... and more, which --all shows\n";
  std::string fence = fenceFor(text);
  out << '\n' << fence << "text\n" << text << fence << '\n';
}

void MarkdownWriter::writeList(StringRef title, size_t count,
                               ArrayRef<std::string> lines) {
  if (count == 0)
    return;
  out << fmt::format("\n<details><summary>{} ({})</summary>\n", title, count);
  writeBlock(lines);
  out << "\n</details>\n";
}

} // namespace covpath::report
