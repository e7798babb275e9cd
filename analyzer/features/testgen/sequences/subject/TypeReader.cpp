// Turns clang's types into those of an interface.

#include "testgen/sequences/subject/TypeReader.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::testgen::sequences {
namespace {

CXTypeKind kindOf(CXType type) { return clang_getCanonicalType(type).kind; }

bool isConstant(CXType type) {
  return clang_isConstQualifiedType(clang_getCanonicalType(type)) != 0;
}

/// Whether it is signed depends on the processor and on flags.
bool isPlainChar(CXType type) {
  return is_contained({CXType_Char_S, CXType_Char_U}, kindOf(type));
}

bool isByte(CXType type) {
  return isPlainChar(type) ||
         is_contained({CXType_SChar, CXType_UChar}, kindOf(type));
}

bool isArray(CXTypeKind kind) {
  return is_contained(
      {CXType_ConstantArray, CXType_IncompleteArray, CXType_VariableArray},
      kind);
}

bool isFunction(CXType type) {
  return is_contained({CXType_FunctionProto, CXType_FunctionNoProto},
                      kindOf(type));
}

bool isString(CXType type) {
  return is_contained({"basic_string", "basic_string_view"},
                      standardTemplate(type)) &&
         isPlainChar(clang_Type_getTemplateArgumentAsType(
             clang_getCanonicalType(type), 0));
}

/// Takes off a typedef, or whatever else only names another type.
CXType desugared(CXType type) {
  if (type.kind == CXType_Elaborated)
    return clang_Type_getNamedType(type);
  if (type.kind == CXType_Typedef)
    return clang_getTypedefDeclUnderlyingType(clang_getTypeDeclaration(type));
  return clang_getCanonicalType(type);
}

/// What a pointer, a reference or an array leads to, with its name kept.
CXType targetOf(CXType type) {
  while (type.kind != kindOf(type))
    type = desugared(type);
  return isArray(type.kind) ? clang_getArrayElementType(type)
                            : clang_getPointeeType(type);
}

std::string nounOf(StringRef spelling) {
  std::vector<std::string> words = wordsOf(spelling.split('<').first);
  while (words.size() > 1 &&
         is_contained({"t", "s", "type", "ptr", "base"}, words.back()))
    words.pop_back();
  return words.empty() || isDigit(words.back().front()) ? "object"
                                                        : words.back();
}

bool isPlainStruct(CXType type) {
  CXCursor record = clang_getTypeDeclaration(clang_getCanonicalType(type));
  return kindOf(type) == CXType_Record && clang_Type_getSizeOf(type) > 0 &&
         clang_isPODType(type) != 0 && standardTemplate(type).empty() &&
         nameOf(record) != "_IO_FILE" &&
         none_of(childrenOf(record), [](CXCursor member) {
           return member.kind == CXCursor_Constructor;
         });
}

} // namespace

std::string standardTemplate(CXType type) {
  std::string name =
      qualifiedName(clang_getTypeDeclaration(clang_getCanonicalType(type)));
  return name.starts_with("std::") ? name.substr(5) : "";
}

TypeReader::TypeReader(Interface &interface) : interface(interface) {
  classNamed("char", "text");
  classNamed("void", "block");
}

ClassId TypeReader::classNamed(const std::string &spelling,
                               const std::string &noun) {
  auto [known, isNew] = classIds.try_emplace(spelling);
  if (isNew) {
    known->second = interface.classes.add({spelling, noun});
    types.add({});
  }
  return known->second;
}

ClassId TypeReader::classOf(CXType type) {
  CXType canonical = clang_getUnqualifiedType(clang_getCanonicalType(type));
  ClassId id = classNamed(spellingOf(canonical), "");
  Class &entry = interface.classes[id];
  if (!entry.noun.empty())
    return id;
  types[id] = canonical;
  entry.spelling = spell(type);
  entry.noun = isFunction(type) ? "callback" : nounOf(entry.spelling);
  entry.isPlain = isPlainStruct(canonical);
  entry.size = entry.isPlain ? clang_Type_getSizeOf(type) : 0;
  return id;
}

