// Changes a text at random, in ways that may mean something to a parser.

#include "testgen/search/TextMutator.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

namespace covpath::testgen {
namespace {

constexpr StringLiteral plainWords[] = {"a",   "b", "abc", "key", "Name",
                                        "0",   "1", "42",  "-7",  "1.5",
                                        "2e3", " ", "\n",  "  ",  "\r\n"};
constexpr StringLiteral oddWords[] = {"\t",
                                      "\xc3\xa9",
                                      "\xe2\x82\xac",
                                      "\xf0\x9f\x98\x80",
                                      "\xef\xbb\xbf",
                                      "\xff\xfe",
                                      "\xfe\xff",
                                      "1e999",
                                      "99999999999999999999",
                                      "\n  ",
                                      "0.30000000000000004"};
/// Many formats put their parts between two such marks.
constexpr StringLiteral brackets[] = {"\"\"", "''", "[]", "{}", "()", "<>"};

} // namespace

std::string plainWord(Random &random) { return random.oneOf(plainWords).str(); }

/// A number that the code compares with, in a form that a text could have.
std::string TextMutator::spelledConstant() {
  const std::vector<int64_t> &known = dictionary().integers;
  if (known.empty())
    return "0";
  uint64_t value = random.oneOf(known);
  if (value < 0x80 || (value >> 8 == ~uint64_t{0} >> 8) ||
      (value < 0x100 && random.chance(2)))
    return std::string(1, static_cast<char>(value));
  value += random.below(3) - 1;
  std::array<char, UNI_MAX_UTF8_BYTES_PER_CODE_POINT> bytes;
  char *end = bytes.data();
  switch (random.below(5)) {
  case 0:
    return std::to_string(static_cast<int64_t>(value));
  case 1:
    return fmt::format("{:04X}", value);
  case 2:
    return fmt::format("\\u{:04x}", value & 0xffff);
  case 3:
    return ConvertCodePointToUTF8(value, end) ? std::string(bytes.data(), end)
                                              : "";
  default:
    std::string raw(reinterpret_cast<const char *>(&value),
                    value >> 16 ? 4 : 2);
    if (random.chance(2))
      std::ranges::reverse(raw);
    return raw;
  }
}

std::string TextMutator::token() {
  const std::vector<std::string> &words = dictionary().words;
  switch (random.below(16)) {
  case 0:
  case 1:
  case 2:
    return words.empty() ? "x" : random.oneOf(words);
  case 3:
  case 4:
  case 5:
    return random.oneOf(plainWords).str();
  case 6:
    return random.oneOf(oddWords).str();
  case 7:
    return random.oneOf(brackets).str();
  case 8:
    return std::string(1, static_cast<char>(' ' + random.below(95)));
  case 9:
    if (random.chance(3))
      return std::string(1, static_cast<char>(random.below(256)));
    [[fallthrough]];
  default:
    return spelledConstant();
  }
}

void TextMutator::change(std::string &text) {
  size_t at = random.chance(4) ? text.size() : random.below(text.size() + 1);
  size_t rest = text.size() - at;
  size_t length = std::min(rest, random.chance(2) ? 1 : random.below(rest + 1));
  switch (random.below(14)) {
  case 0:
  case 1:
    text.erase(at, length);
    break;
  case 2:
  case 3:
    text.replace(at, std::min<size_t>(length, 4), token());
    break;
  case 4:
    for (size_t times = random.chance(6) ? random.below(24) : 1;
         times-- > 0 && text.size() < maxSize;)
      text.insert(at, text.substr(at, length));
    break;
  case 5: {
    StringRef pair = random.oneOf(brackets);
    at = random.chance(2) ? 0 : at;
    text.insert(at == 0 ? text.size() : at + length, 1, pair[1])
        .insert(at, 1, pair[0]);
    break;
  }
  case 6:
    text.replace(at, random.chance(2) ? length : 0, knownText());
    break;
  case 7: {
    std::string other = knownText();
    text.insert(at, other, random.below(other.size() + 1),
                1 + random.below(12));
    break;
  }
  case 8:
    if (rest != 0)
      text[at] = isAlpha(text[at]) && random.chance(2)
                     ? text[at] ^ 0x20
                     : text[at] + (random.chance(2) ? 1 : -1);
    break;
  case 9:
    text.insert(random.below(text.size() + 1), text.substr(at, length));
    break;
  default:
    text.insert(at, token());
  }
}

} // namespace covpath::testgen
