// Makes an input's values small and distinct, where it can.

#include "testgen/select/Diversify.h"

#include "logic/Operations.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

using namespace llvm;

namespace covpath::testgen {
namespace {

constexpr unsigned distinctValues = 8, triesPerPart = 2;
constexpr size_t maxParts = 24;

uint64_t distinctValue(const Slot &type, unsigned rank) {
  if (type.kind == DataType::Float)
    return logic::bitsOf(rank + 1.5, type.width);
  return type.kind == DataType::Char ? 'b' + rank : 2 + rank;
}

/// With the members of structs that are zero, but not a large array's elements.
std::vector<Part> freeParts(const Slot &arguments, DataValue input) {
  for (auto [type, argument] : zip(arguments.parts(), input.parts)) {
    bool isOne = type.isPointer(Shape::One) && !argument.isNull;
    const Slot &whole = isOne ? type.element() : type;
    DataValue &value = isOne ? argument.edit(0) : argument;
    if (whole.kind == DataType::Struct)
      value.edit(whole.partCount() - 1);
  }
  std::vector<Part> parts = partsOf(arguments, input);
  std::erase_if(parts, [&](const Part &part) {
    return !is_contained({DataType::Char, DataType::Integer, DataType::Float},
                         part.type.kind) ||
           isCounter(arguments, part.path.front()) ||
           arguments.part(part.path.front()).isPointer(Shape::Fixed);
  });
  parts.erase(parts.begin() + std::min(parts.size(), maxParts), parts.end());
  return parts;
}

/// Whether the changed parts were only overwritten, or came back as they went
/// in.
bool wereNotRead(const Slot &arguments, ArrayRef<Part> parts,
                 const DataValue &oldInput, const Answer &oldAnswer,
                 const DataValue &input, Answer answer) {
  for (const Part &part : parts) {
    if (answer.after.at(part.path) == input.at(part.path))
      answer.after.editAt(part.path) = oldInput.at(part.path);
    tidy(arguments.part(part.path.front()),
         answer.after.edit(part.path.front()));
  }
  return answer == oldAnswer;
}

} // namespace

DataValue
diversify(const Slot &arguments, DataValue input, Answer answer,
          function_ref<std::optional<Answer>(const DataValue &)> answerTo) {
  std::vector<Part> parts = freeParts(arguments, input);
  auto isWritable = [&](const Part &part) {
    return arguments.part(part.path.front()).isWritable();
  };
  auto change = [&](ArrayRef<Part> some, function_ref<uint64_t(uint64_t)> map) {
    DataValue changed = input;
    for (const Part &part : some)
      changed.editAt(part.path).bits = map(input.at(part.path).bits);
    tidyArguments(arguments, changed);
    std::optional<Answer> next = answerTo(changed);
    // An output needs no value.
    if (!next || (all_of(some, isWritable) &&
                  wereNotRead(arguments, some, input, answer, changed, *next)))
      return false;
    answer = std::move(*next);
    input = std::move(changed);
    return true;
  };
  // Numbers that are compared with each other can only move together.
  std::vector<Part> numbers = parts;
  std::erase_if(numbers, [&](const Part &part) {
    return part.type.kind != DataType::Integer ||
           (isWritable(part) && !all_of(parts, isWritable));
  });
  if (numbers.size() > 1 && any_of(numbers, [&](const Part &part) {
        return input.at(part.path).bits == 0;
      }))
    change(numbers, [](uint64_t old) { return old + 2; });

  std::set<std::pair<DataType::Kind, uint64_t>> used;
  for (const Part &part : parts) {
    DataType::Kind kind = part.type.kind;
    uint64_t old = input.at(part.path).bits;
    if (used.emplace(kind, old).second && old != 0)
      continue;
    for (unsigned rank = 0, tries = 0;
         rank < distinctValues && tries < triesPerPart; ++rank) {
      uint64_t bits = distinctValue(part.type, rank);
      if (used.contains({kind, bits}))
        continue;
      ++tries;
      if (change(part, [&](uint64_t) { return bits; })) {
        used.emplace(kind, bits);
        break;
      }
    }
  }
  // An output may have had a value only so that it was seen to change.
  for (auto [index, type] : enumerate(arguments.parts())) {
    DataValue cleared = input;
    cleared.edit(index).parts.clear();
    tidyArguments(arguments, cleared);
    if (type.isWritable() && cleared != input && answerTo(cleared) == answer)
      input = std::move(cleared);
  }
  return input;
}

} // namespace covpath::testgen
