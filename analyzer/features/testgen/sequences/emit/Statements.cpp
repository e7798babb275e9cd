// Writes a sequence as statements.

#include "testgen/sequences/emit/Statements.h"

#include "testgen/data/Literals.h"
#include "testgen/execute/Server.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::testgen::sequences {
namespace {

using Kind = wire::Note::Kind;

/// So that a macro takes it for one argument.
std::string asMacroArgument(const std::string &code) {
  StringRef head = StringRef(code).split('(').first;
  return head.contains(',') ? "(" + code + ")" : code;
}

class Writer {
public:
  Writer(const Interface &interface, const Sequence &calls,
         ArrayRef<Check> checks)
      : interface(interface), calls(calls), checks(checks),
        names(interface, calls) {}

  Lines write() {
    for (at = 0; at < calls.size(); ++at)
      if (operationAt(at).kind != Operation::Constant)
        writeCall();
    return std::move(lines);
  }

private:
  const Operation &operationAt(uint32_t index) const {
    return interface.operations[calls[index].id()];
  }
  const Check *checkOf(Variable variable) const {
    const auto *found = find_if(checks, [&](const Check &check) {
      return check.call == at && check.variable == variable &&
             check.kind != Kind::Printed;
    });
    return found == checks.end() ? nullptr : found;
  }
  bool isUsed(Variable variable) const {
    return any_of(calls, [&](const Call &call) {
      return any_of(call.arguments, [&](const Argument &argument) {
        return argument.kind == Argument::Existing &&
               argument.variable == variable;
      });
    });
  }
  std::string castTo(const std::string &type, const std::string &code) const {
    return fmt::format("({}){}", type, code);
  }
  std::string null() const { return interface.isCxx ? "nullptr" : "NULL"; }

  /// Whether another function of the name would take the derived class, as an
  /// overload or as a member that hides this one.
  bool hasRival(uint32_t index, ClassId derived) const {
    const Operation &own = operationAt(at);
    auto lastPart = [](StringRef name) {
      return name.substr(name.rfind(':') + 1);
    };
    return own.role == Operation::Public &&
           any_of(interface.operations, [&](const Operation &other) {
             if (lastPart(other.name) != lastPart(own.name) ||
                 index >= other.parameters.size())
               return false;
             const Type &type = other.parameters[index].type;
             return type.form == Type::Object &&
                    type.of != own.parameters[index].type.of &&
                    interface.isA(derived, type.of);
           });
  }

  std::string objectArgument(uint32_t index, Variable variable) {
    const Type &wanted = operationAt(at).parameters[index].type;
    if (const Operation &maker = operationAt(variable.call);
        maker.kind == Operation::Constant)
      return maker.pattern;
    Type given = typeOf(interface, calls, variable);
    std::string code = names[variable];
    if (wanted.isPointer() != given.isPointer())
      code.insert(0, wanted.isPointer() ? "&" : "*");
    if (wanted.passing == Type::ByRvalue)
      return "std::move(" + code + ")";
    if (given.of != wanted.of && hasRival(index, given.of))
      return fmt::format("static_cast<{}{} {}>({})",
                         wanted.isConst ? "const " : "",
                         interface.classes[wanted.of].spelling,
                         wanted.isPointer() ? "*" : "&", code);
    return code;
  }

  /// Declares the local variable that holds an argument.
  std::string localArgument(uint32_t index) {
    const Parameter &parameter = operationAt(at).parameters[index];
    const Argument &argument = calls[at].arguments[index];
    const Type &type = parameter.type;
    const std::string &name = names[{at, index + 1}];
    std::string bytes = argument.kind == Argument::New
                            ? ""
                            : bytesOf(operationAt(at), calls[at], index);
    std::vector<std::string> elements;
    auto declare = [&](StringRef spelling, StringRef rest) {
      lines.push_back(fmt::format("{}{};", declared(spelling, name), rest));
    };
    switch (type.form) {
    case Type::Receiver:
      declare(type.spelling, " = " + null());
      return "&" + name;
    case Type::Object:
      declare(interface.classes[type.of].spelling,
              interface.isCxx ? "{}" : " = {0}");
      return (type.isPointer() ? "&" : "") + name;
    case Type::Buffer: {
      bool isUnsigned = type.spelling == "unsigned char *";
      declare(isUnsigned ? "unsigned char" : "char",
              fmt::format("[{}] = {}", bytes.size(),
                          testgen::quoted(argument.bytes)));
      return isUnsigned || is_contained({"char *", "void *"}, type.spelling)
                 ? name
                 : castTo(type.spelling, name);
    }
    case Type::Texts:
      for (StringRef text : split(StringRef(bytes).drop_back(), '\0'))
        elements.push_back(type.spelling == "const char *"
                               ? testgen::quoted(text)
                               : castTo(type.spelling, testgen::quoted(text)));
      elements.push_back(null());
      declare(type.spelling, "[] = {" + join(elements, ", ") + "}");
      return name;
    default:
      for (size_t one = 0; one < bytes.size() / type.elementSize(); ++one)
        elements.push_back(numberLiteral(type, elementAt(type, bytes, one),
                                         interface.isCxx, false));
      std::string spelling = (type.isConst ? "const " : "") + type.spelling;
      if (isList(parameter, bytes)) {
        declare(spelling, "[] = {" + join(elements, ", ") + "}");
        return name;
      }
      declare(spelling, " = " + elements.front());
      return (type.isPointer() ? "&" : "") + name;
    }
  }

