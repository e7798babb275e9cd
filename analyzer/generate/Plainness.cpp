// How easy an input is to read, and how fair to another implementation.

#include "generate/Plainness.h"

#include "logic/Operations.h"

#include "llvm/ADT/StringExtras.h"

#include <bit>
#include <cmath>

using namespace llvm;
using covpath::signature::DataType;
using covpath::signature::DataValue;

namespace covpath::generate {
namespace {

constexpr uint64_t oddCost = 150, unusualCost = 600, negativeCost = 40,
                   partCost = 6;
constexpr uint64_t hugeNumber = 1'000'000;

Plainness ofInteger(const DataType &type, uint64_t bits) {
  bool isNegative = type.isSigned && signature::integerOf(type, bits) < 0;
  uint64_t size =
      isNegative ? 0 - static_cast<uint64_t>(signature::integerOf(type, bits))
                 : bits;
  uint64_t cost = std::min<uint64_t>(size, 16) +
                  uint64_t{4} * std::bit_width(size) +
                  (isNegative ? negativeCost : 0);
  return {cost, size > hugeNumber ? Look::Odd : Look::Plain};
}

Plainness ofCharacter(char letter) {
  if (letter >= 'a' && letter <= 'z')
    return {letter == 'a' ? 1U : 2U};
  if (isAlnum(letter))
    return {letter == 'A' || letter == '1' ? 3U : 4U};
  if (isPrint(letter))
    return {letter == ' ' ? 5U : 6U};
  return {isSpace(letter) ? 10U : 20U, Look::Odd};
}

Plainness ofFloat(const DataType &type, uint64_t bits) {
  double number = logic::floatOf(bits, type.width);
  if (!std::isfinite(number))
    return {0, Look::Unusual};
  std::string text = type.width == 32
                         ? fmt::format("{}", static_cast<float>(number))
                         : fmt::format("{}", number);
  uint64_t cost = 8 * text.size() + (number < 0 ? negativeCost : 0) +
                  static_cast<uint64_t>(std::min(std::abs(number), 16.0));
  return {bits == 0 ? 0 : cost, text.size() > 9 || StringRef(text).contains('e')
                                    ? Look::Odd
                                    : Look::Plain};
}

Plainness ofPart(const DataType &type, const DataValue &value) {
  if (type.kind == DataType::Char)
    return value.bits == 0 ? Plainness()
                           : ofCharacter(static_cast<char>(value.bits));
  if (type.kind == DataType::Float)
    return ofFloat(type, value.bits);
  if (type.kind == DataType::Enum) {
    auto values = make_second_range(type.enumerators);
    if (is_contained(values, value.bits))
      return {static_cast<uint64_t>(
          std::distance(values.begin(), find(values, value.bits)))};
    return {ofInteger(type, value.bits).cost, Look::Unusual};
  }
  if (type.isScalar())
    return ofInteger(type, value.bits);
  if (value.isNull)
    return {0, Look::Unusual};
  size_t parts = type.kind == DataType::Struct ? 0 : value.parts.size();
  bool hasZeroInside = type.hasLength() && !type.isWritable() &&
                       type.element().kind == DataType::Char &&
                       is_contained(value.parts, DataValue());
  return {type.hasLength() ? partCost * parts : parts,
          hasZeroInside ? Look::Odd : Look::Plain};
}

} // namespace

Plainness plainnessOf(const DataType &arguments, const DataValue &input) {
  Plainness whole;
  for (const auto &[type, path] : partsOf(arguments, input)) {
    const DataValue &value = input.at(path);
    Plainness part = ofPart(*type, value);
    if (path.size() == 1 && type->kind == DataType::Char && value.bits == 0)
      part.look = Look::Odd;
    if (isCounter(arguments, path.front()) && type->isSigned &&
        signature::integerOf(*type, value.bits) < 0)
      part.look = Look::Unusual;
    whole.look = std::max(whole.look, part.look);
    whole.cost += part.cost;
    if (part.look != Look::Plain)
      whole.cost += part.look == Look::Odd ? oddCost : unusualCost;
  }
  return whole;
}

} // namespace covpath::generate
