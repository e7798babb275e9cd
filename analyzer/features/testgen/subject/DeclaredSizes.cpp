// Reads from the source's text the size that an array parameter is declared
// with.

#include "testgen/subject/DeclaredSizes.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using covpath::source::SourceText;

namespace covpath::testgen {

std::string declaredSize(const SourceText &text, const DISubprogram &function,
                         StringRef parameter, bool hasVariableRows) {
  ptrdiff_t at = text.tokenFrom(function.getLine(), 1);
  while (text.isOnLine(at, function.getLine()) &&
         text[at].text != function.getName().split('<').first)
    ++at;
  for (ptrdiff_t end = text.partner(at + 1).value_or(0); at < end; ++at) {
    if (text[at].text != parameter || text[at + 1].text != "[")
      continue;
    for (at += 2; is_contained({"static", "const", "restrict"}, text[at].text);)
      ++at;
    if (text[at + 1].text != "]" ||
        (hasVariableRows && text[at + 4].text != "]"))
      break;
    return (text[at].text +
            (hasVariableRows ? "*" + text[at + 3].text.str() : ""))
        .str();
  }
  return "";
}

std::string numberNamed(StringRef name, ArrayRef<const SourceText *> texts) {
  Regex definition(
      fmt::format("(define[ \t]+{0}[ \t(]+|[^[:alnum:]_]{0} *= *)([0-9]+)[uU]?"
                  "[ \t)]*([,;}}]|/[/*]|$)",
                  Regex::escape(name)));
  SmallSetVector<StringRef, 2> numbers;
  SmallVector<StringRef> groups;
  for (const SourceText *text : texts)
    for (uint32_t number = 1; number <= text->lineCount(); ++number)
      if (StringRef line = text->line(number);
          line.contains(name) && definition.match(line.rtrim(), &groups))
        numbers.insert(groups[2]);
  return (numbers.size() == 1 ? numbers.front() : name).str();
}

} // namespace covpath::testgen
