// The types that a generated test can pass to a function, or get back.

#include "signature/DataType.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace covpath::signature {
namespace {

std::string baseName(const DataType &type, bool isCxx) {
  if (type.kind == DataType::Vector)
    return fmt::format("std::vector<{}>", declare(type.element(), "", isCxx));
  if (type.name.empty()) {
    std::string members;
    for (const DataType &part : type.parts)
      members += declare(part, part.member, isCxx) + "; ";
    return fmt::format("struct {{ {}}}", members);
  }
  return isCxx || type.keyword.empty() ? type.name
                                       : type.keyword + " " + type.name;
}

} // namespace

bool DataType::holds(function_ref<bool(const DataType &)> isSuch) const {
  return isSuch(*this) || any_of(parts, [&](const DataType &part) {
           return part.holds(isSuch);
         });
}

std::optional<DataType> builtinType(StringRef name) {
  struct Builtin {
    const char *name;
    DataType::Kind kind;
    unsigned size;
    bool isSigned;
  };
  static constexpr Builtin builtins[] = {
      {"bool", DataType::Bool, 1, false},
      {"char", DataType::Char, 1, true},
      {"signed char", DataType::Integer, 1, true},
      {"unsigned char", DataType::Char, 1, false},
      {"char8_t", DataType::Integer, 1, false},
      {"char16_t", DataType::Integer, 2, false},
      {"char32_t", DataType::Integer, 4, false},
      {"wchar_t", DataType::Integer, 4, true},
      {"short", DataType::Integer, 2, true},
      {"unsigned short", DataType::Integer, 2, false},
      {"int", DataType::Integer, 4, true},
      {"unsigned int", DataType::Integer, 4, false},
      {"long", DataType::Integer, 8, true},
      {"unsigned long", DataType::Integer, 8, false},
      {"long long", DataType::Integer, 8, true},
      {"unsigned long long", DataType::Integer, 8, false},
      {"float", DataType::Float, 4, true},
      {"double", DataType::Float, 8, true},
      {"long double", DataType::Float, 16, true}};
  for (const Builtin &builtin : builtins) {
    if (builtin.name != (name == "_Bool" ? "bool" : name))
      continue;
    DataType type{builtin.kind, builtin.name};
    type.size = builtin.size;
    type.width =
        type.kind == DataType::Bool ? 1 : std::min(8 * builtin.size, 64U);
    type.isSigned = builtin.isSigned;
    return type;
  }
  return std::nullopt;
}

DataType wrap(DataType::Kind kind, DataType element, uint64_t size) {
  DataType type{kind};
  type.size = size;
  type.parts.push_back(std::move(element));
  return type;
}

std::string declare(const DataType &type, const std::string &name, bool isCxx) {
  if (type.isEnd)
    return declare(type.element(), name, isCxx);
  if (type.kind == DataType::Array)
    return declare(type.element(), fmt::format("{}[{}]", name, type.count),
                   isCxx);
  if (type.kind == DataType::Pointer) {
    std::string inner = type.reference.empty() ? "*" : type.reference;
    inner += type.isConst ? "const " + name : name;
    if (type.element().kind == DataType::Array)
      inner = "(" + inner + ")";
    return declare(type.element(), inner, isCxx);
  }
  std::string text = (type.isConst ? "const " : "") + baseName(type, isCxx);
  if (!name.empty())
    text += " " + name;
  return type.isBitField ? fmt::format("{} : {}", text, type.width) : text;
}

} // namespace covpath::signature
