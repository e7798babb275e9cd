// A test of a library as plain data.

#include "testgen/sequences/data/Sequence.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

#include <bit>
#include <cstring>

using namespace llvm;

namespace covpath::testgen::sequences {
namespace {

constexpr uint32_t callCost = 24, failureCost = 60, argumentCost = 2;
/// For what no user would write, though it may work.
constexpr uint32_t oddnessCost = 80;

uint32_t costOf(const Parameter &parameter, const Argument &argument) {
  const Type &type = parameter.type;
  if (argument.kind != Argument::Value)
    return argument.kind == Argument::Null ? oddnessCost : 0;
  if (type.form == Type::Number) {
    auto number = static_cast<int64_t>(argument.bits);
    bool isSmall = type.scalar.kind == Scalar::Float
                       ? (argument.bits << 20) == 0
                       : number >= 0 && number <= 100;
    return (isSmall ? 0 : 3) + (parameter.lengthOf ? 4 : 0);
  }
  if (argument.bytes.empty())
    return argumentCost;
  return argument.bytes.size() / type.elementSize() +
         (type.form == Type::Array
              ? 0
              : 2 * count_if(argument.bytes, std::not_fn(isPrint)));
}

} // namespace

std::string causeOf(const Fault &fault) {
  // An endless loop is cut off at any of its lines.
  if (StringRef(fault.what).contains("does not return"))
    return fault.file + ": hangs";
  return fault.line == 0 ? fault.what
                         : fmt::format("{}:{}", fault.file, fault.line);
}

Type typeOf(const Interface &interface, const Sequence &sequence,
            Variable variable) {
  const Call &call = sequence[variable.call];
  const Operation &operation = interface.operations[call.id()];
  if (variable.slot == 0)
    return operation.result;
  if (call.arguments[variable.slot - 1].kind != Argument::New)
    return {};
  Type type = operation.parameters[variable.slot - 1].type;
  if (type.form == Type::Receiver) {
    type.form = type.of == textClass ? Type::Text : Type::Object;
    return type;
  }
  return {Type::Object,
          interface.classes[type.of].spelling,
          Type::ByValue,
          /*isConst=*/false,
          {},
          type.of};
}

std::optional<Call> freeing(const Interface &interface,
                            const Sequence &sequence, Variable variable) {
  std::optional<OperationId> destructor = interface.destructorFor(
      typeOf(interface, sequence, variable),
      interface.operations[sequence[variable.call].id()]);
  if (!destructor)
    return std::nullopt;
  return Call{static_cast<uint32_t>(*destructor),
              {{.kind = Argument::Existing, .variable = variable}}};
}

std::vector<Variable> objectsIn(const Interface &interface,
                                const Sequence &sequence, size_t end) {
  std::vector<Variable> objects;
  for (uint32_t index = 0; index < end; ++index) {
    const Call &call = sequence[index];
    const Operation &operation = interface.operations[call.id()];
    if (operation.result.form == Type::Object)
      objects.push_back({index, 0});
    for (uint32_t slot = 1; slot <= call.arguments.size(); ++slot)
      if (call.arguments[slot - 1].kind == Argument::New &&
          operation.parameters[slot - 1].type.of != textClass)
        objects.push_back({index, slot});
  }
  return objects;
}

bool fits(const Interface &interface, const Type &variable,
          const Parameter &parameter) {
  const Type &wanted = parameter.type;
  return variable.form == Type::Object && wanted.form == Type::Object &&
         (!variable.isConst || wanted.isConst) &&
         interface.isA(variable.of, wanted.of);
}

uint64_t elementCount(const Parameter &parameter, const Argument &argument) {
  switch (parameter.type.form) {
  case Type::Buffer:
    return std::max<uint64_t>(argument.bits, argument.bytes.size() + 1);
  case Type::Texts:
    return count(argument.bytes, '\0');
  default:
    return argument.bytes.size() / parameter.type.elementSize();
  }
}

uint64_t numberOf(const Operation &operation, const Call &call, size_t index) {
  const Parameter &parameter = operation.parameters[index];
  const Argument &argument = call.arguments[index];
  if (!parameter.lengthOf)
    return argument.bits;
  const Parameter &measured = operation.parameters[*parameter.lengthOf];
  const Argument &other = call.arguments[*parameter.lengthOf];
  uint64_t whole =
      other.kind == Argument::Null ? 0 : elementCount(measured, other);
  if (argument.kind == Argument::Whole)
    return whole;
  // A negative length often asks the function to find the text's end itself.
  if (parameter.type.scalar.isSigned && static_cast<int64_t>(argument.bits) < 0)
    return ~uint64_t{0};
  bool hasZero = measured.type.form == Type::Text;
  return std::min(argument.bits,
                  whole + (hasZero || other.kind == Argument::Null ? 1 : 0));
}

std::string bytesOf(const Operation &operation, const Call &call,
                    size_t index) {
  const Parameter &parameter = operation.parameters[index];
  const Argument &argument = call.arguments[index];
  std::string bytes = argument.bytes;
  if (parameter.type.form == Type::Text)
    bytes += '\0';
  else if (parameter.type.form == Type::Buffer)
    bytes.resize(elementCount(parameter, argument));
  else if (parameter.lengthOf)
    setElement(parameter.type, bytes.assign(parameter.type.elementSize(), 0), 0,
               numberOf(operation, call, index));
  return bytes;
}

uint64_t elementAt(const Type &type, StringRef bytes, size_t index) {
  uint64_t bits = 0;
  std::memcpy(&bits, bytes.data() + index * type.elementSize(),
              type.elementSize());
  if (type.scalar.kind == Scalar::Float && type.scalar.width == 32)
    return std::bit_cast<uint64_t, double>(
        std::bit_cast<float>(static_cast<uint32_t>(bits)));
  return normalised(type.scalar, bits);
}

void setElement(const Type &type, std::string &bytes, size_t index,
                uint64_t bits) {
  if (type.scalar.kind == Scalar::Float && type.scalar.width == 32)
    bits = std::bit_cast<uint32_t>(
        static_cast<float>(std::bit_cast<double>(bits)));
  std::memcpy(bytes.data() + index * type.elementSize(), &bits,
              type.elementSize());
}

uint64_t normalised(const Scalar &scalar, uint64_t bits) {
  if (scalar.kind == Scalar::Bool)
    return bits != 0 ? 1 : 0;
  if (scalar.kind == Scalar::Float)
    return scalar.width == 32
               ? std::bit_cast<uint64_t, double>(
                     static_cast<float>(std::bit_cast<double>(bits)))
               : bits;
  return scalar.isSigned ? SignExtend64(bits, scalar.width)
                         : bits & maskTrailingOnes<uint64_t>(scalar.width);
}

IntEqClasses relatedCalls(ArrayRef<Call> calls) {
  IntEqClasses related(calls.size());
  for (auto [index, call] : enumerate(calls))
    for (const Argument &argument : call.arguments)
      if (argument.kind == Argument::Existing)
        related.join(index, argument.variable.call);
  related.compress();
  return related;
}

Sequence without(const Sequence &sequence, BitVector removed) {
  Sequence rest;
  std::vector<uint32_t> newIndex(sequence.size());
  for (auto [index, call] : enumerate(sequence)) {
    if (removed[index] || any_of(call.arguments, [&](const Argument &one) {
          return one.kind == Argument::Existing && removed[one.variable.call];
        })) {
      removed.set(index);
      continue;
    }
    newIndex[index] = rest.size();
    for (Argument &argument : rest.emplace_back(call).arguments)
      if (argument.kind == Argument::Existing)
        argument.variable.call = newIndex[argument.variable.call];
  }
  return rest;
}

void insert(Sequence &sequence, size_t at, const Sequence &part) {
  for (Call &call : drop_begin(sequence, at))
    for (Argument &argument : call.arguments)
      if (argument.kind == Argument::Existing && argument.variable.call >= at)
        argument.variable.call += part.size();
  sequence.insert(sequence.begin() + at, part.begin(), part.end());
}

uint32_t costOf(const Interface &interface, const Sequence &sequence) {
  uint32_t cost = 0;
  for (const Call &call : sequence) {
    cost += callCost + (call.failingAllocation != 0 ? failureCost : 0);
    for (auto [parameter, argument] :
         zip(interface.operations[call.id()].parameters, call.arguments)) {
      cost += argumentCost + costOf(parameter, argument);
      if (argument.kind != Argument::Existing)
        continue;
      // Such as a string where an array belongs, or an object given to itself.
      const std::string &product =
          interface.operations[sequence[argument.variable.call].id()].product;
      if ((parameter.namesProduct && !product.empty() &&
           product != parameter.name) ||
          count(call.arguments, argument) > 1)
        cost += oddnessCost;
    }
  }
  return cost;
}

} // namespace covpath::testgen::sequences
