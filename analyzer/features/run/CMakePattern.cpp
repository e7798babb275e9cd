// CMake's dialect of regular expressions. It has no braces and no classes, its
// backslash takes any letter literally, and a range may start where one ends.

#include "run/CMakePattern.h"

#include "llvm/ADT/ArrayRef.h"

#include <bitset>
#include <optional>
#include <regex.h>

using namespace llvm;

namespace covpath::run {
namespace {

using Letters = std::bitset<256>;

/// Reads up to and including the closing bracket.
std::optional<Letters> takeSet(StringRef &pattern) {
  bool isNegated = pattern.consume_front("^");
  Letters letters;
  ArrayRef<uint8_t> text(pattern.bytes_begin(), pattern.size());
  for (size_t at = 0; at < text.size(); ++at) {
    if (at != 0 && text[at] == ']') {
      pattern = pattern.drop_front(at + 1);
      return isNegated ? ~letters : letters;
    }
    bool isRange = at != 0 && text[at] == '-' && at + 1 < text.size() &&
                   text[at + 1] != ']';
    unsigned first = text[isRange ? at - 1 : at];
    at += isRange ? 1 : 0;
    if (first > text[at])
      return std::nullopt;
    for (unsigned letter = first; letter <= text[at]; ++letter)
      letters.set(letter);
  }
  return std::nullopt;
}

/// In collating symbols, no letter has a meaning of its own.
std::string posixSet(const Letters &letters) {
  std::string set = "[";
  for (unsigned letter = 1; letter < letters.size(); ++letter)
    if (letters[letter])
      set += {'[', '.', static_cast<char>(letter), '.', ']'};
  return set + "]";
}

std::optional<std::string> posixPattern(StringRef pattern) {
  std::string result;
  for (bool repeats = false; !pattern.empty();) {
    bool followsRepeat =
        std::exchange(repeats, StringRef("*+?").contains(pattern[0]));
    if (followsRepeat && repeats)
      return std::nullopt;
    if (pattern.consume_front("[")) {
      std::optional<Letters> letters = takeSet(pattern);
      if (!letters)
        return std::nullopt;
      result += posixSet(*letters);
      continue;
    }
    bool isEscaped = pattern.size() > 1 && pattern.consume_front("\\");
    if (StringRef(isEscaped ? "\\^$.[|()*+?{" : "{").contains(pattern[0]))
      result += '\\';
    result += pattern[0];
    pattern = pattern.drop_front();
  }
  return result;
}

} // namespace

bool matchesCMakePattern(StringRef pattern, StringRef text) {
  std::optional<std::string> posix = posixPattern(pattern);
  regex_t compiled;
  if (!posix ||
      regcomp(&compiled, posix->c_str(), REG_EXTENDED | REG_NOSUB) != 0)
    return false;
  bool matches = regexec(&compiled, text.str().c_str(), 0, nullptr, 0) == 0;
  regfree(&compiled);
  return matches;
}

} // namespace covpath::run
