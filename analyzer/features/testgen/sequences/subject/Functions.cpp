// Turns a function's declaration into the operations that call it.

#include "testgen/sequences/subject/Functions.h"

#include "format/Sequence.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::testgen::sequences {
namespace {

std::vector<CXCursor> childrenOfKind(CXCursor cursor, CXCursorKind kind) {
  std::vector<CXCursor> children = childrenOf(cursor);
  std::erase_if(children, [&](CXCursor child) { return child.kind != kind; });
  return children;
}

CXCursorKind plainKind(CXCursor function) {
  return function.kind == CXCursor_FunctionTemplate
             ? clang_getTemplateCursorKind(function)
             : function.kind;
}

std::vector<std::string> symbolsOf(CXCursor function) {
  if (function.kind != CXCursor_Constructor)
    return {textOf(clang_Cursor_getMangling(function))};
  std::vector<std::string> symbols;
  CXStringSet *all = clang_Cursor_getCXXManglings(function);
  for (CXString symbol : ArrayRef(all->Strings, all->Count))
    symbols.emplace_back(clang_getCString(symbol));
  clang_disposeStringSet(all);
  return symbols;
}

/// "$2, $3".
std::string placeholders(size_t from, size_t end) {
  std::vector<std::string> words;
  for (size_t index = from; index < end; ++index)
    words.push_back(fmt::format("${}", index));
  return join(words, ", ");
}

/// As a person writes a call of the operator; or empty, if it has no such form.
std::string operatorPattern(StringRef sign, size_t operands) {
  if (sign == "()")
    return fmt::format("$0({})", placeholders(1, operands));
  if (sign == "[]")
    return "$0[$1]";
  if (sign.empty() || isAlnum(sign.ltrim().front()) || sign.front() == '_' ||
      sign.starts_with("->") || sign == ",")
    return "";
  if (operands == 1)
    return fmt::format("{}$0", sign);
  return sign == "++" || sign == "--" ? fmt::format("$0{}", sign)
                                      : fmt::format("$0 {} $1", sign);
}

} // namespace

std::string FunctionReader::addOperation(const Form &form) {
  CXCursor function = form.function;
  CXCursorKind kind = plainKind(function);
  std::string name = nameOf(function);
  Operation operation{qualifiedName(function)};
  operation.role = Operation::Public;
  operation.function = interface.functions.size() - 1;
  operation.isOverloaded = function.kind == CXCursor_FunctionTemplate;
  if (clang_getCursorAvailability(function) == CXAvailability_Deprecated)
    operation.helper =
        "// Deprecated functions need tests too.\n"
        "#pragma GCC diagnostic ignored \"-Wdeprecated-declarations\"\n\n";
  bool hasObject = form.owner && kind != CXCursor_Constructor &&
                   clang_CXXMethod_isStatic(function) == 0;
  if (hasObject)
    operation.parameters.push_back(
        {"", types.objectOf(*form.owner, Type::ByReference,
                            clang_CXXMethod_isConst(function) != 0)});
  for (CXCursor parameter : form.parameters) {
    CXType declaredType = clang_getCursorType(parameter);
    std::optional<Type> type = types.parameter(declaredType, form.bindings);
    if (!type)
      return fmt::format("{} is {}, which no test can make",
                         nameOf(parameter).empty()
                             ? "a parameter"
                             : "parameter `" + nameOf(parameter) + "`",
                         spellingOf(declaredType));
    operation.parameters.push_back({.name = nameOf(parameter),
                                    .type = *type,
                                    .mayBeNull = type->isPointer()});
  }
  size_t count = operation.parameters.size();
  if (count >= format::harness::maxOperands)
    return fmt::format("it has more than {} parameters", count - 1);
  operation.result =
      types.result(clang_getCursorResultType(function), form.bindings);
  std::string arguments = placeholders(hasObject ? 1 : 0, count);
  StringRef sign = name;
  if (kind == CXCursor_Constructor) {
    operation.kind = Operation::Constructor;
    operation.pattern = count == 0 ? "{}" : "(" + arguments + ")";
    operation.result = types.objectOf(*form.owner, Type::ByValue, false);
  } else if (kind == CXCursor_ConversionFunction) {
    // A pointer to a function or a member stands for a truth value.
    if (operation.result.form == Type::Void)
      operation.result = {
          Type::Number, "bool", Type::ByValue, false, {Scalar::Bool, 8, false}};
    Type &result = operation.result;
    result.passing = result.isPointer() ? result.passing : Type::ByValue;
    operation.pattern = fmt::format("static_cast<{}>($0)", result.spelling);
  } else if (sign.consume_front("operator") &&
             !operatorPattern(sign, count).empty()) {
    operation.pattern = operatorPattern(sign, count);
    operation.isOverloaded = true;
    if (operation.pattern.find("$1") == std::string::npos)
      operation.parameters.resize(1);
  } else {
    std::string callee = hasObject ? "$0." + name : operation.name;
    if (form.owner && !hasObject)
      callee = interface.classes[*form.owner].spelling + "::" + name;
    operation.pattern =
        fmt::format("{}{}({})", callee, form.templateArguments, arguments);
  }
  if (clang_isFunctionTypeVariadic(clang_getCursorType(function)) == 1)
    addVariadic(std::move(operation));
  else
    interface.operations.add(std::move(operation));
  return "";
}

