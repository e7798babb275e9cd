// Writes the driver, and compiles it.

#include "testgen/sequences/execute/Driver.h"
#include "testgen/execute/NodeHooks.h"

#include "process/ScratchFolder.h"
#include "support/DebugLog.h"
#include "support/Paths.h"
#include "testgen/sequences/data/Boilerplate.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::testgen::sequences {
namespace {

/// A cell is a `format::harness::Cell`.
constexpr const char *declarations = R"(
#ifdef __cplusplus
#include <cxxabi.h>
#include <memory>
#include <typeinfo>
extern "C" {
#endif
typedef struct {
  union { unsigned long long bits; double real; void *pointer; };
  size_t size;
  void (*destroy)(void *);
} covpath_cell;
extern void (*const covpath_thunks[])(covpath_cell *, covpath_cell *);
void *covpath_room(size_t);
void covpath_string(const char *, size_t);
void covpath_caught(const char *, const char *);
int covpath_invoke(unsigned thunk, covpath_cell *in, covpath_cell *out) {
#ifdef __cpp_exceptions
  try {
    covpath_thunks[thunk](in, out);
    return 1;
  } catch (const std::exception &error) {
    covpath_caught(typeid(error).name(), error.what());
  } catch (...) {
    covpath_caught(abi::__cxa_current_exception_type()->name(), 0);
  }
  return 0;
#else
  covpath_thunks[thunk](in, out);
  return 1;
#endif
}
#ifdef __cplusplus
}
template <typename T> void covpath_destroy(void *object) { ((T *)object)->~T(); }
template <typename T> void covpath_show(const T &text) {
  covpath_string(text.data(), text.size());
}
#endif
)";

std::string argumentText(const Interface &interface, const Type &type,
                         unsigned index) {
  std::string cell = fmt::format("covpath_in[{}]", index);
  auto pointer = [&](const std::string &spelling) {
    return fmt::format("(({}){}.pointer)", spelling, cell);
  };
  std::string constant = type.isConst ? "const " : "";
  switch (type.form) {
  case Type::Number:
    return fmt::format("(({}){}.{})", type.spelling, cell,
                       type.scalar.kind == Scalar::Float ? "real" : "bits");
  case Type::String:
    return fmt::format("{}({}, {}.size)", type.spelling,
                       pointer("const char *"), cell);
  case Type::Array:
    return fmt::format("({}{})", type.isPointer() ? "" : "*",
                       pointer(constant + type.spelling + " *"));
  case Type::Texts:
  case Type::Receiver:
    return pointer(type.spelling + " *");
  default:
    if (type.isPointer())
      return pointer(type.spelling);
    return fmt::format(
        "{}(*{})", type.passing == Type::ByRvalue ? "std::move" : "",
        pointer(constant + interface.classes[type.of].spelling + " *"));
  }
}

std::string objectStatements(const Interface &interface,
                             const Operation &operation,
                             const std::string &code) {
  bool isConstructor = operation.kind == Operation::Constructor;
  const Class &made = interface.classes[operation.result.of];
  std::string text = fmt::format(
      "typedef {} covpath_type; covpath_out->size = sizeof(covpath_type); "
      "covpath_out->pointer = covpath_room(sizeof(covpath_type)); ",
      isConstructor || !interface.isCxx
          ? made.spelling
          : "std::decay<decltype(" + code + ")>::type");
  if (!interface.isCxx)
    return text + fmt::format("covpath_type value{}{}; memcpy(covpath_out->"
                              "pointer, &value, sizeof(value));",
                              isConstructor ? "" : " = ", code);
  std::string arguments = isConstructor ? code : "(" + code + ")";
  if (code.starts_with(" = ")) {
    text += "covpath_type value" + code + "; ";
    arguments = "(std::move(value))";
  }
  text += "::new (covpath_out->pointer) covpath_type" + arguments + ";";
  return made.isPlain
             ? text
             : text + " covpath_out->destroy = covpath_destroy<covpath_type>;";
}