  static bool isList(const Parameter &parameter, StringRef bytes) {
    return parameter.hasLength || bytes.size() > parameter.type.elementSize();
  }

  std::string argument(uint32_t index) {
    const Operation &operation = operationAt(at);
    const Argument &argument = calls[at].arguments[index];
    const Parameter &parameter = operation.parameters[index];
    const Type &type = parameter.type;
    bool isExact = operation.isOverloaded &&
                   !(parameter.lengthOf &&
                     operation.parameters[*parameter.lengthOf].hasEnd);
    std::string text = testgen::quoted(argument.bytes);
    if (argument.kind == Argument::Null)
      return isExact ? castTo(pointerSpelling(type), null()) : null();
    if (argument.kind == Argument::Existing)
      return objectArgument(index, argument.variable);
    if (type.form == Type::Number)
      return numberLiteral(type, numberOf(operation, calls[at], index),
                           interface.isCxx, isExact);
    if (type.form == Type::String)
      return isExact ? fmt::format("{}({})", type.spelling, text) : text;
    if (type.form != Type::Text)
      return localArgument(index);
    bool isPlain = type.spelling == "const char *" ||
                   (type.spelling == "const void *" && !isExact);
    text = isPlain ? text : castTo(type.spelling, text);
    if (!parameter.hasEnd)
      return text;
    const std::string &name = names[{at, index + 1}];
    lines.push_back(
        fmt::format("{} = {};", declared(type.spelling, name), text));
    return name;
  }

  static std::string pointerSpelling(const Type &type) {
    if (type.form == Type::Array)
      return (type.isConst ? "const " : "") + type.spelling + " *";
    bool isIndirect = type.form == Type::Texts || type.form == Type::Receiver;
    return type.spelling + (isIndirect ? "*" : "");
  }

  void add(StringRef macro, const std::string &actual,
           const std::string &expected = "") {
    lines.push_back(fmt::format("{}({}{}{});", macro, asMacroArgument(actual),
                                expected.empty() ? "" : ", ", expected));
  }

  void checkNumber(const Type &type, const std::string &actual, uint64_t bits) {
    const Scalar &scalar = type.scalar;
    bool isTruth = scalar.kind == Scalar::Bool ||
                   (scalar.kind == Scalar::Integer && !scalar.isFlagSet &&
                    !scalar.names.empty() && bits <= 1);
    if (isTruth)
      return add(bits != 0 ? "CHECK_TRUE" : "CHECK_FALSE", actual);
    // A value without a name is plainer without a cast.
    std::string expected = numberLiteral(type, bits, interface.isCxx, false);
    if (scalar.kind == Scalar::Enum && expected.ends_with(')'))
      expected = std::to_string(static_cast<int64_t>(bits));
    add(scalar.kind == Scalar::Float ? "CHECK_REAL" : "CHECK_INT", actual,
        expected);
  }

  void writeCheck(const Type &type, const std::string &actual,
                  const Check &check) {
    std::string text = testgen::quoted(check.text);
    if (check.kind == Kind::Number)
      checkNumber(type, actual, check.bits);
    else if (check.kind == Kind::Text)
      add(type.form == Type::String ? "CHECK_STRING" : "CHECK_TEXT", actual,
          text);
    else if (check.kind != Kind::Changed)
      add(check.kind == Kind::Null ? "CHECK_NULL" : "CHECK_NOT_NULL", actual);
    else if (type.form != Type::Array)
      add("CHECK_BYTES", actual, text);
  }

