// Reads initialisers of C and C++. What it cannot read for sure is an error.

#include "testfile/Initializers.h"

#include "testfile/Numbers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

#include <bit>
#include <cmath>

using namespace llvm;

namespace covpath::testfile {
namespace {

std::optional<std::string> unescaped(StringRef token) {
  if (token.size() < 2 || token.back() != token.front())
    return std::nullopt;
  std::string text;
  for (StringRef rest = token.drop_front().drop_back(); !rest.empty();) {
    unsigned code = 0;
    if (!rest.consume_front("\\")) {
      code = *rest.bytes_begin();
      rest = rest.drop_front();
    } else if (size_t at = StringRef("abfnrtv\\'\"?").find(rest.take_front());
               at != StringRef::npos && !rest.empty()) {
      code = StringRef("\a\b\f\n\r\t\v\\'\"?").bytes_begin()[at];
      rest = rest.drop_front();
    } else {
      bool isHex = rest.consume_front("x");
      StringRef digits = isHex ? rest.take_while(isHexDigit)
                               : rest.take_front(3).take_while([](char digit) {
                                   return digit >= '0' && digit <= '7';
                                 });
      if (digits.getAsInteger(isHex ? 16 : 8, code) || code > UINT8_MAX)
        return std::nullopt;
      rest = rest.drop_front(digits.size());
    }
    text += static_cast<char>(code);
  }
  return text;
}

class InitializerReader {
public:
  InitializerReader(const source::SourceText &text, ptrdiff_t &at)
      : text(text), at(at) {}

  std::string problem;

  DataValue read(const DataType &type) {
    if (type.isScalar())
      return {scalar(type)};
    while (skipCast())
      ;
    if (type.kind == DataType::Pointer &&
        (take("NULL") || take("nullptr") || take("0")))
      return {.isNull = true};
    if (type.kind == DataType::Pointer && take("strdup") && take("("))
      return closed(read(type), ")");
    if (type.kind == DataType::Pointer && take("{"))
      return closed(read(type), "}");
    if (peek().starts_with("\"")) {
      DataValue value = string(type);
      // A constructor that gets no length stops at a zero.
      if (type.isText())
        value.parts.erase(find(value.parts, DataValue()), value.parts.end());
      return value;
    }
    if (type.kind == DataType::Pointer || !take("{"))
      return refuse(type.isText() ? "a string" : "a list in braces");
    if (!type.isText() || peek() == "}")
      return list(type);
    DataValue value = string(type);
    size_t size = take(",") ? scalar(*signature::builtinType("unsigned long"))
                            : signature::textOf(value).find('\0');
    value.parts.resize(std::min(size, value.parts.size()));
    return closed(value, "}");
  }

private:
  StringRef peek() const { return problem.empty() ? text[at].text : ""; }
  bool take(StringRef token) {
    bool isThere = peek() == token;
    at += isThere ? 1 : 0;
    return isThere;
  }
  void fail(const std::string &why) {
    if (problem.empty())
      problem = why;
  }
  DataValue refuse(StringRef wanted) {
    fail(fmt::format("{} should stand where `{}` does", wanted, text[at].text));
    return {};
  }

  DataValue closed(const DataValue &value, StringRef bracket) {
    return take(bracket) ? value : refuse(fmt::format("`{}`", bracket));
  }

  /// Only to a pointer, an array or an enum, which leaves the value as it is.
  bool skipCast() {
    std::optional<ptrdiff_t> end =
        peek() == "(" ? text.partner(at) : std::nullopt;
    StringRef last = end ? text[*end - 1].text : "";
    if (last != "*" && last != "]" && (last.empty() || last != enumName))
      return false;
    at = *end + 1;
    return true;
  }

  DataValue string(const DataType &type) {
    std::string letters;
    if (type.kind == DataType::Struct || type.kind == DataType::Vector ||
        type.element().size != 1 || !peek().starts_with("\""))
      return refuse(type.isText() ? "a string" : "a list in braces");
    for (; peek().starts_with("\""); ++at) {
      std::optional<std::string> part = unescaped(peek());
      if (!part)
        return refuse("a string with plain escapes");
      letters += *part;
    }
    if (type.kind == DataType::Array && letters.size() > type.count)
      fail(fmt::format(
          "the string is longer than the {} characters of its column",
          type.count));
    return signature::textValue(letters);
  }