std::string statementsOf(const Interface &interface,
                         const Operation &operation) {
  std::string code = expand(operation.pattern, [&](unsigned index) {
    return argumentText(interface, operation.parameters[index].type, index);
  });
  const Type &result = operation.result;
  if (result.form == Type::Void)
    return fmt::format("(void)({});", code);
  if (result.form == Type::String)
    return fmt::format("covpath_show({});", code);
  if (result.form == Type::Number)
    return fmt::format(
        result.scalar.kind == Scalar::Float
            ? fmt::runtime("covpath_out->real = (double)({});")
            : fmt::runtime("covpath_out->bits = (long long)({});"),
        code);
  if (result.passing == Type::ByValue)
    return objectStatements(interface, operation, code);
  return fmt::format("covpath_out->pointer = (void *){}({});",
                     result.isPointer() ? "" : "std::addressof", code);
}

/// An operation's code has the line of its id, plus `firstLine`.
constexpr size_t firstLine = 1000;

std::string driverSource(const Interface &interface) {
  std::string text = featureMacro + includeLines(interface) +
                     fmt::format("#line 1 \"{}\"\n", driverFile.str()) +
                     declarations;
  if (interface.isCxx)
    text += fmt::format("#ifdef __cpp_exceptions\n{}#endif\n", replacedNew);
  std::set<std::string> defined;
  for (OperationId id : interface.operations.ids()) {
    const Operation &operation = interface.operations[id];
    if (!operation.isAvailable)
      continue;
    std::string line =
        fmt::format("#line {}\n", firstLine + static_cast<size_t>(id));
    for (const std::string &definition : definitionsIn(operation.helper))
      if (defined.insert(definition).second)
        for (StringRef part : split(definition, '\n'))
          text += line + part.str() + "\n";
    text += fmt::format("{}{}void {}(covpath_cell *covpath_in, covpath_cell "
                        "*covpath_out) {{ {} }}\n",
                        line, interface.isCxx ? "extern \"C\" " : "",
                        thunkName(id), statementsOf(interface, operation));
  }
  return text;
}

/// Refuses the operations that the errors, or the notes after them, lie in.
bool refuseBlamed(Interface &interface, StringRef printed) {
  bool hasRefused = false;
  StringRef error;
  for (StringRef line : split(printed, '\n')) {
    if (line.contains("error: "))
      error = line.split("error: ").second;
    size_t number = 0;
    if (error.empty() || !line.consume_front(driverFile) ||
        !line.consume_front(":") || line.consumeInteger(10, number) ||
        number - firstLine >= interface.operations.size())
      continue;
    interface.refuse(static_cast<OperationId>(number - firstLine),
                     "a call does not compile: " + error.str());
    hasRefused = true;
    error = "";
  }
  return hasRefused;
}

} // namespace

std::string thunkName(OperationId operation) {
  return fmt::format("covpath_thunk_{}", static_cast<uint32_t>(operation));
}

Expected<std::string> compileDriver(Interface &interface,
                                    const Toolchain &toolchain, Flags flags) {
  process::ScratchFolder scratch =
      COVPATH_TRY(process::ScratchFolder::create());
  std::string source = scratch.path("driver"), output = source + ".bc";
  append_range(flags,
               Flags{"-c", "-emit-llvm", "-w", "-O0", "-gline-tables-only",
                     "-ferror-limit=0", "-ftemplate-backtrace-limit=0",
                     "-fno-caret-diagnostics", source, "-o", output});
  // A template's error is reported only for its first use.
  for (std::string printed;;) {
    std::string text = driverSource(interface);
    COVPATH_TRY(errorCodeToError(writeFile(source, text)));
    std::string complaint = COVPATH_TRY(toolchain.run(flags, &printed));
    if (complaint.empty()) {
      DebugLog("driver", interface.isCxx ? "cpp" : "c").line("{}", text);
      return contentsOf(output);
    }
    if (!refuseBlamed(interface, printed))
      return failure("calls of the library do not compile: {}", complaint);
  }
}

} // namespace covpath::testgen::sequences
