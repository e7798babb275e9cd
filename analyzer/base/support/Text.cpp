// Makes users' text safe to show.

#include "support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace covpath {
namespace {

/// C0 and C1 controls and DEL; and U+FFFE and U+FFFF, which XML forbids.
bool isControl(ArrayRef<uint8_t> character) {
  return character[0] < 0x20 || character[0] == 0x7f ||
         (character[0] == 0xc2 && character[1] < 0xa0) ||
         (character[0] == 0xef && character[1] == 0xbf && character[2] >= 0xbe);
}

std::string escape(StringRef text, bool controlsToo) {
  std::string result;
  for (ArrayRef<uint8_t> rest = arrayRefFromStringRef(text); !rest.empty();) {
    size_t size = isLegalUTF8Sequence(rest.begin(), rest.end())
                      ? getNumBytesForUTF8(rest[0])
                      : 0;
    if (size == 0 || (controlsToo && isControl(rest))) {
      result += fmt::format("\\x{:02x}", rest[0]);
      size = 1;
    } else {
      result += toStringRef(rest.take_front(size));
    }
    rest = rest.drop_front(size);
  }
  return result;
}

} // namespace

std::string validUtf8(StringRef text) { return escape(text, false); }

std::string printable(StringRef text) { return escape(text, true); }

std::string shellWord(StringRef text) {
  if (!text.empty() && all_of(text, [](char letter) {
        return isAlnum(letter) || StringRef("_-+=./,:@%").contains(letter);
      }))
    return text.str();
  return "'" + join(split(text, '\''), "'\\''") + "'";
}

std::vector<std::string> shellWords(StringRef text) {
  BumpPtrAllocator memory;
  StringSaver saver(memory);
  SmallVector<const char *> words;
  cl::TokenizeGNUCommandLine(text, saver, words);
  return {words.begin(), words.end()};
}

std::string singleSpaced(StringRef text) {
  SmallVector<StringRef> words;
  SplitString(text, words);
  return join(words, " ");
}

std::string counted(size_t count, StringRef noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string decimalOfMillionths(uint64_t millionths) {
  std::string text =
      fmt::format("{}.{:06}", millionths / 1000000, millionths % 1000000);
  return StringRef(text).rtrim('0').rtrim('.').str();
}

std::string durationText(uint64_t microseconds) {
  auto time = static_cast<double>(microseconds);
  if (microseconds >= 1000000)
    return fmt::format("{:.2f} s", time / 1e6);
  return fmt::format("{:.{}f} ms", time / 1e3, microseconds < 10000 ? 1 : 0);
}

std::string listText(ArrayRef<std::string> items, StringRef conjunction) {
  return items.size() < 2
             ? join(items, "")
             : fmt::format("{} {} {}", join(items.drop_back(), ", "),
                           conjunction, items.back());
}

std::string shortList(ArrayRef<std::string> items, size_t most) {
  std::string list = join(items.take_front(most), ", ");
  return items.size() <= most
             ? list
             : fmt::format("{} and {} more", list, items.size() - most);
}

} // namespace covpath
