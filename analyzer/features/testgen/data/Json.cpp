// A function's inputs as JSON.

#include "testgen/data/Json.h"

#include "chat/Client.h"
#include "support/Text.h"

#include <bit>

using namespace llvm;

namespace covpath::testgen {
namespace {

bool isSpelled(const Slot &type) {
  return type.isText() || (type->hasElement() && !type.isPointer(Shape::One) &&
                           type.element().kind == DataType::Char);
}

bool isAskedFor(const Slot &type) {
  return !type.shape->isOutput && !type.isEnd();
}

std::optional<uint64_t> scalarFrom(const Slot &type, const json::Value &json) {
  StringRef text = json.getAsString().value_or("");
  for (const auto &[name, bits] : type->enumerators())
    if (StringRef(name) == text ||
        StringRef(name).ends_with(("::" + text).str()))
      return bits;
  if (type.kind == DataType::Char && text.size() == 1)
    return text.front();
  if (std::optional<double> number = json.getAsNumber();
      number && type.kind == DataType::Float)
    return type.width == 32
               ? std::bit_cast<uint32_t>(static_cast<float>(*number))
               : std::bit_cast<uint64_t>(*number);
  if (type.kind == DataType::Bool && json.getAsBoolean())
    return json == true;
  std::optional<int64_t> value = json.getAsInteger();
  if (!value)
    return type.width == 64 && !type.isSigned ? json.getAsUINT64()
                                              : std::nullopt;
  bool fits = type.kind == DataType::Bool ? *value == 0 || *value == 1
              : type.isSigned             ? isIntN(type.width, *value)
                              : *value >= 0 && isUIntN(type.width, *value);
  return fits ? std::optional<uint64_t>(*value) : std::nullopt;
}

std::optional<DataValue> valueFrom(const Slot &type, const json::Value &json) {
  if (type.isScalar()) {
    std::optional<uint64_t> bits = scalarFrom(type, json);
    return bits ? std::optional(DataValue{*bits}) : std::nullopt;
  }
  DataValue value;
  auto add = [&](const Slot &part, const json::Value *given) {
    std::optional<DataValue> one = !isAskedFor(part) ? DataValue()
                                   : given           ? valueFrom(part, *given)
                                                     : std::nullopt;
    value.parts.push_back(one.value_or(DataValue()));
    return one.has_value();
  };
  bool fits = true;
  if (type.kind == DataType::Pointer && type->reference().empty() &&
      json.getAsNull()) {
    value.isNull = true;
  } else if (type.kind == DataType::Struct) {
    const json::Object *object = json.getAsObject();
    for (auto [index, part] : enumerate(type.parts()))
      fits &= add(part, object ? object->get(type.field(index).name) : nullptr);
  } else if (type.isPointer(Shape::One)) {
    fits = add(type.element(), &json);
  } else if (isSpelled(type) && json.getAsString()) {
    value = textValue(json.getAsString().value_or(""));
  } else if (const json::Array *list = json.getAsArray()) {
    for (const json::Value &element : *list)
      fits &= add(type.element(), &element);
  } else {
    fits = false;
  }
  fits &=
      value.parts.size() <= (type.hasLength() ? maxLength : type.partCount());
  return fits ? std::optional(value) : std::nullopt;
}

} // namespace

json::Value schemaOf(const Slot &type) {
  if (type.isPointer(Shape::One))
    return schemaOf(type.element());
  if (type.kind == DataType::Struct) {
    json::Object fields;
    for (auto [index, part] : enumerate(type.parts()))
      if (isAskedFor(part))
        fields[validUtf8(type.field(index).name)] = schemaOf(part);
    return chat::objectSchema(std::move(fields));
  }
  if (!type->enumerators().empty())
    return json::Object{
        {"enum", json::Array(make_first_range(type->enumerators()))}};
  if (isSpelled(type) || type.kind == DataType::Char)
    return json::Object{{"type", "string"}};
  if (!type.isScalar())
    return json::Object{{"type", "array"}, {"items", schemaOf(type.element())}};
  return json::Object{{"type", type.kind == DataType::Bool    ? "boolean"
                               : type.kind == DataType::Float ? "number"
                                                              : "integer"}};
}

json::Value jsonOf(const Slot &type, const DataValue &value, bool isExact) {
  for (const auto &[name, bits] : type->enumerators())
    if (bits == value.bits)
      return name;
  if (type.kind == DataType::Float) {
    double number =
        type.width == 32
            ? std::bit_cast<float>(static_cast<uint32_t>(value.bits))
            : std::bit_cast<double>(value.bits);
    return std::isfinite(number) ? json::Value(number) : nullptr;
  }
  if (type.isScalar())
    return type.kind == DataType::Bool ? json::Value(value.bits != 0)
           : type.kind == DataType::Char && !isExact
               ? json::Value(
                     validUtf8(std::string(1, static_cast<char>(value.bits))))
               : json::Value(integerOf(type, value.bits));
  if (value.isNull)
    return nullptr;
  if (type.isPointer(Shape::One))
    return jsonOf(type.element(), value[0], isExact);
  if (isSpelled(type))
    return validUtf8(textOf(value));
  if (type.kind != DataType::Struct)
    return json::Array(map_range(value.parts, [&](const DataValue &part) {
      return jsonOf(type.element(), part, isExact);
    }));
  json::Object fields;
  for (auto [index, part] : enumerate(type.parts()))
    if (isAskedFor(part) || (isExact && value[index].isNull))
      fields[validUtf8(type.field(index).name)] =
          jsonOf(part, value[index], isExact);
  return fields;
}

std::optional<DataValue> argumentsFrom(const Signature &signature,
                                       const json::Value &json) {
  std::optional<DataValue> input = valueFrom(signature, json);
  if (!input)
    return std::nullopt;
  for (auto [index, parameter] : enumerate(signature.parameters)) {
    const Shape &shape = parameter.shape;
    if (!Slot(parameter).isPointer(Shape::Counted))
      continue;
    if (!shape.factor && !shape.isOutput)
      input->edit(shape.counter).bits = (*input)[index].parts.size();
    if (countedLength(signature, *input, parameter) > maxLength)
      return std::nullopt;
  }
  tidyArguments(signature, *input);
  return input;
}

} // namespace covpath::testgen
