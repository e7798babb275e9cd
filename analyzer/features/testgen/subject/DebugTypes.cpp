// Reads types from debug information.

#include "testgen/subject/DebugTypes.h"

#include "format/SystemPaths.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace covpath::testgen {
namespace {

constexpr uint64_t maxTypeSize = 1 << 16;
/// Of what is not the outermost type.
constexpr unsigned inner = 1;

std::string fileOf(const DIType &type) {
  SmallString<128> path = type.getFilename();
  if (!sys::path::is_absolute(path))
    path = (type.getDirectory() + "/" + path).str();
  // Clang finds libstdc++ through folders of GCC, which tell it apart.
  if (!format::isSystemPath(path))
    sys::path::remove_dots(path, /*remove_dot_dot=*/true);
  return std::string(path);
}

/// The names that <stddef.h> and <stdint.h> give.
bool isStandardInteger(const DIType &alias) {
  static const Regex pattern("^(size|ptrdiff|u?int(8|16|32|64|ptr|max))_t$");
  return pattern.match(alias.getName()) && format::isSystemPath(fileOf(alias));
}

void makeConst(DataType &type) {
  if (type.kind == DataType::Array)
    makeConst(type.element());
  type.isConst = true;
}

uint64_t alignmentOf(const DataType &type) {
  if (type.isScalar() || type.isIndirect())
    return type.isScalar() ? type.size : 8;
  uint64_t most = type.hasElement() ? alignmentOf(type.element()) : 1;
  for (const Field &field : type.fields())
    most = std::max(most, alignmentOf(field.type));
  return most;
}

/// Whether the members, declared one after the other, come to lie where they
/// do.
bool hasNaturalLayout(const DataType &type) {
  uint64_t at = 0;
  for (const Field &field : type.fields()) {
    const ScalarInfo *scalar = field.type.scalar();
    unsigned bits = scalar && scalar->isBitField ? scalar->width : 0;
    uint64_t unit = 8 * alignmentOf(field.type);
    if (bits == 0 || at % unit + bits > unit)
      at = alignTo(at, unit);
    if (at != field.bitOffset)
      return false;
    at += bits != 0 ? bits : 8 * field.type.size;
  }
  return alignTo(at, 8 * alignmentOf(type)) == 8 * type.size;
}

/// C has no scopes within a struct.
void giveName(DataType &type, Definition &definition, const DIType &source,
              bool isCxx) {
  type.name = isCxx ? qualifiedName(source) : source.getName().str();
  definition.needsSource |=
      isCxx && (source.getName().contains('<') ||
                isa_and_nonnull<DIType>(source.getScope()));
}

template <typename Info>
DataType definedType(DataType::Kind kind, const DICompositeType &source,
                     bool isCxx) {
  DataType type{kind, "", source.getSizeInBits() / 8, Info{}};
  Definition &definition = type.as<Info>().definition;
  if (!source.getName().empty())
    giveName(type, definition, source, isCxx);
  definition.file = fileOf(source);
  return type;
}

const ConstantInt *countOf(const DINode *dimension) {
  const auto *range = dyn_cast<DISubrange>(dimension);
  const auto *count =
      range ? dyn_cast_if_present<ConstantInt *>(range->getCount()) : nullptr;
  return count && count->getSExtValue() > 0 ? count : nullptr;
}

bool isVariableRow(const DIType *type) {
  const auto *array = dyn_cast_or_null<DICompositeType>(type);
  return array && array->getTag() == dwarf::DW_TAG_array_type &&
         array->getElements().size() == 1 && !countOf(array->getElements()[0]);
}

/// The text before the first comma that no bracket encloses.
StringRef firstArgument(StringRef arguments) {
  int depth = 0;
  return arguments.take_until([&](char sign) {
    depth += (sign == '<' ? 1 : 0) - (sign == '>' ? 1 : 0);
    return depth < 0 || (depth == 0 && sign == ',');
  });
}

bool isPrivate(const DIDerivedType &member, const DICompositeType &owner) {
  return member.isPrivate() || member.isProtected() ||
         (owner.getTag() == dwarf::DW_TAG_class_type && !member.isPublic());
}

bool isSpecialMember(const DISubprogram &method, const DIType &owner) {
  return method.getVirtuality() != 0 ||
         (!method.isArtificial() &&
          method.getName().ltrim('~') == owner.getName().split('<').first);
}

std::string declare(const DIType *type, const std::string &declarator);

/// "(int, ...)", or "[3][4]".
std::string suffixOf(const DIType &type) {
  std::string text;
  if (const auto *array = dyn_cast<DICompositeType>(&type)) {
    for (const DINode *range : array->getElements()) {
      const ConstantInt *count = countOf(range);
      text += count ? fmt::format("[{}]", count->getZExtValue()) : "[]";
    }
    return text;
  }
  auto types = cast<DISubroutineType>(type).getTypeArray();
  for (unsigned index = 1; index < types.size(); ++index)
    text += (index == 1 ? "" : ", ") +
            (types[index] ? declare(types[index], "") : "...");
  return "(" + text + ")";
}

/// In the usual order, since debug information does not keep the source's.
std::string takeQualifiers(const DIType *&type) {
  static constexpr std::pair<dwarf::Tag, StringLiteral> qualifiers[] = {
      {dwarf::DW_TAG_const_type, "const"},
      {dwarf::DW_TAG_volatile_type, "volatile"},
      {dwarf::DW_TAG_restrict_type, "restrict"}};
  SmallVector<dwarf::Tag> tags;
  for (; type && is_contained(make_first_range(qualifiers), type->getTag());
       type = cast<DIDerivedType>(type)->getBaseType())
    tags.push_back(type->getTag());
  SmallVector<StringRef> words;
  for (auto [tag, word] : qualifiers)
    if (is_contained(tags, tag))
      words.push_back(word);
  return join(words, " ");
}

/// The type around a declarator, by C's rules.
std::string declare(const DIType *type, const std::string &declarator) {
  auto before = [&](const std::string &word) {
    return declarator.empty() || declarator.front() == '['
               ? word + declarator
               : word + " " + declarator;
  };
  if (std::string words = takeQualifiers(type); !words.empty())
    return type && type->getTag() == dwarf::DW_TAG_pointer_type
               ? declare(type, before(words))
               : words + " " + declare(type, declarator);
  if (!type)
    return before("void");
  const auto *derived = dyn_cast<DIDerivedType>(type);
  const DIType *base = derived ? derived->getBaseType() : nullptr;
  auto leadingTo = [&](const std::string &sign) {
    bool hasSuffix = base && (isa<DISubroutineType>(base) ||
                              base->getTag() == dwarf::DW_TAG_array_type);
    return declare(base, hasSuffix ? "(" + sign + declarator + ")"
                                   : sign + declarator);
  };
  switch (type->getTag()) {
  case dwarf::DW_TAG_pointer_type:
    return leadingTo("*");
  case dwarf::DW_TAG_reference_type:
    return leadingTo("&");
  case dwarf::DW_TAG_rvalue_reference_type:
    return leadingTo("&&");
  case dwarf::DW_TAG_array_type:
    return declare(cast<DICompositeType>(type)->getBaseType(),
                   declarator + suffixOf(*type));
  case dwarf::DW_TAG_subroutine_type: {
    auto types = cast<DISubroutineType>(type)->getTypeArray();
    return declare(types.size() == 0 ? nullptr : types[0],
                   declarator + suffixOf(*type));
  }
  default:
    if (!type->getName().empty())
      return before(qualifiedName(*type));
    return derived ? declare(base, declarator) : before("a type without name");
  }
}

} // namespace