  DataValue list(const DataType &type) {
    SaveAndRestore deeper(depth, depth + 1);
    DataValue value;
    size_t most = type.hasLength() ? SIZE_MAX : type.partCount(), given = 0;
    for (size_t index = 0; problem.empty() && !take("}"); ++index) {
      if (type.kind == DataType::Array && take("[")) {
        index = scalar(*signature::builtinType("unsigned long"));
        if (!take("]") || !take("="))
          return refuse("`] =`");
      } else if (type.kind == DataType::Struct && take(".")) {
        index = std::ranges::find(type.parts, peek(), &DataType::member) -
                type.parts.begin();
        if (index == most || !take(peek()) || !take("="))
          return refuse("a member and `=`");
      }
      if (index >= most) {
        fail(fmt::format(
            "the list has more than the {} elements that there is room for. A "
            "column can be enlarged in the table's struct",
            most));
        break;
      }
      // As in `{0}`, which clears anything.
      if (index == 0 && peek() == "0" && text[at + 1].text == "}" &&
          !type.hasLength())
        ++at;
      else
        value.edit(index) = read(type.part(index));
      ++given;
      if (!take(",") && peek() != "}")
        return refuse("`,` or `}`");
    }
    // The length of a column's array is checked with its row.
    bool isColumn = type.kind == DataType::Array && depth == 1;
    if (given < most && !type.hasLength() && !isColumn &&
        type.holds(hasDefaults))
      fail("give each member and element, since some have defaults that "
           "covpath cannot see");
    for (size_t index = 0; !type.hasLength() && index < most; ++index)
      if (index >= value.parts.size() &&
          type.part(index).kind == DataType::Pointer)
        value.edit(index).isNull = true;
    return value;
  }

  Number numeral() {
    std::string digits = take(".") ? "." : "";
    digits += text[at++].text;
    bool isHex = StringRef(digits).starts_with_insensitive("0x");
    // The tokens end at an exponent's sign.
    if (StringRef(isHex ? "pP" : "eE").contains(digits.back()) &&
        (peek() == "-" || peek() == "+")) {
      digits += (peek() + text[at + 1].text).str();
      at += 2;
    }
    std::erase(digits, '\'');
    std::optional<Number> number = parseNumber(digits);
    if (!number)
      fail(fmt::format("`{}` is no number", digits));
    return number.value_or(Number());
  }

  Number checked(std::optional<Number> result) {
    if (!result)
      fail("a signed integer overflows");
    return result.value_or(Number());
  }

  Number named(const DataType &type) {
    while (text[at + 1].text == "::")
      at += 2;
    std::optional<Number> number = macroValue(peek());
    for (const auto &[name, bits] : type.enumerators)
      if (name == peek())
        number = {static_cast<long double>(signature::integerOf(type, bits)),
                  isInt<32>(signature::integerOf(type, bits)) ? Number::Int
                                                              : Number::Long};
    if (!number)
      refuse("a number, a character or an enumerator");
    at += number ? 1 : 0;
    return number.value_or(Number());
  }

  Number factor(const DataType &type) {
    if (skipCast() || take("+"))
      return factor(type);
    if (take("-"))
      return checked(negated(factor(type)));
    if (take("(")) {
      Number number = sum(type);
      if (!take(")"))
        refuse("`)`");
      return number;
    }
    if (peek() == "." || (!peek().empty() && isDigit(peek().front())))
      return numeral();
    std::optional<std::string> letter =
        peek().starts_with("'") ? unescaped(peek()) : std::nullopt;
    if (!letter || letter->size() != 1)
      return named(type);
    ++at;
    return {static_cast<long double>(letter->front())};
  }

  Number product(const DataType &type) {
    Number number = factor(type);
    while (take("*"))
      number = checked(calculate(number, '*', factor(type)));
    return number;
  }

  Number sum(const DataType &type) {
    Number number = product(type);
    while (peek() == "+" || peek() == "-") {
      char operation = text[at++].text.front();
      number = checked(calculate(number, operation, product(type)));
    }
    return number;
  }

  uint64_t scalar(const DataType &type) {
    enumName = type.kind == DataType::Enum
                   ? StringRef(type.name).rsplit(':').second
                   : "";
    if (type.kind == DataType::Enum && enumName.empty())
      enumName = type.name;
    Number number = sum(type);
    if (type.kind == DataType::Float)
      return type.width == 32
                 ? std::bit_cast<uint32_t>(static_cast<float>(number.value))
                 : std::bit_cast<uint64_t>(static_cast<double>(number.value));
    long double limit = std::ldexp(1.0L, static_cast<int>(type.width));
    if (number.value != std::trunc(number.value) || number.value >= limit ||
        number.value < -limit / 2 || std::abs(number.value) == INFINITY) {
      fail(fmt::format("{} is no value of {}", number.value, type.name));
      return 0;
    }
    return static_cast<uint64_t>(number.value < 0 ? number.value + limit
                                                  : number.value);
  }

  const source::SourceText &text;
  ptrdiff_t &at;
  unsigned depth = 0; ///< Of lists.
  StringRef enumName; ///< Of the scalar that is being read.
};

} // namespace

Expected<DataValue> readInitializer(const DataType &type,
                                    const source::SourceText &text,
                                    ptrdiff_t &at) {
  InitializerReader reader(text, at);
  DataValue value = reader.read(type);
  if (!reader.problem.empty())
    return failure("{}", reader.problem);
  return value;
}

} // namespace covpath::testfile
