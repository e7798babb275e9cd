// Reads the public functions, classes and constants that some headers declare.

#include "testgen/sequences/subject/Declarations.h"

#include "testgen/sequences/subject/Auxiliaries.h"
#include "testgen/sequences/subject/Conventions.h"
#include "testgen/sequences/subject/Functions.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace llvm;

namespace covpath::testgen::sequences {
namespace {

constexpr size_t maxInstances = 40;
constexpr const char *sampleTypes[] = {"int", "std::string", "double", "bool"};
/// One whose header is not included is an invalid declaration, and is ignored.
constexpr StringLiteral sampleContainers[] = {"vector<int>",
                                              "list<int>",
                                              "deque<int>",
                                              "set<int>",
                                              "unordered_set<int>",
                                              "map<int, int>",
                                              "unordered_map<int, int>",
                                              "pair<int, int>",
                                              "optional<int>"};
constexpr StringLiteral samplePrefix = "covpath_sample_",
                        containerPrefix = "covpath_container_",
                        instancePrefix = "covpath_instance_",
                        macroPrefix = "covpath_macro_";

bool isRecord(CXCursorKind kind) {
  return is_contained(
      {CXCursor_StructDecl, CXCursor_ClassDecl, CXCursor_UnionDecl}, kind);
}

bool isCallable(CXCursorKind kind) {
  return is_contained({CXCursor_FunctionDecl, CXCursor_CXXMethod,
                       CXCursor_Constructor, CXCursor_ConversionFunction,
                       CXCursor_FunctionTemplate},
                      kind);
}

bool isHidden(StringRef name) {
  return name.empty() ||
         is_contained({"detail", "details", "internal", "impl", "std"}, name);
}

/// Whether the type, or one that it is made from, is a private or protected
/// member of a class. No user of the library can name such a type.
bool isInaccessible(CXType type) {
  type = clang_getCanonicalType(type);
  for (CXType inner :
       {clang_getPointeeType(type), clang_getArrayElementType(type)})
    if (inner.kind != CXType_Invalid)
      return isInaccessible(inner);
  for (int index = 0; index < clang_Type_getNumTemplateArguments(type); ++index)
    if (isInaccessible(clang_Type_getTemplateArgumentAsType(type, index)))
      return true;
  for (CXCursor scope = clang_getTypeDeclaration(type);
       isRecord(scope.kind) || scope.kind == CXCursor_EnumDecl;
       scope = clang_getCursorSemanticParent(scope))
    if (clang_getCXXAccessSpecifier(scope) > CX_CXXPublic)
      return true;
  return false;
}

class Reader {
public:
  Reader(const HeaderSet &headers, Interface &interface)
      : headers(headers), interface(interface), types(interface),
        functions(types) {}

  void read(CXCursor root) {
    for (CXCursor cursor : childrenOf(root))
      readOwnDeclaration(cursor);
    readScope(root);
    // Reading a class may name further ones.
    for (size_t next = 0; next < types.types.size(); ++next)
      readInstance(static_cast<ClassId>(next));
    functions.finish();
    applyConventions(interface, constants, headers.sourceOf);
    addAuxiliaries(types, [&](CXCursor cursor) { return isPublic(cursor); });
    refuseUnmakeable(interface);
  }

private:
  bool isPublic(CXCursor cursor) {
    auto [known, isNew] = publicFiles.try_emplace(fileOf(cursor));
    if (isNew)
      known->second = !known->first.empty() && headers.isPublic(known->first);
    return known->second;
  }

  void addConstant(const std::string &name, CXCursor variable) {
    CXEvalResult value = clang_Cursor_Evaluate(variable);
    if (value && clang_EvalResult_getKind(value) == CXEval_Int)
      constants.push_back({name, clang_EvalResult_getAsUnsigned(value)});
    clang_EvalResult_dispose(value);
  }

  /// One of those that `questionsAbout` has added.
  void readOwnDeclaration(CXCursor cursor) {
    std::string whole = nameOf(cursor);
    StringRef name = whole;
    if (clang_isInvalidDeclaration(cursor) != 0)
      return;
    if (name.consume_front(macroPrefix))
      addConstant(name.str(), cursor);
    else if (name.starts_with(samplePrefix))
      functions.samples.push_back(clang_getTypedefDeclUnderlyingType(cursor));
    else if (name.consume_front(containerPrefix))
      functions.containers[name.str()] =
          clang_getTypedefDeclUnderlyingType(cursor);
    else if (name.starts_with(instancePrefix) &&
             !isInaccessible(clang_getTypedefDeclUnderlyingType(cursor)))
      types.classOf(clang_getTypedefDeclUnderlyingType(cursor));
  }

  void readScope(CXCursor scope) {
    for (CXCursor cursor : childrenOf(scope)) {
      CXCursorKind parent = clang_getCursorSemanticParent(cursor).kind;
      bool definesMember = isRecord(parent) || parent == CXCursor_ClassTemplate;
      if (cursor.kind == CXCursor_LinkageSpec)
        readScope(cursor);
      if (definesMember || !isPublic(cursor))
        continue;
      if (cursor.kind == CXCursor_Namespace && !isHidden(nameOf(cursor)))
        readScope(cursor);
      else if (cursor.kind == CXCursor_MacroDefinition)
        interface.macros.push_back(nameOf(cursor));
      else
        readMember(cursor, std::nullopt, {});
    }
  }

