// A type of C or C++ that a generated test can pass to a function, or get back.

#include "testgen/data/DataType.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace covpath::testgen {
namespace {

std::string baseName(const DataType &type, bool isCxx) {
  if (type.kind == DataType::Vector)
    return fmt::format("std::vector<{}>", declare(type.element(), "", isCxx));
  if (type.name.empty()) {
    std::string members;
    for (const Field &field : type.fields())
      members += declare(field.type, field.name, isCxx) + "; ";
    return fmt::format("struct {{ {}}}", members);
  }
  const Definition *tag = isCxx ? nullptr : type.definition();
  return tag && !tag->keyword.empty() ? tag->keyword + " " + type.name
                                      : type.name;
}

} // namespace

const ScalarInfo *DataType::scalar() const {
  const auto *plain = std::get_if<ScalarInfo>(&info);
  return plain ? plain : std::get_if<EnumInfo>(&info);
}

const Definition *DataType::definition() const {
  if (const auto *enumeration = std::get_if<EnumInfo>(&info))
    return &enumeration->definition;
  return kind == Struct ? &as<StructInfo>().definition : nullptr;
}

ArrayRef<Enumerator> DataType::enumerators() const {
  const auto *enumeration = std::get_if<EnumInfo>(&info);
  return enumeration ? ArrayRef(enumeration->enumerators)
                     : ArrayRef<Enumerator>();
}

ArrayRef<Field> DataType::fields() const {
  return kind == Struct ? ArrayRef(as<StructInfo>().fields) : ArrayRef<Field>();
}

StringRef DataType::reference() const {
  return kind == Pointer ? as<PointerInfo>().reference : StringRef();
}

bool DataType::isClosed() const {
  return !enumerators().empty() && as<EnumInfo>().isClosed;
}

bool DataType::hasDefaults() const {
  return kind == Struct && as<StructInfo>().hasDefaults;
}

const DataType &DataType::element() const {
  COVPATH_ASSERT(hasElement(), "only a pointer or a list has elements");
  return kind == Pointer ? as<PointerInfo>().element.front()
                         : as<ListInfo>().element.front();
}

bool DataType::partsHold(Predicate isSuch) const {
  return hasElement() ? element().holds(isSuch)
                      : any_of(fields(), [&](const Field &field) {
                          return field.type.holds(isSuch);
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
      {"char", DataType::Char, 1, std::is_signed_v<char>},
      {"signed char", DataType::Integer, 1, true},
      {"unsigned char", DataType::Char, 1, false},
      {"char8_t", DataType::Integer, 1, false},
      {"char16_t", DataType::Integer, 2, false},
      {"char32_t", DataType::Integer, 4, false},
      {"wchar_t", DataType::Integer, 4, std::is_signed_v<wchar_t>},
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
    unsigned width =
        builtin.kind == DataType::Bool ? 1 : std::min(8 * builtin.size, 64U);
    return DataType{builtin.kind, builtin.name, builtin.size,
                    ScalarInfo{width, builtin.isSigned}};
  }
  return std::nullopt;
}

DataType pointerTo(DataType element) {
  return {DataType::Pointer, "", 8, PointerInfo{{std::move(element)}}};
}

DataType arrayOf(DataType element, uint64_t count) {
  bool isConst = element.isConst;
  return {DataType::Array, "", element.size * count,
          ListInfo{{std::move(element)}, count}, isConst};
}

std::string declare(const DataType &type, const std::string &name, bool isCxx) {
  if (type.kind == DataType::Array)
    return declare(type.element(),
                   fmt::format("{}[{}]", name, type.as<ListInfo>().count),
                   isCxx);
  if (type.kind == DataType::Pointer) {
    std::string inner = type.reference().empty() ? "*" : type.reference().str();
    inner += type.isConst ? "const " + name : name;
    if (type.element().kind == DataType::Array)
      inner = "(" + inner + ")";
    return declare(type.element(), inner, isCxx);
  }
  std::string text = (type.isConst ? "const " : "") + baseName(type, isCxx);
  if (!name.empty())
    text += " " + name;
  const ScalarInfo *scalar = type.scalar();
  return scalar && scalar->isBitField
             ? fmt::format("{} : {}", text, scalar->width)
             : text;
}

} // namespace covpath::testgen
