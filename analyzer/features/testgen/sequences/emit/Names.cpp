// Spells numbers, and names variables.

#include "testgen/data/Literals.h"
#include "testgen/sequences/emit/Statements.h"

#include "llvm/ADT/StringExtras.h"

#include <bit>
#include <cmath>

using namespace llvm;

namespace covpath::testgen::sequences {
namespace {

std::string plainInteger(const Scalar &scalar, uint64_t bits) {
  if (!scalar.isSigned)
    return bits > INT32_MAX ? fmt::format("{:#x}u", bits)
                            : std::to_string(bits);
  auto number = static_cast<int64_t>(bits);
  return number == INT64_MIN   ? "INT64_MIN"
         : number == INT32_MIN ? "INT32_MIN"
                               : std::to_string(number);
}

/// One name, or several joined by `|`; or empty.
std::string namesFor(const Scalar &scalar, uint64_t bits) {
  for (const NamedValue &one : scalar.names)
    if (one.bits == bits)
      return one.name;
  std::vector<std::string> flags;
  for (const NamedValue &one : scalar.names) {
    if (scalar.isFlagSet && one.bits != 0 && (bits & one.bits) == one.bits) {
      flags.push_back(one.name);
      bits &= ~one.bits;
    }
  }
  return bits == 0 ? join(flags, " | ") : "";
}

} // namespace

std::string numberLiteral(const Type &type, uint64_t bits, bool isCxx,
                          bool isExact) {
  const Scalar &scalar = type.scalar;
  auto cast = [&](const std::string &text) {
    return isCxx ? fmt::format("static_cast<{}>({})", type.spelling, text)
                 : fmt::format("({})({})", type.spelling, text);
  };
  std::string text = namesFor(scalar, bits);
  switch (scalar.kind) {
  case Scalar::Bool:
    return isCxx ? (bits != 0 ? "true" : "false") : std::to_string(bits);
  case Scalar::Character:
    return characterLiteral(static_cast<char>(bits));
  case Scalar::Float: {
    auto number = std::bit_cast<double>(bits);
    text = floatLiteral(number, scalar.width == 32 ? 32 : 64);
    bool hasType =
        std::isfinite(number) ? scalar.width <= 64 : scalar.width == 32;
    return isExact && !hasType ? cast(text) : text;
  }
  case Scalar::Enum:
    if (text.empty())
      return cast(plainInteger(scalar, bits));
    if (!isCxx || !StringRef(text).contains('|'))
      return text;
    // A scoped enumeration has no `|`.
    return cast("int(" + join(split(text, " | "), ") | int(") + ")");
  default:
    // Such a size stands for an error.
    if (text.empty() && !scalar.isSigned && ~bits < 4096)
      return fmt::format("({})-{}", type.spelling, ~bits + 1);
    text = text.empty() ? plainInteger(scalar, bits) : text;
    if (!isExact || type.spelling == "int")
      return text;
    return type.spelling == "unsigned int" && all_of(text, isDigit)
               ? text + "u"
               : cast(text);
  }
}

std::string VariableNames::roleOf(Variable variable) const {
  const Operation &maker = interface.operations[calls[variable.call].id()];
  if (variable.slot != 0) {
    const Parameter &parameter = maker.parameters[variable.slot - 1];
    bool isObject = parameter.type.of != textClass;
    if (parameter.name.size() > 1 &&
        !(isObject && is_contained({"out", "result"}, parameter.name)))
      return parameter.name;
    return isObject ? interface.classes[parameter.type.of].noun : "values";
  }
  if (maker.role == Operation::Field)
    return maker.name;
  if (maker.result.form == Type::Text)
    return "text";
  if (!maker.product.empty())
    return isReserved(maker.product)
               ? maker.product + "_" + interface.classes[maker.result.of].noun
               : maker.product;
  for (const Call &call : calls) {
    const Operation &user = interface.operations[call.id()];
    for (auto [parameter, argument] : zip(user.parameters, call.arguments))
      if (argument.kind == Argument::Existing &&
          argument.variable == variable && parameter.name.size() > 3 &&
          !user.isDestructor && !user.isObserver())
        return parameter.name;
  }
  return interface.classes[maker.result.of].noun;
}

bool VariableNames::isReserved(const std::string &name) const {
  static constexpr StringLiteral reserved[] = {
      "char",  "const",    "default", "double",   "enum",     "float",
      "free",  "int",      "long",    "malloc",   "short",    "struct",
      "union", "unsigned", "void",    "constant", "function", "case",
      "auto",  "register", "signed",  "static",   "switch",   "while",
      "for",   "if",       "do",      "else",     "return"};
  return name != identifier(name) || is_contained(reserved, name) ||
         is_contained(interface.macros, name) ||
         any_of(interface.classes,
                [&](const Class &one) { return one.spelling == name; }) ||
         any_of(interface.operations, [&](const Operation &one) {
           return one.role == Operation::Public && one.name == name;
         });
}

const std::string &VariableNames::operator[](Variable variable) {
  if (auto known = names.find(variable); known != names.end())
    return known->second;
  std::string role = StringRef(roleOf(variable)).trim('_').str(), name = role;
  for (int number = isReserved(role) ? 1 : 2;
       name.empty() || isReserved(name) ||
       is_contained(make_second_range(names), name);
       ++number)
    name = fmt::format("{}{}", role.empty() ? "value" : role, number);
  return names[variable] = name;
}

} // namespace covpath::testgen::sequences
