// A type together with its shape.

#include "testgen/data/Slot.h"

using namespace llvm;

namespace covpath::testgen {
namespace {

const DataType elementCount{DataType::Integer, "size_t", 8, ScalarInfo{64}},
    byteType{DataType::Char, "void", 1, ScalarInfo{8}},
    argumentList{DataType::Struct, "", 0, StructInfo()};

} // namespace

Slot::Slot(const DataType &type, const Shape &shape)
    : shape(&shape), kind(type.kind), size(type.size), type(&type) {
  if (const ScalarInfo *scalar = type.scalar()) {
    width = scalar->width;
    isSigned = scalar->isSigned;
  }
}

Slot::Slot(const Parameter &parameter)
    : Slot(parameter.shape.endOf ? elementCount : parameter.type,
           parameter.shape) {}

Slot::Slot(const Signature &signature) : Slot(argumentList) {
  parameters = signature.parameters;
  size = signature.argumentBytes;
}

Slot Slot::element() const {
  return type->element().kind == DataType::Void ? byteType : type->element();
}

Slot Slot::part(size_t index) const {
  if (kind != DataType::Struct)
    return element();
  COVPATH_ASSERT(index < partCount(),
                 "a value must not have more parts than its struct");
  return parameters.empty() ? Slot(type->fields()[index].type)
                            : parameters[index];
}

SmallVector<Slot, 6> Slot::parts() const {
  SmallVector<Slot, 6> all;
  for (size_t index = 0; index < partCount(); ++index)
    all.push_back(part(index));
  return all;
}

size_t Slot::partCount() const {
  if (kind == DataType::Struct)
    return parameters.size() + type->fields().size();
  return isPointer(Shape::One) ? 1 : count();
}

} // namespace covpath::testgen
