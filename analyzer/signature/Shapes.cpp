// The shape of a pointer parameter.

#include "signature/Shapes.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace covpath::signature {
namespace {

constexpr uint64_t maxArrayBytes = 1 << 20;

/// Its value becomes the number of elements before it.
void makeEnd(DataType &end, const DataType &start, unsigned startIndex) {
  if (end.kind != DataType::Pointer || !end.reference.empty() ||
      &end == &start || start.element().size == 0 ||
      end.element().name != start.element().name ||
      end.element().size != start.element().size)
    return;
  DataType count = *builtinType("unsigned long");
  count.name = "size_t";
  count.member = end.member;
  count.bitOffset = end.bitOffset;
  count.isEnd = true;
  count.counter = startIndex;
  count.parts = {end};
  end = count;
}

Error applySize(Signature &signature, DataType &pointer, StringRef size,
                bool isString) {
  uint64_t count = 0;
  if (!size.getAsInteger(10, count)) {
    uint64_t most =
        std::min(maxElements,
                 maxArrayBytes / std::max<uint64_t>(pointer.element().size, 1));
    if (count == 0 || count > most)
      return failure("its size must be from 1 to {}", most);
    setExtent(pointer, isString ? DataType::Terminated : DataType::Fixed,
              count);
    return Error::success();
  }
  if (isString)
    return failure("`{}` is no number", size);
  auto [first, second] = size.split('*');
  std::optional<unsigned> counter = signature.indexOf(first.trim()),
                          factor = signature.indexOf(second.trim());
  if (counter && first == size)
    makeEnd(signature.arguments.parts[*counter], pointer,
            *signature.indexOf(pointer.member));
  auto isInteger = [&](std::optional<unsigned> index) {
    const DataType *type = index ? &signature.parameters()[*index] : nullptr;
    return type && type->kind == DataType::Integer &&
           (!type->isEnd ||
            (!factor && &signature.parameters()[type->counter] == &pointer));
  };
  if (!isInteger(counter) || (first != size && !isInteger(factor)))
    return failure(
        "`{}` is no number, nor a parameter that is an integer or a like "
        "pointer, nor a product of two integer parameters",
        size);
  setExtent(pointer, DataType::Counted);
  pointer.counter = *counter;
  pointer.factor = factor;
  return Error::success();
}

} // namespace

uint64_t ampleCount(const DataType &pointer) {
  return std::clamp<uint64_t>(
      8192 / std::max<uint64_t>(pointer.element().size, 1), 8, 1024);
}

bool canBeOutput(const DataType &parameter) {
  return parameter.isWritable() && parameter.reference != "&&" &&
         !parameter.element().holds([](const DataType &part) {
           return part.kind == DataType::Pointer || part.hasDefaults ||
                  (part.isClosed &&
                   !is_contained(make_second_range(part.enumerators), 0));
         });
}

void setExtent(DataType &pointer, DataType::Extent extent, uint64_t count) {
  pointer.extent = extent;
  pointer.factor.reset();
  pointer.count = count;
  DataType &element = pointer.parts.front();
  if (element.kind == DataType::Void) {
    element.kind = DataType::Char;
    element.size = 1;
    element.width = 8;
  }
}

Error applyShape(Signature &signature, StringRef parameter, StringRef text) {
  std::optional<unsigned> index = signature.indexOf(parameter);
  if (!index)
    return failure("{} has no parameter `{}`", signature.name, parameter);
  // It and its end, if it has one, start as plain pointers again.
  for (auto [position, type] : enumerate(signature.arguments.parts)) {
    if (!type.isEnd || (position != *index && type.counter != *index))
      continue;
    DataType &start = signature.arguments.parts[type.counter];
    type = DataType(type.element());
    setExtent(start, DataType::One);
  }
  DataType &pointer = signature.arguments.parts[*index];
  if (pointer.kind != DataType::Pointer ||
      (!pointer.reference.empty() && text != "out" && text != "one"))
    return failure("`{}` is no pointer, so it has no shape", parameter);
  auto take = [&](StringRef word) {
    bool isThere = text.consume_front(word);
    text = text.ltrim(" \t:");
    return isThere;
  };
  text = text.trim();
  pointer.isOutput = take("out");
  if (pointer.isOutput && !canBeOutput(pointer))
    return failure("`{}` cannot be an output: what it points to is const, or "
                   "cannot start as zeros",
                   parameter);
  bool isString = take("string");
  if (isString && pointer.element().size > 1)
    return failure("`{}` does not point to characters", parameter);
  if (isString && text.empty())
    setExtent(pointer, DataType::Terminated,
              pointer.isWritable() ? ampleCount(pointer) : 0);
  else if (!isString && (text == "one" || (text.empty() && pointer.isOutput)))
    setExtent(pointer, DataType::One);
  else if (take("[") && text.consume_back("]"))
    return applySize(signature, pointer, text.trim(), isString);
  else
    return failure("a shape is one, string, string[N], [N] or [PARAMETER], "
                   "perhaps with out in front");
  return Error::success();
}

std::string counterText(const Signature &signature, const DataType &parameter) {
  std::string text = signature.parameters()[parameter.counter].member;
  return parameter.factor
             ? text + "*" + signature.parameters()[*parameter.factor].member
             : text;
}

std::string shapeText(const Signature &signature, const DataType &parameter) {
  std::string size = fmt::format("[{}]", parameter.count);
  if (parameter.extent == DataType::One)
    return parameter.isOutput ? "out" : "one";
  if (parameter.extent == DataType::Counted)
    size = "[" + counterText(signature, parameter) + "]";
  if (parameter.extent == DataType::Terminated)
    size = parameter.count == 0 ? "string" : "string" + size;
  if (!parameter.isOutput)
    return size;
  return (size.front() == '[' ? "out" : "out ") + size;
}

} // namespace covpath::signature
