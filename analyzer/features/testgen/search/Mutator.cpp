// Makes random changes to inputs.

#include "testgen/search/Mutator.h"

#include "logic/Operations.h"

#include <cmath>

using namespace llvm;

namespace covpath::testgen {
namespace {

constexpr size_t maxCompared = 256;

/// The scalars that can take any value.
std::vector<Part> leavesOf(const Slot &arguments, const DataValue &input) {
  std::vector<Part> leaves = partsOf(arguments, input);
  std::erase_if(leaves, [&](const Part &part) {
    return !part.type.isScalar() || part.type.kind == DataType::Enum ||
           isCounter(arguments, part.path.front());
  });
  return leaves;
}

} // namespace

DataValue Mutator::plain(const Slot &type, size_t length) {
  switch (type.kind) {
  case DataType::Char:
    return {'a' + below(3)};
  case DataType::Enum:
    return {oneOf(type->enumerators()).second};
  case DataType::Float:
    return {logic::bitsOf(static_cast<double>(below(length + 1)), type.width)};
  default:
    if (type.isScalar())
      return {below(length + 1)};
  }
  DataValue value;
  size_t count = type.kind == DataType::Struct || type.isPointer(Shape::One)
                     ? type.partCount()
                     : length;
  for (size_t index = 0; index < count; ++index)
    value.parts.push_back(plain(type.part(index), length));
  return value;
}

DataValue Mutator::plainInput(size_t length) {
  DataValue input = plain(arguments, length);
  for (auto [index, value] : enumerate(input.parts))
    if (isCounter(arguments, index))
      value.bits = length;
  tidyArguments(arguments, input);
  return input;
}

uint64_t Mutator::integer(const Slot &type, uint64_t old) {
  uint64_t step = 1 + below(chance(2) ? 2 : 16);
  switch (below(isTame ? 6 : 9)) {
  case 0:
    return old + step;
  case 1:
    return type.isSigned || old >= step ? old - step : 0;
  case 2:
    return below(10);
  case 3:
    return type.isSigned && chance(2) ? 0 - step : below(128);
  case 4:
  case 5:
    return dictionary.integers.empty()
               ? below(4)
               : oneOf(dictionary.integers) + below(3) - 1;
  case 6:
    return old ^ uint64_t { 1 } << below(type.width);
  case 7:
    return (uint64_t{1} << below(type.width)) - below(2);
  default:
    return random() >> below(64);
  }
}

uint64_t Mutator::character(uint64_t old) {
  switch (below(isTame ? 4 : 5)) {
  case 0:
    return old + below(3) - 1;
  case 1:
    return chance(2) ? 'a' + below(26) : '0' + below(10);
  case 2:
    if (!dictionary.integers.empty())
      return oneOf(dictionary.integers);
    [[fallthrough]];
  case 3:
    return ' ' + below(95);
  default:
    return below(256);
  }
}

double Mutator::floating(double old) {
  double small = static_cast<double>(below(41)) - 10;
  switch (below(isTame ? 5 : 7)) {
  case 0:
    return small;
  case 1:
    return old + small / (chance(2) ? 2 : 8);
  case 2:
    return chance(2) ? old * 2 : old / 2;
  case 3:
  case 4:
    return dictionary.floats.empty()
               ? -old
               : oneOf(dictionary.floats) + (chance(2) ? 0 : small / 2);
  case 5:
    return small *
           std::pow(10,
                    static_cast<double>(below(chance(4) ? 600 : 24)) / 2 - 4);
  default:
    return small /
           std::pow(10, static_cast<double>(below(chance(4) ? 300 : 12)));
  }
}

/// A string of the code's, or a number as `atoi` or `strtod` would read it.
std::string Mutator::word() {
  if (!dictionary.words.empty() && !chance(3))
    return oneOf(dictionary.words);
  if (chance(4))
    return fmt::format("{}", floating(0));
  return std::to_string(static_cast<int64_t>(integer(*builtinType("long"), 0)));
}

uint64_t Mutator::scalar(const Slot &type, uint64_t old) {
  if (type.kind == DataType::Bool)
    return old ^ 1;
  if (type.kind == DataType::Enum)
    return oneOf(type->enumerators()).second;
  if (type.kind == DataType::Char || (type.size == 1 && chance(4)))
    return character(old);
  if (type.kind != DataType::Float)
    return integer(type, old);
  uint64_t bits =
      logic::bitsOf(floating(logic::floatOf(old, type.width)), type.width);
  if (!isTame && chance(64))
    return logic::bitsOf(
        std::array<double, 3>{NAN, INFINITY, -INFINITY}[below(3)], type.width);
  return std::isfinite(logic::floatOf(bits, type.width)) ? bits : old;
}

void Mutator::changeList(const Slot &type, DataValue &list,
                         const DataValue &other) {
  std::vector<DataValue> &parts = list.parts;
  const Slot &element = type.element();
  size_t at = below(parts.size() + 1), rest = parts.size() - at;
  auto insert = [&](ArrayRef<DataValue> more) {
    parts.insert(parts.begin() + at, more.begin(), more.end());
  };
  auto fresh = [&] {
    DataValue value = plain(element, 3);
    change(element, value, value);
    return value;
  };
  switch (below(element.size == 1 ? 10 : 8)) {
  case 0:
    parts.erase(parts.begin() + at, parts.begin() + at + below(rest + 1));
    break;
  case 1:
    insert(
        std::vector(parts.begin() + at, parts.begin() + at + below(rest + 1)));
    break;
  case 2:
    insert(std::vector(1 + below(chance(4) && !isTame ? 130 : 10),
                       rest != 0 && chance(2) ? parts[at] : fresh()));
    break;
  case 3:
    parts.resize(at);
    insert(ArrayRef(other.parts).drop_front(below(other.parts.size() + 1)));
    break;
  case 4:
    std::ranges::stable_sort(parts, {}, [&](const DataValue &part) {
      return element.isScalar() ? integerOf(element, part.bits) : 0;
    });
    break;
  case 5:
    parts.push_back(fresh());
    break;
  case 8:
    parts = textValue(word()).parts;
    break;
  case 9:
    insert(textValue(word()).parts);
    break;
  default:
    insert(fresh());
  }
  if (type.hasLength())
    parts.resize(std::min(parts.size(), maxLength));
}

void Mutator::change(const Slot &type, DataValue &value,
                     const DataValue &other) {
  if (type.isScalar()) {
    value.bits = scalar(type, value.bits);
    return;
  }
  value.isNull = false;
  size_t listed = value.parts.size();
  if (type.kind != DataType::Struct && !type.isPointer(Shape::One) &&
      (chance(type.hasLength() ? 2 : 4) || (type.hasLength() && listed == 0)))
    return changeList(type, value, other);
  // A large array is used mostly from its start, or by a character.
  size_t count = type.hasLength() ? listed : type.partCount();
  size_t index = below(chance(4) ? count : std::min(count, listed + 4));
  if (count > 'c' && chance(8))
    index = 'a' + below(3);
  change(type.part(index), value.edit(index), other[index]);
}

void Mutator::copyScalar(DataValue &input) {
  std::vector<Part> leaves = leavesOf(arguments, input);
  if (leaves.empty())
    return;
  const Part &from = oneOf(leaves), &to = oneOf(leaves);
  if (from.type.kind == to.type.kind && from.type.width == to.type.width)
    input.editAt(to.path).bits =
        input.at(from.path).bits +
        (to.type.kind == DataType::Float || chance(2) ? 0 : below(3) - 1);
}

/// Where a part of the input was compared, gives it the other operand's value.
void Mutator::replaceCompared(DataValue &input) {
  if (compared.empty())
    return;
  auto [from, to] = oneOf(compared);
  if (chance(2))
    std::swap(from, to);
  for (const Part &leaf : leavesOf(arguments, input))
    if (DataValue &value = input.editAt(leaf.path);
        leaf.type.kind != DataType::Float &&
        value.bits == (from & logic::maskOf(leaf.type.width)) && !chance(3))
      value.bits = to;
}

DataValue Mutator::mutate(DataValue input, const DataValue &other) {
  for (size_t changes = size_t{1} << below(chance(2) ? 1 : 4);
       changes > 0 && arguments.partCount() != 0; --changes) {
    size_t index = below(arguments.partCount());
    const Slot &type = arguments.part(index);
    if (chance(8)) {
      chance(2) ? copyScalar(input) : replaceCompared(input);
    } else if (isCounter(arguments, index)) {
      input.edit(index).bits =
          below(chance(16) && !isTame ? mostCounted(arguments, index) : 6);
    } else {
      change(type, input.edit(index), other[index]);
      if (type.isPointer(Shape::Counted) && !type.shape->factor)
        input.edit(type.shape->counter).bits =
            std::min(input[index].parts.size(),
                     mostCounted(arguments, type.shape->counter));
    }
    tidyArguments(arguments, input);
  }
  return input;
}

void Mutator::remember(ArrayRef<std::pair<uint64_t, uint64_t>> operands) {
  for (auto pair : operands) {
    if (compared.size() < maxCompared)
      compared.push_back(pair);
    else
      compared[below(maxCompared)] = pair;
  }
}

} // namespace covpath::testgen
