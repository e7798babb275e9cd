// Adds the operations on callbacks, on fields and on abstract classes.

#include "testgen/sequences/subject/Auxiliaries.h"

#include "format/Sequence.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace llvm;

namespace covpath::testgen::sequences {
namespace {

/// A struct with more fields is mostly its library's own state. Only its first
/// ones, such as an error code, are read.
constexpr size_t maxOpenFields = 12, fieldsOfLargeStruct = 2;

std::string identifierFor(StringRef spelling) {
  return join(wordsOf(spelling), "_");
}

/// "int, char *", or "int p1, char *p2".
std::string parameterList(CXType function, bool isNamed) {
  std::vector<std::string> list;
  for (int index = 0; index < clang_getNumArgTypes(function); ++index) {
    std::string type = spellingOf(clang_getArgType(function, index));
    if (StringRef(type).contains('('))
      type = fmt::format("__typeof__({})", type);
    list.push_back(isNamed ? declared(type, fmt::format("p{}", index + 1))
                           : type);
  }
  return list.empty() && isNamed ? "void" : join(list, ", ");
}

void addCallbacks(TypeReader &types, ClassId id) {
  CXType type = types.types[id];
  std::string result = spellingOf(clang_getResultType(type));
  auto add = [&](const std::string &name, const std::string &helper) {
    addAuxiliary(types.interface, name, name, {},
                 {Type::Object, "", Type::ByPointer, false, {}, id},
                 Operation::Constant)
        .helper = helper;
  };
  auto define = [&](const std::string &name, const std::string &statement) {
    std::string body;
    for (int index = 1; index <= clang_getNumArgTypes(type); ++index)
      if (!StringRef(statement).contains(fmt::format("p{}", index)))
        body += fmt::format("  (void)p{};\n", index);
    add(name, fmt::format("static {}({}) {{\n{}{}}}\n", declared(result, name),
                          parameterList(type, true), body,
                          statement.empty() ? "" : "  " + statement + "\n"));
  };
  std::string signature = spellingOf(type);
  for (auto [known, function, call] :
       {std::tuple{"void *(unsigned long)", "malloc", "return malloc(p1);"},
        {"void *(void *, unsigned long)", "realloc", "return realloc(p1, p2);"},
        {"void (void *)", "free", "free(p1);"}}) {
    if (signature != known)
      continue;
    add(function, "");
    define(fmt::format("own_{}", function), call);
    if (result != "void")
      return;
  }
  std::string stem = fmt::format("callback_{}", static_cast<uint32_t>(id));
  Type returned = types.result(clang_getResultType(type));
  if (result == "void")
    return define(stem + "_does_nothing", "");
  if (returned.form != Type::Number)
    return returned.isPointer() ? define(stem + "_gives_null", "return NULL;")
                                : void();
  for (auto [word, value] : {std::pair{"0", 0}, {"1", 1}, {"minus_1", -1}})
    if (value >= 0 || returned.scalar.isSigned)
      define(fmt::format("{}_gives_{}", stem, word),
             result == "int" ? fmt::format("return {};", value)
                             : fmt::format("return ({}){};", result, value));
}

std::vector<CXCursor> publicFields(CXCursor record) {
  std::vector<CXCursor> fields = childrenOf(record);
  std::erase_if(fields, [](CXCursor field) {
    CX_CXXAccessSpecifier access = clang_getCXXAccessSpecifier(field);
    return field.kind != CXCursor_FieldDecl || access == CX_CXXPrivate ||
           access == CX_CXXProtected;
  });
  return fields;
}

void addFieldReads(TypeReader &types, ClassId id, ArrayRef<CXCursor> fields) {
  if (fields.size() > maxOpenFields)
    fields = fields.take_front(fieldsOfLargeStruct);
  bool isCxx = types.interface.isCxx;
  for (CXCursor field : fields) {
    std::string name = nameOf(field);
    CXType declaredType = clang_getCursorType(field);
    Type type = types.result(declaredType);
    if (name.empty() || name.starts_with('_') || name.ends_with('_') ||
        name.starts_with("m_") || type.form == Type::Void ||
        clang_getArraySize(declaredType) >= 0 ||
        (type.form == Type::Object && (!type.isPointer() || type.of != id)))
      continue;
    Operation &read = addAuxiliary(
        types.interface, name, (isCxx ? "$0." : "$0->") + name,
        {types.objectOf(id, isCxx ? Type::ByReference : Type::ByPointer, true)},
        type);
    read.role = Operation::Field;
  }
}

/// Only where the library leaves it to its user to fill the struct in.
void addAggregate(TypeReader &types, ClassId id, ArrayRef<CXCursor> fields) {
  Interface &interface = types.interface;
  bool isHandedOut = any_of(interface.operations, [&](const Operation &one) {
    return one.role == Operation::Public &&
           ((one.result.of == id && one.result.isPointer()) ||
            any_of(one.parameters, [&](const Parameter &parameter) {
              return parameter.type.form == Type::Receiver &&
                     parameter.type.of == id;
            }));
  });
  if (isHandedOut || interface.classes[id].hasInitialiser ||
      !interface.classes[id].destructors.empty())
    return;
  std::vector<Parameter> parameters;
  std::vector<std::string> values;
  for (CXCursor field : fields.take_front(format::harness::maxOperands)) {
    CXType declaredType = clang_getCursorType(field);
    std::optional<Type> type = types.parameter(declaredType);
    if (!type || clang_getArraySize(declaredType) >= 0 ||
        nameOf(field).empty() || clang_Cursor_isBitField(field) != 0) {
      if (interface.isCxx)
        values.emplace_back("{}");
      continue;
    }
    values.push_back(
        fmt::format("{}${}", interface.isCxx ? "" : "." + nameOf(field) + " = ",
                    parameters.size()));
    // The field before it is most likely what it measures.
    bool isLength = !parameters.empty() && type->form == Type::Number &&
                    type->scalar.kind == Scalar::Integer &&
                    parameters.back().type.isPointer() &&
                    parameters.back().type.form < Type::Object;
    if (isLength)
      parameters.back().hasLength = true;
    parameters.push_back({nameOf(field), *type,
                          isLength
                              ? std::optional<unsigned>(parameters.size() - 1)
                              : std::nullopt,
                          false, type->isPointer()});
  }
  if (parameters.empty())
    return;
  addAuxiliary(interface, interface.classes[id].spelling,
               " = {" + join(values, ", ") + "}", {},
               types.objectOf(id, Type::ByValue, false), Operation::Constructor)
      .parameters = std::move(parameters);
}

void addBases(TypeReader &types, ClassId derived, CXCursor record) {
  for (CXCursor base : childrenOf(record)) {
    if (base.kind != CXCursor_CXXBaseSpecifier ||
        clang_getCXXAccessSpecifier(base) != CX_CXXPublic)
      continue;
    CXType type = clang_getCanonicalType(clang_getCursorType(base));
    addBase(types, derived, types.classOf(type));
    addBases(types, derived, clang_getTypeDeclaration(type));
  }
}

/// The definitions of the pure virtual functions that no derived class has.
void addOverrides(CXCursor record, std::set<std::string> &defined,
                  std::string &text) {
  for (CXCursor member : childrenOf(record)) {
    if (member.kind != CXCursor_CXXMethod)
      continue;
    CXType type = clang_getCanonicalType(clang_getCursorType(member));
    std::string head =
        fmt::format("{}({}){}", nameOf(member), parameterList(type, false),
                    clang_CXXMethod_isConst(member) != 0 ? " const" : "");
    if (!defined.insert(head).second ||
        clang_CXXMethod_isPureVirtual(member) == 0)
      continue;
    std::string result = spellingOf(clang_getResultType(type));
    bool isNoexcept = clang_getExceptionSpecificationType(type) !=
                      CXCursor_ExceptionSpecificationKind_None;
    text += fmt::format("  {}{} override {{ calls += \"{} \";{} }}\n",
                        declared(result, head), isNoexcept ? " noexcept" : "",
                        nameOf(member), result == "void" ? "" : " return {};");
  }
  for (CXCursor base : childrenOf(record))
    if (base.kind == CXCursor_CXXBaseSpecifier)
      addOverrides(clang_getTypeDeclaration(
                       clang_getCanonicalType(clang_getCursorType(base))),
                   defined, text);
}

/// A class of the test's own, which notes the calls that it gets.
void addStub(TypeReader &types, ClassId base, CXCursor record) {
  Interface &interface = types.interface;
  std::string name = "stub_" + identifierFor(interface.classes[base].spelling);
  std::set<std::string> defined;
  std::string helper = fmt::format("struct {} : {} {{\n", name,
                                   interface.classes[base].spelling);
  addOverrides(record, defined, helper);
  helper += "  mutable std::string calls;\n};\n";
  ClassId id = types.classNamed(name, interface.classes[base].noun);
  size_t first = interface.operations.size();
  addDefaultConstructor(types, id);
  addAuxiliary(interface, "calls", "$0.calls",
               {types.objectOf(id, Type::ByReference, true)},
               {Type::String, "std::string"});
  addBase(types, id, base);
  addBases(types, id, record);
  for (Operation &operation : drop_begin(interface.operations, first))
    operation.helper = helper;
}

bool isTaken(const Interface &interface, ClassId id) {
  return any_of(interface.operations, [&](const Operation &operation) {
    return any_of(operation.parameters, [&](const Parameter &parameter) {
      return parameter.type.form == Type::Object && parameter.type.of == id;
    });
  });
}

void addForRecord(TypeReader &types, ClassId id, bool isLibrarys) {
  Interface &interface = types.interface;
  CXCursor record = clang_getTypeDeclaration(types.types[id]);
  std::vector<CXCursor> fields = publicFields(record);
  addBases(types, id, record);
  if (isLibrarys)
    addFieldReads(types, id, fields);
  if (interface.classes[id].isPlain) {
    if (record.kind != CXCursor_UnionDecl && isTaken(interface, id))
      addAggregate(types, id, fields);
    if (interface.isCxx && fields.empty())
      addDefaultConstructor(types, id);
  } else if (clang_CXXRecord_isAbstract(record) != 0) {
    if (isLibrarys)
      addStub(types, id, record);
  }
}

/// For a pointer that the library returns, but has no function to free.
void addFreeing(TypeReader &types, ClassId id) {
  Interface &interface = types.interface;
  auto returnsOne = [&](const Operation &operation) {
    return operation.role == Operation::Public && operation.result.of == id &&
           operation.result.isPointer() && !operation.result.isConst;
  };
  if (!interface.classes[id].destructors.empty() ||
      (id > voidClass && none_of(interface.operations, returnsOne)))
    return;
  bool isObject = interface.isCxx && types.types[id].kind == CXType_Record &&
                  !interface.classes[id].isPlain;
  Type pointer = types.objectOf(id, Type::ByPointer, false);
  if (!isObject)
    pointer.spelling = "void *";
  addAuxiliary(interface, isObject ? "delete" : "free",
               isObject ? "delete $0" : "free($0)", {pointer}, {})
      .isDestructor = true;
  interface.classes[id].destructors.push_back(
      interface.operations.ids().back());
}

} // namespace

Operation &addAuxiliary(Interface &interface, std::string name,
                        std::string pattern, std::vector<Type> parameters,
                        Type result, Operation::Kind kind) {
  Operation operation{
      std::move(name), std::move(pattern), {}, std::move(result), kind};
  operation.isOverloaded = interface.isCxx;
  for (Type &type : parameters)
    operation.parameters.push_back({"", std::move(type)});
  return interface.operations.emplace_back(std::move(operation));
}

void addDefaultConstructor(TypeReader &types, ClassId id) {
  addAuxiliary(types.interface, types.interface.classes[id].spelling, "{}", {},
               types.objectOf(id, Type::ByValue, false),
               Operation::Constructor);
}

void addBase(TypeReader &types, ClassId derived, ClassId base) {
  Interface &interface = types.interface;
  if (interface.isA(derived, base))
    return;
  Type result = types.objectOf(base, Type::ByPointer, false);
  addAuxiliary(interface, "", "static_cast<" + result.spelling + ">($0)",
               {types.objectOf(derived, Type::ByPointer, false)}, result)
      .role = Operation::Upcast;
  interface.classes[derived].bases.push_back(
      {base, static_cast<OperationId>(interface.operations.size() - 1)});
}

void addAuxiliaries(TypeReader &types, function_ref<bool(CXCursor)> isPublic) {
  addPaths(types);
  // Each may name further classes.
  for (size_t next = 0; next < types.types.size(); ++next) {
    auto id = static_cast<ClassId>(next);
    CXType type = types.types[id];
    CXCursor declaration = clang_getTypeDeclaration(type);
    if (type.kind == CXType_FunctionProto)
      addCallbacks(types, id);
    else if (type.kind == CXType_Record && nameOf(declaration) == "_IO_FILE")
      addFileOperations(types, id);
    else if (type.kind == CXType_Record && !standardTemplate(type).empty())
      addStandardOperations(types, id);
    else if (type.kind == CXType_Record)
      addForRecord(types, id, isPublic(declaration));
    addFreeing(types, id);
  }
}

} // namespace covpath::testgen::sequences
