// How hard an input is to read, and how unfair to another implementation.

#include "testgen/search/Complexity.h"

#include "logic/Operations.h"

#include "llvm/ADT/StringExtras.h"

#include <bit>
#include <cmath>

using namespace llvm;

namespace covpath::testgen {
namespace {

constexpr uint64_t oddCost = 150, unusualCost = 600, negativeCost = 40,
                   partCost = 6;
constexpr uint64_t hugeNumber = 1'000'000;

Complexity ofInteger(const Slot &type, uint64_t bits) {
  bool isNegative = type.isSigned && integerOf(type, bits) < 0;
  uint64_t size =
      isNegative ? 0 - static_cast<uint64_t>(integerOf(type, bits)) : bits;
  uint64_t cost = std::min<uint64_t>(size, 16) +
                  uint64_t{4} * std::bit_width(size) +
                  (isNegative ? negativeCost : 0);
  return {cost, size > hugeNumber ? Oddity::Odd : Oddity::Plain};
}

Complexity ofCharacter(char letter) {
  if (letter >= 'a' && letter <= 'z')
    return {letter == 'a' ? 1U : 2U};
  if (isAlnum(letter))
    return {letter == 'A' || letter == '1' ? 3U : 4U};
  if (isPrint(letter))
    return {letter == ' ' ? 5U : 6U};
  return {isSpace(letter) ? 10U : 20U, Oddity::Odd};
}

Complexity ofFloat(const Slot &type, uint64_t bits) {
  double number = logic::floatOf(bits, type.width);
  if (!std::isfinite(number))
    return {0, Oddity::Unusual};
  std::string text = type.width == 32
                         ? fmt::format("{}", static_cast<float>(number))
                         : fmt::format("{}", number);
  uint64_t cost = 8 * text.size() + (number < 0 ? negativeCost : 0) +
                  static_cast<uint64_t>(std::min(std::abs(number), 16.0));
  return {bits == 0 ? 0 : cost, text.size() > 9 || StringRef(text).contains('e')
                                    ? Oddity::Odd
                                    : Oddity::Plain};
}

Complexity ofPart(const Slot &type, const DataValue &value) {
  if (type.kind == DataType::Char)
    return value.bits == 0 ? Complexity()
                           : ofCharacter(static_cast<char>(value.bits));
  if (type.kind == DataType::Float)
    return ofFloat(type, value.bits);
  if (type.kind == DataType::Enum) {
    auto values = make_second_range(type->enumerators());
    if (is_contained(values, value.bits))
      return {static_cast<uint64_t>(
          std::distance(values.begin(), find(values, value.bits)))};
    return {ofInteger(type, value.bits).cost, Oddity::Unusual};
  }
  if (type.isScalar())
    return ofInteger(type, value.bits);
  if (value.isNull)
    return {0, Oddity::Unusual};
  size_t parts = type.kind == DataType::Struct ? 0 : value.parts.size();
  bool hasZeroInside = type.hasLength() && !type.isWritable() &&
                       type.element().kind == DataType::Char &&
                       is_contained(value.parts, DataValue());
  return {type.hasLength() ? partCost * parts : parts,
          hasZeroInside ? Oddity::Odd : Oddity::Plain};
}

} // namespace

Complexity complexityOf(const Slot &arguments, const DataValue &input) {
  Complexity whole;
  for (const auto &[type, path] : partsOf(arguments, input)) {
    const DataValue &value = input.at(path);
    Complexity part = ofPart(type, value);
    if (path.size() == 1 && type.kind == DataType::Char && value.bits == 0)
      part.oddity = Oddity::Odd;
    if (isCounter(arguments, path.front()) && type.isSigned &&
        integerOf(type, value.bits) < 0)
      part.oddity = Oddity::Unusual;
    whole.oddity = std::max(whole.oddity, part.oddity);
    whole.cost += part.cost;
    if (part.oddity != Oddity::Plain)
      whole.cost += part.oddity == Oddity::Odd ? oddCost : unusualCost;
  }
  return whole;
}

} // namespace covpath::testgen