  void writeArgumentCheck(const Check &check) {
    Variable variable = check.variable;
    const Parameter &parameter =
        operationAt(variable.call).parameters[variable.slot - 1];
    const Type &type = parameter.type;
    if (type.form != Type::Array)
      return writeCheck(type, names[variable], check);
    for (size_t one = 0; one < check.text.size() / type.elementSize(); ++one)
      checkNumber(type,
                  names[variable] + (isList(parameter, check.text)
                                         ? fmt::format("[{}]", one)
                                         : ""),
                  elementAt(type, check.text, one));
  }

  /// A test can name only a public type. The standard library's messages vary.
  void writeThrow(const std::string &code, const Check &check) {
    auto [mangled, message] = StringRef(check.text).split('\0');
    std::string type = typeNamed(mangled);
    bool isStandard = type.starts_with("std::");
    bool isPublic = (isStandard && !StringRef(type).contains("__")) ||
                    any_of(interface.classes, [&](const Class &one) {
                      return one.spelling == type;
                    });
    if (check.bits == 0)
      return add("CHECK_THROWS_ANYTHING", code);
    if (!isPublic || StringRef(type).contains(','))
      type = "std::exception";
    if (isStandard)
      return add("CHECK_THROWS", code, type);
    add("CHECK_THROWS_WITH", code, type + ", " + testgen::quoted(message));
  }

  std::string resultType() const {
    const Type &type = operationAt(at).result;
    std::string spelling = type.spelling;
    if (interface.isCxx && StringRef(spelling).contains('<'))
      spelling = type.isPointer() ? "auto *" : "auto";
    if (type.passing == Type::ByReference)
      spelling = (type.isConst ? "const " : "") + spelling + " &";
    return spelling;
  }

  void writeResult(const std::string &code) {
    const Operation &operation = operationAt(at);
    const Type &type = operation.result;
    Variable result{at, 0};
    const Check *check = checkOf(result);
    if (operation.kind == Operation::Constructor) {
      lines.push_back(declared(type.spelling, names[result]) + code + ";");
      if (!isUsed(result))
        lines.push_back("(void)" + names[result] + ";");
    } else if (isUsed(result)) {
      lines.push_back(
          fmt::format("{} = {};", declared(resultType(), names[result]), code));
      if (check)
        writeCheck(type, names[result], *check);
    } else if (check) {
      writeCheck(type, code, *check);
    } else {
      bool isChained = type.passing == Type::ByReference &&
                       !operation.parameters.empty() &&
                       !operation.parameters[0].type.isConst &&
                       operation.parameters[0].type.of == type.of &&
                       !operation.pattern.starts_with("*");
      bool isCall = operation.pattern.ends_with(')');
      lines.push_back(type.form == Type::Void || isChained ? code + ";"
                      : isCall ? "(void)" + code + ";"
                               : "(void)(" + code + ");");
    }
  }

  void writeCall() {
    const Operation &operation = operationAt(at);
    std::vector<std::string> arguments;
    arguments.reserve(operation.parameters.size());
    for (uint32_t index = 0; index < operation.parameters.size(); ++index)
      arguments.push_back(argument(index));
    std::string code = expand(operation.pattern,
                              [&](unsigned index) { return arguments[index]; });
    auto own = make_filter_range(
        checks, [&](const Check &one) { return one.call == at; });
    auto printed = find_if(
        own, [](const Check &one) { return one.kind == Kind::Printed; });
    if (printed != own.end())
      lines.emplace_back("capture_output();");
    if (calls[at].failingAllocation != 0)
      lines.push_back(
          fmt::format("fail_allocation({});", calls[at].failingAllocation));
    if (const Check *check = checkOf({at, 0});
        check && check->kind == Kind::Threw)
      writeThrow(operation.kind == Operation::Constructor
                     ? operation.result.spelling + code
                     : code,
                 *check);
    else
      writeResult(code);
    if (printed != own.end())
      add("CHECK_TEXT", "captured_output()", testgen::quoted(printed->text));
    for (const Check &check : own)
      if (check.variable.slot != 0)
        writeArgumentCheck(check);
  }

  const Interface &interface;
  const Sequence &calls;
  ArrayRef<Check> checks;
  VariableNames names;
  uint32_t at = 0; ///< The call that is being written.
  Lines lines;
};

} // namespace

Lines statementsOf(const Interface &interface, const Sequence &calls,
                   ArrayRef<Check> checks) {
  return Writer(interface, calls, checks).write();
}

} // namespace covpath::testgen::sequences