std::string qualifiedName(const DIScope &scope) {
  const DIScope *outer = scope.getScope();
  std::string prefix =
      isa_and_nonnull<DINamespace, DIType>(outer) ? qualifiedName(*outer) : "";
  if (prefix.empty() || scope.getName().empty())
    return prefix + scope.getName().str();
  return prefix + "::" + scope.getName().str();
}

std::string typeText(const DIType *type) { return declare(type, ""); }

Expected<DataType> DebugTypes::read(const DIType *type, unsigned depth) {
  if (!type)
    return DataType{DataType::Void, "void"};
  if (type->getSizeInBits() / 8 > maxTypeSize)
    return failure("{} is larger than {} bytes", typeText(type), maxTypeSize);
  const auto *derived = dyn_cast<DIDerivedType>(type);
  const auto *composite = dyn_cast<DICompositeType>(type);
  switch (type->getTag()) {
  case dwarf::DW_TAG_base_type:
    if (std::optional<DataType> builtin = builtinType(type->getName())) {
      builtin->as<ScalarInfo>().isSigned =
          builtin->kind == DataType::Float ||
          cast<DIBasicType>(type)->getSignedness() ==
              DIBasicType::Signedness::Signed;
      return *builtin;
    }
    break;
  case dwarf::DW_TAG_typedef:
  case dwarf::DW_TAG_const_type:
  case dwarf::DW_TAG_restrict_type:
    return readAlias(*derived, depth);
  case dwarf::DW_TAG_pointer_type:
  case dwarf::DW_TAG_reference_type:
  case dwarf::DW_TAG_rvalue_reference_type:
    return readPointer(*derived, depth);
  case dwarf::DW_TAG_array_type:
    return readArray(*composite);
  case dwarf::DW_TAG_enumeration_type:
    return readEnum(*composite);
  case dwarf::DW_TAG_class_type:
  case dwarf::DW_TAG_structure_type:
    if (std::string name = qualifiedName(*type); name.starts_with("std::"))
      return readNamed(name);
    return readStruct(*composite);
  case dwarf::DW_TAG_subroutine_type:
    return failure("a table cannot hold a function");
  case dwarf::DW_TAG_union_type:
    return failure("it is or holds a union");
  default:
    break;
  }
  return failure("covpath makes no values of {}", typeText(type));
}

