// Changes the input of a program that takes any bytes.

#include "testgen/programs/search/Bytes.h"

#include "testgen/search/TextMutator.h"

#include <bit>

using namespace llvm;

namespace covpath::testgen::programs {
namespace {

/// Most changes keep the size, since a binary format counts its bytes.
void changeBinary(std::string &bytes, StringRef other, size_t maxSize,
                  Random &random) {
  size_t at = random.below(bytes.size()),
         length = 1 + random.below(std::min(bytes.size() - at,
                                            size_t{2} << random.below(8)));
  switch (random.below(12)) {
  case 0:
  case 1:
  case 2:
    bytes[at] ^= 1 << random.below(8);
    break;
  case 3:
  case 4:
    bytes[at] = random.below(256);
    break;
  case 5:
    bytes[at] += random.below(33) - 16;
    break;
  case 6:
    bytes.replace(at, length, length,
                  random.chance(2)   ? 0
                  : random.chance(2) ? 0xff
                                     : random.below(256));
    break;
  case 7:
    bytes.replace(at, length, bytes.substr(random.below(bytes.size()), length));
    break;
  case 8:
    bytes.erase(at, random.chance(4) ? bytes.size() : length);
    break;
  case 9:
    bytes.replace(
        at, random.chance(2) ? bytes.size() : length,
        other.substr(random.chance(2) ? at : random.below(other.size() + 1)));
    break;
  case 10:
    bytes.insert(random.chance(2) ? bytes.size() : at, other);
    break;
  default:
    // Buffers have ends, which only a long input reaches.
    std::string piece = bytes.substr(at, length);
    for (size_t size = random.below(random.chance(8) ? maxSize : 64);
         size >= length; size -= length)
      bytes.insert(at, piece);
  }
}

void changeArguments(Texts &arguments, const Dictionary &dictionary,
                     Random &random) {
  auto place = arguments.begin() + random.below(arguments.size());
  if (arguments.size() > 1 && random.chance(3))
    return void(arguments.erase(place));
  // Any other word might name one of the user's files.
  for (int tries = 0; tries < 50 && !dictionary.words.empty(); ++tries)
    if (const std::string &word = random.oneOf(dictionary.words);
        word.starts_with('-') && word.find_first_of(" \n") == std::string::npos)
      return void(arguments.insert(place, word));
}

} // namespace

void changeBytes(Input &input, const Input &other, size_t maxSize,
                 const Dictionary &dictionary, Random &random) {
  if (!input.arguments.empty() && random.chance(200))
    return changeArguments(input.arguments, dictionary, random);
  std::string &text = input.text;
  bool isBinary = text.find('\0') != std::string::npos;
  auto constants = [all = &dictionary]() -> const Dictionary & { return *all; };
  auto known = [&] { return other.text; };
  for (size_t times = 1 + random.below(size_t{1} << random.below(4));
       times-- > 0;) {
    if (!text.empty() && random.below(8) < (isBinary ? 7 : 2))
      changeBinary(text, other.text, maxSize, random);
    else
      TextMutator{random, constants, known, maxSize}.change(text);
    text.resize(std::min(text.size(), maxSize));
  }
}

void replaceOperand(std::string &text, const wire::OperandPair &pair,
                    Random &random) {
  size_t size = std::max<size_t>(
      1, divideCeil(std::bit_width(pair.left | pair.right), 8));
  std::string from(reinterpret_cast<const char *>(&pair.left), size),
      to(reinterpret_cast<const char *>(&pair.right), size);
  if (random.chance(4)) {
    from = std::to_string(pair.left);
    to = std::to_string(pair.right);
  } else if (random.chance(2)) {
    std::ranges::reverse(from);
    std::ranges::reverse(to);
  }
  if (random.chance(4))
    std::swap(from, to);
  size_t at = text.find(from, random.below(text.size() + 1));
  if (at = at == std::string::npos ? text.find(from) : at;
      at != std::string::npos)
    text.replace(at, from.size(), to);
}

} // namespace covpath::testgen::programs
