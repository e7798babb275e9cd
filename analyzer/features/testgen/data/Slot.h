// A type together with its shape, which is what gives a value its meaning.

#pragma once

#include "testgen/data/Signature.h"

namespace covpath::testgen {

/// A view, which must not outlive what it was made from. Through it, a pointer
/// to an array's end is a number, and a `void *` leads to bytes.
class Slot {
public:
  Slot(const DataType &type) : Slot(type, defaultShape(type)) {}
  Slot(const Parameter &parameter);
  /// All of a function's arguments, as one struct.
  Slot(const Signature &signature);

  const DataType *operator->() const { return type; }
  const DataType &operator*() const { return *type; }

  Slot element() const;
  /// A struct's field, or else any element.
  Slot part(size_t index) const;
  SmallVector<Slot, 6> parts() const;
  const Field &field(size_t index) const {
    return parameters.empty() ? type->fields()[index] : parameters[index];
  }
  /// Of what has no length of its own.
  size_t partCount() const;
  /// Of an array, or as in `Shape::count`.
  uint64_t count() const {
    return kind == DataType::Array ? type->as<ListInfo>().count : shape->count;
  }

  bool isScalar() const { return type->isScalar(); }
  bool isIndirect() const { return type->isIndirect(); }
  bool isEnd() const { return shape->endOf.has_value(); }
  bool isPointer(Shape::Extent wanted) const {
    return kind == DataType::Pointer && shape->extent == wanted;
  }
  /// Whether each value has a length of its own.
  bool hasLength() const {
    return kind > DataType::Pointer || isPointer(Shape::Counted) ||
           isPointer(Shape::Terminated);
  }
  bool isText() const {
    return kind == DataType::String || kind == DataType::View ||
           isPointer(Shape::Terminated);
  }
  bool isWritable() const {
    return kind == DataType::Pointer && !type->element().isConst;
  }
  /// Whether the caller sees what the function writes to this parameter.
  bool isResult() const { return isWritable() && type->reference() != "&&"; }

  const Shape *shape;
  /// The type's own, at hand. The last two are those of a scalar.
  DataType::Kind kind;
  uint64_t size;
  unsigned width = 0;
  bool isSigned = false;

private:
  Slot(const DataType &type, const Shape &shape);

  const DataType *type;
  ArrayRef<Parameter> parameters;
};

} // namespace covpath::testgen