/// Further arguments must match a format, so each form has a fixed one.
void FunctionReader::addVariadic(Operation operation) {
  operation.pattern.pop_back();
  size_t last = operation.parameters.size() - 1;
  const Parameter *format =
      operation.parameters.empty() ? nullptr : &operation.parameters[last];
  if (!format || format->type.form != Type::Text) {
    operation.pattern += format ? ", (void *)0)" : ")";
    interface.operations.add(std::move(operation));
    return;
  }
  operation.pattern.resize(operation.pattern.rfind('$'));
  for (auto [directive, type] :
       std::initializer_list<std::pair<StringRef, Type>>{
           {"%s", {Type::Text, "const char *", Type::ByPointer, true}},
           {"%d", {Type::Number, "int"}},
           {"%g",
            {Type::Number,
             "double",
             Type::ByValue,
             false,
             {Scalar::Float, 64}}}}) {
    Operation form = operation;
    form.pattern += fmt::format("\"{}\", ${})", directive, last);
    form.parameters[last] = {"value", type};
    interface.operations.add(std::move(form));
  }
}

/// All of a template's parameters that need a type get the same one.
std::vector<FunctionReader::Form>
FunctionReader::instancesOf(const Form &form) const {
  if (form.function.kind != CXCursor_FunctionTemplate)
    return {form};
  std::vector<CXType> tried = samples;
  if (form.owner)
    tried.push_back(types.types[*form.owner]);
  std::vector<Form> instances;
  for (CXType sample : tried) {
    Form &instance = instances.emplace_back(form);
    if (instances.size() == 1)
      instance.bindings.insert(containers.begin(), containers.end());
    for (auto [index, variable] : enumerate(
             childrenOfKind(form.function, CXCursor_TemplateTypeParameter))) {
      std::string name = nameOf(variable);
      instance.bindings[name] = sample;
      if (index == 0 && none_of(form.parameters, [&](CXCursor parameter) {
            std::string type = spellingOf(clang_getCursorType(parameter));
            return is_contained(split(type, ' '), name);
          }))
        instance.templateArguments = "<" + types.spell(sample) + ">";
    }
  }
  return instances;
}

void FunctionReader::add(CXCursor function, std::optional<ClassId> owner,
                         const Bindings &bindings) {
  std::string key = textOf(clang_getCursorUSR(function));
  bool makesAbstract =
      plainKind(function) == CXCursor_Constructor &&
      clang_CXXRecord_isAbstract(clang_getCursorSemanticParent(function)) != 0;
  if (makesAbstract ||
      clang_getCursorAvailability(function) == CXAvailability_NotAvailable ||
      !seen.insert(key + (owner ? interface.classes[*owner].spelling : ""))
           .second)
    return;
  std::string name = qualifiedName(function);
  ++declarationsByName[name];
  PublicFunction &entry = interface.functions.emplace_back();
  entry.name = name;
  if (interface.isCxx) {
    std::string shown = textOf(clang_getCursorDisplayName(function));
    entry.name += shown.substr(std::min(nameOf(function).size(), shown.size()));
    entry.name += clang_CXXMethod_isConst(function) != 0 ? " const" : "";
  }
  if (function.kind != CXCursor_FunctionTemplate && bindings.empty())
    entry.symbols = symbolsOf(function);
  std::vector<CXCursor> parameters =
      childrenOfKind(function, CXCursor_ParmDecl);
  // A result that is a pointer to a function has parameters too.
  if (int own = clang_Cursor_getNumArguments(function); own >= 0)
    parameters.erase(parameters.begin(),
                     parameters.end() -
                         std::min<size_t>(own, parameters.size()));
  size_t required = count_if(parameters, [](CXCursor parameter) {
    return clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(parameter));
  });
  size_t before = interface.operations.size();
  for (size_t count : std::set{required, parameters.size()})
    for (const Form &form :
         instancesOf({function, owner, bindings, "",
                      ArrayRef(parameters).take_front(count)}))
      if (std::string refusal = addOperation(form); !refusal.empty())
        entry.refusal = refusal;
  if (interface.operations.size() != before)
    entry.refusal.clear();
}

void FunctionReader::finish() {
  std::set<std::string> changing;
  auto hasObject = [](const Operation &operation) {
    return !operation.parameters.empty() &&
           operation.parameters[0].name.empty() &&
           operation.parameters[0].type.passing == Type::ByReference;
  };
  for (Operation &operation : interface.operations) {
    operation.isOverloaded |= declarationsByName[operation.name] > 1;
    if (hasObject(operation) && !operation.parameters[0].type.isConst)
      changing.insert(operation.name);
  }
  // Only a constant object chooses the constant one of two members.
  for (Operation &operation : interface.operations) {
    if (!hasObject(operation) || !operation.parameters[0].type.isConst ||
        !changing.contains(operation.name))
      continue;
    operation.pattern.replace(operation.pattern.find("$0"), 2, "constant($0)");
    operation.helper +=
        "template <typename T> static const T &constant(const T "
        "&object) { return object; }\n";
  }
}

} // namespace covpath::testgen::sequences
