// Writes values as initialisers of C and C++.

#include "testgen/data/Literals.h"

#include "logic/Operations.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

using namespace llvm;

namespace covpath::testgen {
namespace {

/// An octal escape ends after three digits, whatever follows.
std::string escaped(char letter, char quote) {
  if (size_t at = StringRef("\n\t\r\\").find(letter); at != StringRef::npos)
    return {'\\', "ntr\\"[at]};
  if (letter == quote)
    return {'\\', letter};
  if (isPrint(letter))
    return {letter};
  return fmt::format("\\{:03o}", static_cast<unsigned char>(letter));
}

std::string integerLiteral(const Slot &type, uint64_t bits) {
  int64_t number = integerOf(type, bits);
  if (number == INT64_MIN && type.isSigned)
    return "INT64_MIN";
  if (type.isSigned)
    return std::to_string(number);
  return bits > INT32_MAX ? fmt::format("{:#x}u", bits) : std::to_string(bits);
}

std::string enumLiteral(const Slot &type, uint64_t bits) {
  StringRef scope = type->name, keyword = type->definition()->keyword;
  if (keyword != "enum class")
    scope = scope.contains("::") ? scope.rsplit("::").first : "";
  for (const auto &[name, value] : type->enumerators())
    if (value == bits)
      return scope.empty() ? name : fmt::format("{}::{}", scope, name);
  return fmt::format("({}{}){}", keyword == "enum" ? "enum " : "", type->name,
                     integerLiteral(type, bits));
}

std::string scalarLiteral(const Slot &type, uint64_t bits) {
  auto letter = static_cast<char>(bits);
  switch (type.kind) {
  case DataType::Bool:
    return bits != 0 ? "true" : "false";
  case DataType::Enum:
    return enumLiteral(type, bits);
  case DataType::Float:
    return floatLiteral(logic::floatOf(bits, type.width), type.width);
  default:
    if (type.kind == DataType::Char && bits != 0 &&
        !type->scalar()->isBitField &&
        (isPrint(letter) || type.isSigned || type->name == "char"))
      return characterLiteral(letter);
    return integerLiteral(type, bits);
  }
}

/// Bytes that are not plain `char` count as text only if they read as such.
bool readsAsText(const Slot &array, const DataValue &value) {
  const Slot &element = array.element();
  if (element.size != 1 ||
      !is_contained({DataType::Char, DataType::Integer}, element.kind) ||
      element->name == "char8_t" || value.parts.size() >= array.count())
    return false;
  return element->name == "char" ||
         ((!value.parts.empty() || element.kind == DataType::Char) &&
          all_of(textOf(value), isPrint));
}

std::string listLiteral(const Slot &type, const DataValue &value, bool isCxx) {
  size_t count = value.parts.size();
  if (type.kind == DataType::Struct)
    count = type.partCount();
  else if (type.kind == DataType::Array)
    count = std::max<size_t>(count, 1);
  size_t zeros = count_if(value.parts,
                          [](const DataValue &part) { return part.isZero(); });
  bool namesElements =
      !isCxx && type.kind == DataType::Array && zeros > 8 &&
      4 * zeros > 3 * count && zeros < count &&
      !type->holds([](const DataType &part) { return part.isIndirect(); });
  std::vector<std::string> parts;
  for (size_t index = 0; index < count; ++index)
    if (!namesElements || !value[index].isZero())
      parts.push_back((namesElements ? fmt::format("[{}] = ", index) : "") +
                      literal(type.part(index), value[index], isCxx));
  return "{" + join(parts, ", ") + "}";
}

} // namespace

std::string floatLiteral(double number, unsigned width) {
  if (std::isnan(number))
    return std::signbit(number) ? "-NAN" : "NAN";
  if (std::isinf(number))
    return number < 0 ? "-INFINITY" : "INFINITY";
  std::string text = width == 32 ? fmt::format("{}", static_cast<float>(number))
                                 : fmt::format("{}", number);
  if (text.find_first_of(".e") == std::string::npos)
    text += ".0";
  return width == 32 ? text + "f" : text;
}

std::string characterLiteral(char letter) {
  return "'" + escaped(letter, '\'') + "'";
}

std::string quoted(StringRef text) {
  std::string result = "\"";
  // Two question marks could start a trigraph.
  for (char letter : text)
    result +=
        letter == '?' && result.back() == '?' ? "\\?" : escaped(letter, '"');
  return result + "\"";
}

std::string literal(const Slot &type, const DataValue &value, bool isCxx) {
  if (type.isScalar())
    return scalarLiteral(type, value.bits);
  if (type.kind == DataType::Pointer && value.isNull)
    return isCxx ? "nullptr" : "NULL";
  std::string text = textOf(value);
  if (type.isWritable())
    return isCxx ? "strdup(" + testgen::quoted(text) + ")"
                 : "(char[]){" + testgen::quoted(text) + "}";
  if (type.isText() && StringRef(text).contains('\0'))
    return fmt::format("{{{}, {}}}", testgen::quoted(text), text.size());
  if (type.isText() ||
      (type.kind == DataType::Array && readsAsText(type, value)))
    return testgen::quoted(text);
  return listLiteral(type, value, isCxx);
}

std::string callText(const Signature &signature, const DataValue &input,
                     bool hasNames) {
  std::vector<std::string> arguments;
  for (auto [index, parameter] : enumerate(signature.parameters)) {
    Slot type = parameter;
    const DataValue &value = input[index];
    std::string text;
    if (value.isNull)
      text = "NULL";
    else if (type.isPointer(Shape::One))
      text = (type->reference().empty() ? "&" : "") +
             literal(type.element(), value[0], false);
    else if (type.kind == DataType::Pointer && type.element()->name == "char")
      text = testgen::quoted(textOf(value));
    else if (type.kind == DataType::Pointer)
      text = listLiteral(type, value, false);
    else
      text = literal(type, value, false);
    arguments.push_back(hasNames ? parameter.name + " = " + text : text);
  }
  return fmt::format("{}({})", signature.name, join(arguments, ", "));
}

Finding findingOf(const Signature &signature, const TestCase &test) {
  return {test.observed(), callText(signature, test.input())};
}

} // namespace covpath::testgen