std::string TypeReader::spell(CXType type) const {
  CXType own = clang_getUnqualifiedType(type);
  std::string text = spellingOf(own);
  // Such a name means the same in any scope.
  bool isGlobal = StringRef(text).starts_with("std::") ||
                  is_contained({"size_t", "FILE"}, text);
  if (!interface.isCxx || (isGlobal && !StringRef(text).contains('<')))
    return text;
  text = spellingOf(clang_getUnqualifiedType(clang_getCanonicalType(type)));
  for (auto [whole, brief] :
       {std::pair{"std::basic_string<char>", "std::string"},
        {"std::basic_string_view<char>", "std::string_view"}})
    for (size_t at = 0; (at = text.find(whole)) != std::string::npos;)
      text.replace(at, strlen(whole), brief);
  return text;
}

Type TypeReader::objectOf(ClassId id, Type::Passing passing,
                          bool isConst) const {
  std::string spelling = interface.classes[id].spelling;
  if (passing == Type::ByPointer)
    spelling = declared((isConst ? "const " : "") + spelling, "*");
  return {Type::Object, spelling, passing, isConst, {}, id};
}

std::optional<TypeReader::Peeled>
TypeReader::peel(CXType type, const Bindings &bindings) const {
  Peeled peeled{type};
  auto bind = [&] {
    peeled.isConst = isConstant(peeled.core);
    if (kindOf(peeled.core) != CXType_Unexposed)
      return true;
    std::string name = spellingOf(clang_getUnqualifiedType(peeled.core));
    auto bound = bindings.find(name);
    if (bound == bindings.end())
      bound = bindings.find(nameOf(
          clang_getTypeDeclaration(clang_getCanonicalType(peeled.core))));
    // A member of a class template may name a parameter through a typedef.
    for (CXType inner = peeled.core;
         bound == bindings.end() && inner.kind != CXType_Unexposed;)
      bound = bindings.find(
          spellingOf(clang_getUnqualifiedType(inner = desugared(inner))));
    if (bound != bindings.end())
      peeled.core = bound->second;
    return bound != bindings.end();
  };
  if (CXTypeKind kind = kindOf(type);
      kind == CXType_LValueReference || kind == CXType_RValueReference) {
    peeled.passing =
        kind == CXType_LValueReference ? Type::ByReference : Type::ByRvalue;
    peeled.core = targetOf(type);
  }
  if (!bind())
    return std::nullopt;
  CXTypeKind kind = kindOf(peeled.core);
  if (kind != CXType_Pointer && !isArray(kind) && !isFunction(peeled.core))
    return peeled;
  if (peeled.passing == Type::ByReference && !peeled.isConst)
    return std::nullopt;
  CXType pointer = peeled.core;
  peeled.passing = Type::ByPointer;
  peeled.core = isFunction(pointer) ? pointer : targetOf(pointer);
  bool isConstArray = isArray(kind) && peeled.isConst;
  if (!bind())
    return std::nullopt;
  peeled.isConst |= isConstArray;
  peeled.pointerSpelling =
      kind == CXType_Pointer && (bindings.empty() || isFunction(peeled.core))
          ? spell(pointer)
          : declared((peeled.isConst ? "const " : "") + spell(peeled.core),
                     "*");
  if (isFunction(pointer))
    peeled.pointerSpelling = fmt::format("__typeof__({}) *", spell(pointer));
  return peeled;
}

std::optional<Scalar> TypeReader::scalarOf(CXType type) const {
  CXType canonical = clang_getCanonicalType(type);
  CXTypeKind kind = canonical.kind;
  Scalar scalar{.width = static_cast<unsigned>(clang_Type_getSizeOf(type) * 8)};
  if (kind == CXType_Enum) {
    CXCursor declaration = clang_getTypeDeclaration(canonical);
    scalar = *scalarOf(clang_getEnumDeclIntegerType(declaration));
    scalar.kind = Scalar::Enum;
    for (CXCursor one : childrenOf(declaration))
      if (one.kind == CXCursor_EnumConstantDecl)
        scalar.names.push_back(
            {interface.isCxx ? qualifiedName(one) : nameOf(one),
             scalar.isSigned ? clang_getEnumConstantDeclValue(one)
                             : clang_getEnumConstantDeclUnsignedValue(one)});
    auto isBit = [](const NamedValue &one) { return isPowerOf2_64(one.bits); };
    size_t bits = count_if(scalar.names, isBit);
    scalar.isFlagSet = bits >= 3 && none_of(scalar.names, [](const auto &one) {
                         return one.bits == 3;
                       });
    return scalar.names.empty() ? std::nullopt : std::optional(scalar);
  }
  if (kind == CXType_Float || kind == CXType_Double ||
      kind == CXType_LongDouble)
    return Scalar{Scalar::Float, scalar.width};
  if (kind < CXType_Bool || kind > CXType_Int128 || scalar.width > 64)
    return std::nullopt;
  scalar.isSigned =
      kind == CXType_WChar ? std::is_signed_v<wchar_t> : kind >= CXType_Char_S;
  if (kind == CXType_Bool)
    scalar.kind = Scalar::Bool;
  else if (isPlainChar(type))
    scalar.kind = Scalar::Character;
  // A library of C89 has a truth type of its own.
  else if (StringRef(spellingOf(type)).contains_insensitive("bool"))
    scalar.names = {{"0", 0}, {"1", 1}};
  return scalar;
}