Expected<DataType> DebugTypes::readAlias(const DIDerivedType &alias,
                                         unsigned depth) {
  Expected<DataType> type = read(alias.getBaseType(), depth);
  if (type && alias.getTag() == dwarf::DW_TAG_const_type)
    makeConst(*type);
  if (!type || alias.getTag() != dwarf::DW_TAG_typedef)
    return type;
  if (type->name == "unsigned char")
    type->kind = DataType::Integer;
  if (isStandardInteger(alias))
    type->name = alias.getName();
  const auto *tag = dyn_cast_or_null<DICompositeType>(alias.getBaseType());
  if (tag && tag->getName().empty() && type->definition()) {
    bool isEnum = type->isScalar();
    Definition &definition = isEnum ? type->as<EnumInfo>().definition
                                    : type->as<StructInfo>().definition;
    giveName(*type, definition, alias, isCxx);
    definition.keyword.clear();
    type->kind = isEnum ? DataType::Enum : DataType::Struct;
  }
  return type;
}

Expected<DataType> DebugTypes::readPointer(const DIDerivedType &pointer,
                                           unsigned depth) {
  const DIType *target = pointer.getBaseType();
  bool hasVariableRows = depth == 0 && isVariableRow(target);
  if (hasVariableRows)
    target = cast<DICompositeType>(target)->getBaseType();
  // A struct that points to its own kind would never end.
  const DIType *bare = target;
  while (isa_and_nonnull<DIDerivedType>(bare))
    bare = cast<DIDerivedType>(bare)->getBaseType();
  DataType element = COVPATH_TRY(
      depth == 0 || isa_and_nonnull<DIBasicType>(bare) ? read(target, inner)
                                                       : DataType());
  bool isPointer = pointer.getTag() == dwarf::DW_TAG_pointer_type;
  bool isText = isPointer && element.name == "char";
  if (depth != 0 && !isText)
    return failure("it holds a pointer that is no C string");
  DataType type = pointerTo(std::move(element));
  type.as<PointerInfo>().hasVariableRows = hasVariableRows;
  if (!isPointer)
    type.as<PointerInfo>().reference =
        pointer.getTag() == dwarf::DW_TAG_reference_type ? "&" : "&&";
  return type;
}

Expected<DataType> DebugTypes::readArray(const DICompositeType &array) {
  DataType type = COVPATH_TRY(read(array.getBaseType(), inner));
  if (array.isVector())
    return failure("covpath makes no SIMD vectors");
  for (size_t index = array.getElements().size(); index-- > 0;) {
    const ConstantInt *count = countOf(array.getElements()[index]);
    if (!count)
      return failure("it holds an array whose size is not fixed");
    type = arrayOf(type, count->getZExtValue());
  }
  return type;
}

