// The shape of a pointer parameter.

#include "testgen/data/Slot.h"

using namespace llvm;

namespace covpath::testgen {
namespace {

constexpr uint64_t maxArrayBytes = 1 << 20;

bool canBeEnd(const Parameter &end, const Parameter &start) {
  const DataType &element = start.type.element();
  return Slot(end).kind == DataType::Pointer && end.type.reference().empty() &&
         &end != &start && element.size != 0 &&
         end.type.element().name == element.name &&
         end.type.element().size == element.size;
}

/// `size` is what stands in the brackets.
Error applySize(Signature &signature, unsigned index, StringRef size,
                Shape &shape) {
  std::vector<Parameter> &all = signature.parameters;
  if (!size.getAsInteger(10, shape.count)) {
    uint64_t most =
        std::min(maxElements, maxArrayBytes / Slot(all[index]).element().size);
    if (shape.count == 0 || shape.count > most)
      return failure("its size must be from 1 to {}", most);
    if (shape.extent != Shape::Terminated)
      shape.extent = Shape::Fixed;
    return Error::success();
  }
  if (shape.extent == Shape::Terminated)
    return failure("`{}` is no number", size);
  auto [first, second] = size.split('*');
  std::optional<unsigned> counter = signature.indexOf(first.trim()),
                          factor = signature.indexOf(second.trim());
  auto isInteger = [&](std::optional<unsigned> other) {
    return other && all[*other].type.kind == DataType::Integer;
  };
  if (counter && first == size && canBeEnd(all[*counter], all[index]))
    all[*counter].shape = {.endOf = index};
  else if (!isInteger(counter) || (first != size && !isInteger(factor)))
    return failure(
        "`{}` is no number, nor a parameter that is an integer or a like "
        "pointer, nor a product of two integer parameters",
        size);
  shape = {Shape::Counted, 0, *counter, factor, shape.isOutput};
  return Error::success();
}

} // namespace

const Shape &defaultShape(const DataType &type) {
  static const Shape one, text{Shape::Terminated};
  return type.kind == DataType::Pointer && type.reference().empty() &&
                 type.element().name == "char"
             ? text
             : one;
}

uint64_t ampleCount(const DataType &pointer) {
  return std::clamp<uint64_t>(8192 / Slot(pointer).element().size, 8, 1024);
}

bool canBeOutput(const Parameter &parameter) {
  return Slot(parameter).isResult() &&
         !parameter.type.partsHold([](const DataType &part) {
           return part.kind == DataType::Pointer || part.hasDefaults() ||
                  (part.isClosed() &&
                   !is_contained(make_second_range(part.enumerators()), 0));
         });
}

Error applyShape(Signature &signature, StringRef parameter, StringRef text) {
  std::optional<unsigned> index = signature.indexOf(parameter);
  if (!index)
    return failure("{} has no parameter `{}`", signature.name, parameter);
  // It and its end, if it has one, start as plain pointers again.
  for (auto [position, end] : enumerate(signature.parameters)) {
    if (!end.shape.endOf || (position != *index && end.shape.endOf != index))
      continue;
    signature.parameters[*end.shape.endOf].shape.extent = Shape::One;
    end.shape = defaultShape(end.type);
  }
  Parameter &pointer = signature.parameters[*index];
  if (pointer.type.kind != DataType::Pointer ||
      (!pointer.type.reference().empty() && text != "out" && text != "one"))
    return failure("`{}` is no pointer, so it has no shape", parameter);
  auto take = [&](StringRef word) {
    bool isThere = text.consume_front(word);
    text = text.ltrim(" \t:");
    return isThere;
  };
  text = text.trim();
  Shape shape{.isOutput = take("out")};
  if (shape.isOutput && !canBeOutput(pointer))
    return failure("`{}` cannot be an output: what it points to is const, or "
                   "cannot start as zeros",
                   parameter);
  bool isString = take("string");
  if (isString && pointer.type.element().size > 1)
    return failure("`{}` does not point to characters", parameter);
  shape.extent = isString ? Shape::Terminated : Shape::One;
  if (isString && text.empty()) {
    shape.count = Slot(pointer).isWritable() ? ampleCount(pointer.type) : 0;
  } else if (isString || (text != "one" && !(text.empty() && shape.isOutput))) {
    if (!take("[") || !text.consume_back("]"))
      return failure("a shape is one, string, string[N], [N] or [PARAMETER], "
                     "perhaps with out in front");
    COVPATH_TRY(applySize(signature, *index, text.trim(), shape));
  }
  pointer.shape = shape;
  return Error::success();
}

std::string counterText(const Signature &signature, const Shape &shape) {
  std::string text = signature.parameters[shape.counter].name;
  return shape.factor ? text + "*" + signature.parameters[*shape.factor].name
                      : text;
}

std::string shapeText(const Signature &signature, const Shape &shape) {
  std::string size = fmt::format("[{}]", shape.count);
  if (shape.extent == Shape::One)
    return shape.isOutput ? "out" : "one";
  if (shape.extent == Shape::Counted)
    size = "[" + counterText(signature, shape) + "]";
  if (shape.extent == Shape::Terminated)
    size = shape.count == 0 ? "string" : "string" + size;
  if (!shape.isOutput)
    return size;
  return (size.front() == '[' ? "out" : "out ") + size;
}

} // namespace covpath::testgen
