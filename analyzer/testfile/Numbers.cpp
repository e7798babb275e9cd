// The numbers of C's constant expressions, with their types.

#include "testfile/Numbers.h"

#include "llvm/ADT/APInt.h"

#include <cfloat>
#include <cmath>
#include <map>

using namespace llvm;

namespace covpath::testfile {
namespace {

/// Enough for the product of any two integers.
constexpr unsigned exactWidth = 130;

unsigned widthOf(Number::Type type) { return type < Number::Long ? 32 : 64; }

bool isUnsigned(Number::Type type) {
  return type == Number::Unsigned || type == Number::UnsignedLong;
}

APInt exactly(const Number &number) {
  APInt size(exactWidth, static_cast<uint64_t>(std::abs(number.value)));
  return number.value < 0 ? -size : size;
}

template <typename T> T operate(const T &left, char operation, const T &right) {
  if (operation == '*')
    return left * right;
  return operation == '+' ? left + right : left - right;
}

} // namespace

std::optional<Number> parseNumber(StringRef literal) {
  StringRef digits = literal.rtrim("uUlL");
  std::string suffix = literal.drop_front(digits.size()).lower();
  if (uint64_t whole = 0; !digits.getAsInteger(0, whole)) {
    bool saysUnsigned = StringRef(suffix).contains('u'),
         isDecimal = !digits.starts_with("0");
    for (Number::Type type : {Number::Int, Number::Unsigned, Number::Long})
      if ((isUnsigned(type) ? saysUnsigned || !isDecimal : !saysUnsigned) &&
          (type == Number::Long || !StringRef(suffix).contains('l')) &&
          isUIntN(widthOf(type) - (isUnsigned(type) ? 0 : 1), whole))
        return Number{static_cast<long double>(whole), type};
    return Number{static_cast<long double>(whole), Number::UnsignedLong};
  }
  std::string text = literal.str();
  char *end = nullptr;
  double number = std::strtod(text.c_str(), &end);
  if (StringRef(end).equals_insensitive("f"))
    return Number{std::strtof(text.c_str(), nullptr), Number::Float};
  if (*end == 0 || StringRef(end).equals_insensitive("l"))
    return Number{number, Number::Double};
  return std::nullopt;
}

std::optional<Number> macroValue(StringRef name) {
  static const std::map<StringRef, Number> plain{
      {"false", {0}},
      {"true", {1}},
      {"NAN", {NAN, Number::Float}},
      {"INFINITY", {INFINITY, Number::Float}},
      {"HUGE_VAL", {INFINITY, Number::Double}},
      {"DBL_MAX", {DBL_MAX, Number::Double}},
      {"DBL_MIN", {DBL_MIN, Number::Double}},
      {"FLT_MAX", {FLT_MAX, Number::Float}},
      {"FLT_MIN", {FLT_MIN, Number::Float}},
      {"SIZE_MAX", {SIZE_MAX, Number::UnsignedLong}}};
  static const std::map<StringRef, int> widths{
      {"CHAR", 8}, {"SCHAR", 8},  {"INT8", 8},  {"SHRT", 16},  {"INT16", 16},
      {"INT", 32}, {"INT32", 32}, {"LONG", 64}, {"LLONG", 64}, {"INT64", 64}};
  if (auto found = plain.find(name); found != plain.end())
    return found->second;
  bool hasNoSign = name.consume_front("U"), isLeast = name.consume_back("_MIN");
  if ((isLeast ? hasNoSign : !name.consume_back("_MAX")) ||
      !widths.contains(name))
    return std::nullopt;
  int width = widths.at(name);
  long double power = std::ldexp(1.0L, width - (hasNoSign ? 0 : 1));
  Number::Type type = Number::Int;
  if (width == 64)
    type = hasNoSign ? Number::UnsignedLong : Number::Long;
  else if (width == 32 && hasNoSign)
    type = Number::Unsigned;
  return Number{isLeast ? -power : power - 1, type};
}

std::optional<Number> calculate(Number left, char operation, Number right) {
  Number::Type type = std::max(left.type, right.type);
  if (type == Number::Float)
    return Number{operate(static_cast<float>(left.value), operation,
                          static_cast<float>(right.value)),
                  type};
  if (type == Number::Double)
    return Number{operate(static_cast<double>(left.value), operation,
                          static_cast<double>(right.value)),
                  type};
  APInt result = operate(exactly(left), operation, exactly(right));
  if (isUnsigned(type))
    return Number{
        static_cast<long double>(result.trunc(widthOf(type)).getZExtValue()),
        type};
  if (!result.isSignedIntN(widthOf(type)))
    return std::nullopt;
  return Number{static_cast<long double>(result.getSExtValue()), type};
}

std::optional<Number> negated(Number number) {
  return number.type >= Number::Float ? Number{-number.value, number.type}
                                      : calculate({}, '-', number);
}

} // namespace covpath::testfile