Type TypeReader::object(const Peeled &peeled) {
  // Each typedef of `void *` is a kind of handle.
  bool isHandle = kindOf(peeled.core) == CXType_Void &&
                  !StringRef(peeled.pointerSpelling).contains("void");
  ClassId id = isHandle ? classNamed(peeled.pointerSpelling,
                                     nounOf(peeled.pointerSpelling))
                        : classOf(peeled.core);
  Type type = objectOf(id, peeled.passing, peeled.isConst);
  if (type.isPointer())
    type.spelling = peeled.pointerSpelling;
  return type;
}

std::optional<Type> TypeReader::pointerToPointer(const Peeled &outer) {
  std::optional<Peeled> inner = peel(outer.core, {});
  if (!inner || kindOf(inner->core) == CXType_Pointer)
    return std::nullopt;
  if (outer.isConst)
    return isByte(inner->core)
               ? std::optional(Type{Type::Texts, inner->pointerSpelling,
                                    Type::ByPointer, inner->isConst})
               : std::nullopt;
  Type type = object(*inner);
  type.form = Type::Receiver;
  if (isByte(inner->core))
    type.of = textClass;
  return type;
}

std::optional<Type> TypeReader::parameter(CXType type,
                                          const Bindings &bindings) {
  std::optional<Peeled> peeled = peel(type, bindings);
  if (!peeled ||
      StringRef(spellingOf(clang_getCanonicalType(type))).contains("__va_list"))
    return std::nullopt;
  CXType core = peeled->core;
  bool isPointer = peeled->passing == Type::ByPointer;
  bool isWritable =
      !peeled->isConst && (isPointer || peeled->passing == Type::ByReference);
  bool isRaw =
      kindOf(core) == CXType_Void &&
      (peeled->isConst || StringRef(peeled->pointerSpelling).contains("void"));
  if (isPointer && (isByte(core) || isRaw))
    return Type{isWritable ? Type::Buffer : Type::Text, peeled->pointerSpelling,
                Type::ByPointer, peeled->isConst};
  if (isPointer && kindOf(core) == CXType_Pointer)
    return pointerToPointer(*peeled);
  if (std::optional<Scalar> scalar = scalarOf(core)) {
    if (!isPointer && !isWritable)
      return Type{Type::Number, spell(core), Type::ByValue, false, *scalar};
    if (scalar->width > 64)
      return std::nullopt;
    return Type{Type::Array, spell(core), peeled->passing, peeled->isConst,
                *scalar};
  }
  if (isString(core) && !isPointer && !isWritable)
    return Type{Type::String, spell(core)};
  if (kindOf(core) != CXType_Record &&
      !(isPointer && (isFunction(core) || kindOf(core) == CXType_Void)))
    return std::nullopt;
  Type own = object(*peeled);
  if (own.passing == Type::ByValue) {
    // What cannot be copied is moved.
    bool isMoved = standardTemplate(core) == "unique_ptr";
    own.passing = isMoved ? Type::ByRvalue : Type::ByValue;
    own.isConst = !isMoved;
  }
  return own;
}

Type TypeReader::result(CXType type, const Bindings &bindings) {
  std::optional<Peeled> peeled = peel(type, bindings);
  if (!peeled)
    return {};
  CXType core = peeled->core;
  if (peeled->passing == Type::ByPointer) {
    if (isByte(core))
      return {Type::Text, peeled->pointerSpelling, Type::ByPointer,
              peeled->isConst};
    return isFunction(core) ? Type() : object(*peeled);
  }
  if (std::optional<Scalar> scalar = scalarOf(core))
    return {Type::Number, spell(core), Type::ByValue, false, *scalar};
  if (isString(core))
    return {Type::String, spell(core)};
  if (kindOf(core) != CXType_Record || peeled->passing == Type::ByRvalue)
    return {};
  peeled->isConst &= peeled->passing != Type::ByValue;
  return object(*peeled);
}

} // namespace covpath::testgen::sequences