  void readMember(CXCursor cursor, std::optional<ClassId> owner,
                  const Bindings &bindings) {
    CXType type = clang_getCursorType(cursor);
    if (isCallable(cursor.kind)) {
      functions.add(cursor, owner, bindings);
    } else if (cursor.kind == CXCursor_FriendDecl) {
      for (CXCursor function : childrenOf(cursor))
        if (isCallable(function.kind) &&
            nameOf(function).starts_with("operator"))
          functions.add(function, std::nullopt, bindings);
    } else if (!bindings.empty()) {
      return;
    } else if (cursor.kind == CXCursor_VarDecl) {
      if (clang_isConstQualifiedType(type) != 0)
        addConstant(qualifiedName(cursor), cursor);
      else if (Type held = types.result(type);
               headers.readsVariables && held.form == Type::Number &&
               clang_getCursorLinkage(cursor) == CXLinkage_External)
        addAuxiliary(interface, qualifiedName(cursor), qualifiedName(cursor),
                     {}, held)
            .role = Operation::Field;
    } else if (cursor.kind == CXCursor_EnumDecl) {
      for (CXCursor one : childrenOf(cursor))
        if (clang_EnumDecl_isScoped(cursor) == 0)
          constants.push_back(
              {interface.isCxx ? qualifiedName(one) : nameOf(one),
               clang_getEnumConstantDeclUnsignedValue(one)});
    } else if (isRecord(cursor.kind) && interface.isCxx &&
               clang_isCursorDefinition(cursor) != 0 &&
               clang_Cursor_isAnonymous(cursor) == 0 &&
               clang_Cursor_getNumTemplateArguments(cursor) <= 0) {
      readClass(cursor, types.classOf(type), {});
    }
  }

  void readClass(CXCursor record, ClassId id, const Bindings &bindings) {
    bool hasConstructor = false;
    for (CXCursor member : childrenOf(record)) {
      hasConstructor |= member.kind == CXCursor_Constructor;
      if (clang_getCXXAccessSpecifier(member) == CX_CXXPublic ||
          member.kind == CXCursor_FriendDecl)
        readMember(member, id, bindings);
    }
    if (!hasConstructor && !interface.classes[id].isPlain)
      addDefaultConstructor(types, id);
  }

  /// libclang shows only the template's members, so it binds their types.
  void readInstance(ClassId id) {
    CXType type = types.types[id];
    CXCursor pattern =
        clang_getSpecializedCursorTemplate(clang_getTypeDeclaration(type));
    if (type.kind != CXType_Record || pattern.kind != CXCursor_ClassTemplate ||
        !isPublic(pattern) ||
        any_of(split(qualifiedName(pattern), "::"), isHidden))
      return;
    pattern = clang_getCursorDefinition(pattern);
    Bindings bindings{{nameOf(pattern), type}};
    unsigned position = 0;
    for (CXCursor child : childrenOf(pattern)) {
      if (child.kind == CXCursor_TemplateTypeParameter)
        bindings[nameOf(child)] =
            clang_Type_getTemplateArgumentAsType(type, position);
      position += child.kind == CXCursor_TemplateTypeParameter ||
                  child.kind == CXCursor_NonTypeTemplateParameter;
    }
    readClass(pattern, id, bindings);
  }

  const HeaderSet &headers;
  Interface &interface;
  TypeReader types;
  FunctionReader functions;
  std::vector<NamedValue> constants;
  std::map<std::string, bool> publicFiles;
};

/// Declarations that make clang name some types, and work out the macros.
std::string questionsAbout(const ParsedText &parsed, const HeaderSet &headers) {
  std::string text;
  if (headers.isCxx) {
    for (auto [index, type] : enumerate(sampleTypes))
      text +=
          fmt::format("typedef {} {}{};\n", type, samplePrefix.str(), index);
    for (StringRef type : sampleContainers)
      text += fmt::format("typedef std::{} {}{};\n", type,
                          containerPrefix.str(), type.split('<').first);
  }
  for (auto [index, type] :
       enumerate(ArrayRef(headers.instances).take_front(maxInstances)))
    text +=
        fmt::format("typedef {} {}{};\n", type, instancePrefix.str(), index);
  for (CXCursor cursor : childrenOf(parsed.root()))
    if (cursor.kind == CXCursor_MacroDefinition &&
        clang_Cursor_isMacroFunctionLike(cursor) == 0 &&
        !fileOf(cursor).empty() && headers.isPublic(fileOf(cursor)))
      text += fmt::format("static const long long {}{} = ({});\n",
                          macroPrefix.str(), nameOf(cursor), nameOf(cursor));
  return text;
}

} // namespace

Expected<Interface> readInterface(const HeaderSet &headers) {
  std::string text =
      (headers.isCxx ? "#include <string>\n" : "") + headers.includes;
  std::vector<std::string> flags = headers.flags;
  flags.push_back("-resource-dir=" + headers.builtinFolder);
  auto parsed = COVPATH_TRY(ParsedText::parse(text, flags));
  if (std::string error = parsed->error(); !error.empty())
    return failure("the headers do not compile: {}. If they need flags, give "
                   "them with --cflags",
                   error);
  parsed = COVPATH_TRY(
      ParsedText::parse(text + questionsAbout(*parsed, headers), flags));
  Interface interface{headers.isCxx, headers.includes};
  Reader(headers, interface).read(parsed->root());
  return interface;
}

} // namespace covpath::testgen::sequences
