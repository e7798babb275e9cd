// The values of a function's inputs and answers.

#include "testgen/data/DataValue.h"

#include "format/Files.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace covpath::testgen {
namespace {

/// Whether bytes of zero are not the type's plain zero, so that no part of this
/// type can be left out.
bool mustBeListed(const DataType &type) {
  return type.isIndirect() || type.hasDefaults() ||
         (type.kind == DataType::Enum &&
          !is_contained(make_second_range(type.enumerators()), 0));
}

/// Of the NaNs, a test can spell only `NAN` and `-NAN`.
uint64_t withoutPayload(uint64_t bits, unsigned width) {
  APFloat number(width == 32 ? APFloat::IEEEsingle() : APFloat::IEEEdouble(),
                 APInt(width, bits));
  if (number.isNaN())
    number = APFloat::getQNaN(number.getSemantics(), number.isNegative());
  return number.bitcastToAPInt().getZExtValue();
}

void addParts(const Slot &type, const DataValue &value, ValuePath &path,
              std::vector<Part> &parts) {
  for (auto [index, part] : enumerate(value.parts)) {
    if (type.part(index).shape->isOutput)
      continue;
    path.push_back(index);
    parts.push_back({type.part(index), path});
    addParts(type.part(index), part, path, parts);
    path.pop_back();
  }
}

} // namespace

const DataValue &DataValue::operator[](size_t index) const {
  static const DataValue zero;
  return index < parts.size() ? parts[index] : zero;
}

DataValue &DataValue::edit(size_t index) {
  if (index >= parts.size())
    parts.resize(index + 1);
  return parts[index];
}

const DataValue &DataValue::at(ArrayRef<uint32_t> path) const {
  return path.empty() ? *this : (*this)[path.front()].at(path.drop_front());
}

DataValue &DataValue::editAt(ArrayRef<uint32_t> path) {
  return path.empty() ? *this : edit(path.front()).editAt(path.drop_front());
}

DataValue textValue(StringRef text) {
  DataValue value;
  for (unsigned char letter : text)
    value.parts.push_back({letter});
  return value;
}

std::string textOf(const DataValue &value) {
  std::string text;
  for (const DataValue &letter : value.parts)
    text += static_cast<char>(letter.bits);
  return text;
}

int64_t integerOf(const Slot &type, uint64_t bits) {
  return type.isSigned ? SignExtend64(bits, type.width)
                       : static_cast<int64_t>(bits);
}

uint64_t hashOf(const DataValue &value) {
  uint64_t hash = format::mix(value.bits, value.isNull ? 2 : 1);
  for (const DataValue &part : value.parts)
    hash = format::mix(hash, hashOf(part));
  return hash;
}

void tidy(const Slot &type, DataValue &value) {
  std::vector<DataValue> &parts = value.parts;
  if (type.isScalar()) {
    value.bits &= maxUIntN(type.width);
    if (type.kind == DataType::Float)
      value.bits = withoutPayload(value.bits, type.width);
    if (type->isClosed() &&
        !is_contained(make_second_range(type->enumerators()), value.bits))
      value.bits = type->enumerators().front().second;
    return;
  }
  if (value.isNull || type.kind == DataType::Void) {
    parts.clear();
    return;
  }
  bool isSparse = !type.hasLength() && !type->partsHold(mustBeListed);
  if (!type.hasLength() && (!isSparse || parts.size() > type.partCount()))
    parts.resize(type.partCount());
  for (auto [index, part] : enumerate(parts))
    tidy(type.part(index), part);
  if (type.isPointer(Shape::Terminated))
    parts.erase(find(parts, DataValue()), parts.end());
  if (type.isPointer(Shape::Terminated) && type.count() != 0)
    parts.resize(std::min(parts.size(), type.count() - 1));
  while (isSparse && !parts.empty() && parts.back().isZero())
    parts.pop_back();
}

uint64_t countedLength(const Slot &arguments, const DataValue &input,
                       const Slot &array) {
  auto valueOf = [&](unsigned index) -> uint64_t {
    const Slot &counter = arguments.part(index);
    uint64_t bits = input[index].bits & maxUIntN(counter.width);
    return counter.isSigned && integerOf(counter, bits) < 0 ? 0 : bits;
  };
  return SaturatingMultiply(valueOf(array.shape->counter),
                            array.shape->factor ? valueOf(*array.shape->factor)
                                                : 1);
}

void tidyArguments(const Slot &arguments, DataValue &input) {
  SmallVector<Slot, 6> types = arguments.parts();
  input.parts.resize(types.size());
  for (auto [type, value] : zip(types, input.parts)) {
    if (type.shape->isOutput)
      value.parts.clear();
    if (type.isPointer(Shape::Counted))
      value.parts.resize(countedLength(arguments, input, type));
  }
  for (auto [type, value] : zip(types, input.parts))
    tidy(type, value);
}

std::vector<Part> partsOf(const Slot &arguments, const DataValue &input) {
  std::vector<Part> parts;
  ValuePath path;
  addParts(arguments, input, path, parts);
  return parts;
}

uint64_t mostCounted(const Slot &arguments, size_t index) {
  uint64_t most = 0;
  for (const Slot &type : arguments.parts()) {
    if (!type.isPointer(Shape::Counted) ||
        (type.shape->counter != index && type.shape->factor != index))
      continue;
    if (type.shape->factor)
      return maxSide;
    most = maxLength;
  }
  return most;
}

} // namespace covpath::testgen