Expected<DataType> DebugTypes::readEnum(const DICompositeType &source) {
  DataType base = COVPATH_TRY(read(source.getBaseType(), inner));
  if (source.getElements().empty() || !base.isScalar())
    return failure("{} has no enumerators here", typeText(&source));
  bool isScoped = (source.getFlags() & DINode::FlagEnumClass) != 0;
  // Without a typedef to name it, it is just a number.
  DataType type = definedType<EnumInfo>(DataType::Enum, source, isCxx);
  EnumInfo &info = type.as<EnumInfo>();
  if (source.getName().empty()) {
    type.kind = DataType::Integer;
    type.name = base.name;
  } else {
    info.definition.keyword = isScoped ? "enum class" : "enum";
  }
  static_cast<ScalarInfo &>(info) = *base.scalar();
  info.underlying = base.name;
  info.isClosed = isCxx && !isScoped;
  info.definition.needsSource |= !isCxx && type.size != 4;
  for (const DINode *node : source.getElements())
    if (const auto *one = dyn_cast<DIEnumerator>(node))
      info.enumerators.emplace_back(
          one->getName(), one->getValue().sextOrTrunc(64).getZExtValue() &
                              maxUIntN(info.width));
  if (format::isSystemPath(info.definition.file))
    return failure("{} belongs to a system header", typeText(&source));
  return type;
}

Expected<DataType> DebugTypes::readStruct(const DICompositeType &source) {
  std::string name = typeText(&source);
  if (source.isForwardDecl())
    return failure(
        "{} is opaque here, or has a constructor and so is no plain struct",
        name);
  DataType type = definedType<StructInfo>(DataType::Struct, source, isCxx);
  auto &[definition, fields, hasDefaults] = type.as<StructInfo>();
  definition.keyword =
      source.getTag() == dwarf::DW_TAG_class_type ? "class" : "struct";
  if (format::isSystemPath(definition.file) &&
      !is_contained({"timespec", "tm"}, name))
    return failure("{} belongs to a system header", name);
  hasDefaults = (source.getFlags() & DINode::FlagNonTrivial) != 0;
  definition.header = format::isSystemPath(definition.file) ? "time.h" : "";
  for (const DINode *node : source.getElements()) {
    const auto *method = dyn_cast<DISubprogram>(node);
    const auto *member = dyn_cast<DIDerivedType>(node);
    if (method ? !isSpecialMember(*method, source)
               : !member || member->isStaticMember())
      continue;
    if (method || member->getTag() != dwarf::DW_TAG_member ||
        isPrivate(*member, source) || member->getName().empty())
      return failure("{} is no plain struct: it has a constructor, a base, or "
                     "a private, virtual or unnamed member",
                     name);
    DataType part = COVPATH_TRY(read(member->getBaseType(), inner));
    if (member->isBitField()) {
      ScalarInfo &scalar =
          part.definition() ? part.as<EnumInfo>() : part.as<ScalarInfo>();
      scalar.isBitField = true;
      scalar.width = std::min<unsigned>(scalar.width, member->getSizeInBits());
    }
    fields.push_back(
        {std::move(part), member->getName().str(), member->getOffsetInBits()});
  }
  if (fields.empty())
    return failure("{} has no members", name);
  definition.needsSource |= !hasNaturalLayout(type);
  return type;
}

/// Clang describes a class only where it emits a constructor, so its name is
/// all that is sure to be there. The sizes are those of libstdc++.
Expected<DataType> DebugTypes::readNamed(StringRef name) {
  if (std::optional<DataType> builtin = builtinType(name))
    return *builtin;
  auto [pattern, arguments] = name.split('<');
  StringRef first = firstArgument(arguments).trim();
  bool isString = pattern == "std::__cxx11::basic_string";
  if (first == "char" && (isString || pattern == "std::basic_string_view")) {
    ListInfo letters{{*builtinType("char")}};
    return isString ? DataType{DataType::String, "std::string", 32, letters}
                    : DataType{DataType::View, "std::string_view", 16, letters};
  }
  if (pattern == "std::vector" && arguments.contains(", std::allocator<")) {
    DataType element = COVPATH_TRY(readNamed(first));
    return DataType{DataType::Vector, "", first == "bool" ? 40U : 24U,
                    ListInfo{{element}}};
  }
  if (name.starts_with("std::"))
    return failure("of the standard library, covpath makes only libstdc++'s "
                   "string, string_view and vector");
  if (byName.empty()) {
    DebugInfoFinder finder;
    finder.processModule(module);
    for (const DIType *type : finder.types())
      if (!type->getName().empty() && !type->isForwardDecl() &&
          type->getTag() != dwarf::DW_TAG_member)
        byName.try_emplace(qualifiedName(*type), type);
  }
  if (const DIType *type = byName.lookup(name))
    return read(type, inner);
  return failure("the debug information lacks {}. Compile with "
                 "-fstandalone-debug",
                 name);
}

} // namespace covpath::testgen
