// Tells the faults that a sequence has likely brought on itself.

#include "testgen/sequences/search/Misuse.h"

using namespace llvm;

namespace covpath::testgen::sequences {
namespace {

constexpr int64_t maxPlainNumber = 1 << 16;

const char *misuseIn(const Interface &interface, const Sequence &sequence,
                     const Call &call, size_t index) {
  const Operation &operation = interface.operations[call.id()];
  const Parameter &parameter = operation.parameters[index];
  const Argument &argument = call.arguments[index];
  const Type &type = parameter.type;
  auto number = static_cast<int64_t>(argument.bits);
  if (argument.kind == Argument::Null)
    return "an argument is null";
  if (type.form == Type::Number && argument.kind == Argument::Value &&
      type.scalar.kind == Scalar::Integer &&
      (number < 0 || number > maxPlainNumber))
    return "a number is negative or huge";
  if (argument.kind != Argument::Existing)
    return nullptr;
  const Operation &maker =
      interface.operations[sequence[argument.variable.call].id()];
  if (operation.isDestructor || type.passing == Type::ByRvalue)
    return "an object is freed or moved, and may still be in use";
  if (StringRef(interface.classes[type.of].spelling)
          .contains_insensitive("iterator"))
    return "an iterator may be empty, or past its end";
  if (maker.kind == Operation::Constant ||
      maker.result.spelling.starts_with("stub_"))
    return "a callback may not do what the library expects of it";
  if (parameter.takesZeros)
    return "a struct is filled in twice";
  // Such a result often points into the argument, or takes it over.
  bool isHandedOver = (index != 0 || operation.result.isPointer()) &&
                      operation.result.form != Type::Text && type.isPointer() &&
                      maker.role == Operation::Public;
  return isHandedOver ? "two objects may share or own the same memory"
                      : nullptr;
}

} // namespace

std::string misuseIn(const Interface &interface, const Sequence &sequence,
                     StringRef what) {
  if (what.starts_with("the assertion"))
    return "an assertion often states what the caller must do";
  if (what.contains("outside an argument"))
    return "an argument may be shorter than it must be";
  if (what.contains("bad-free") &&
      any_of(zip(interface.operations[sequence.back().id()].parameters,
                 sequence.back().arguments),
             [](const auto &both) {
               const auto &[parameter, argument] = both;
               return parameter.type.form == Type::Buffer ||
                      argument.kind == Argument::New;
             }))
    return "an argument may have to come from the heap";
  if (what.contains("MB of memory"))
    return "it may have asked for that much";
  // The same calls do not leak if no allocation fails.
  if (what.contains("leaks memory"))
    return "";
  for (const Call &call : reverse(sequence))
    for (size_t index = 0; index < call.arguments.size(); ++index)
      if (const char *misuse = misuseIn(interface, sequence, call, index))
        return misuse;
  return "";
}

std::string leakText(const Operation &operation) {
  return fmt::format("{} leaks memory if an allocation fails", operation.name);
}

} // namespace covpath::testgen::sequences
