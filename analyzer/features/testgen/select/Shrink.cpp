// Makes an input as simple as it can be while it still does its job.

#include "testgen/select/Shrink.h"

#include "logic/Operations.h"
#include "testgen/search/Complexity.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <cmath>
#include <set>

using namespace llvm;

namespace covpath::testgen {
namespace {

std::vector<uint64_t> simplerFloats(const Slot &type, double old) {
  std::vector<double> numbers{
      0, 1, 2, -1, 0.5, std::abs(old), std::ceil(old), std::floor(old)};
  for (int digits = 1; digits <= 12; ++digits)
    for (double nudge : {0.0, 0.5, -0.5})
      numbers.push_back(std::strtod(
          fmt::format("{:.{}g}", old * (1 + nudge * std::pow(10, 1 - digits)),
                      digits)
              .c_str(),
          nullptr));
  for (double power = 10; power < std::abs(old) && power < 1e20; power *= 10)
    numbers.push_back(std::copysign(power, old));
  numbers.push_back(std::trunc(old / 2));
  std::vector<uint64_t> candidates;
  candidates.reserve(numbers.size());
  for (double number : numbers)
    candidates.push_back(logic::bitsOf(number, type.width));
  return candidates;
}

/// The simplest first.
std::vector<uint64_t> simplerScalars(const Slot &type, uint64_t old) {
  if (type.kind == DataType::Float)
    return simplerFloats(type, logic::floatOf(old, type.width));
  std::vector<uint64_t> candidates;
  if (type.kind == DataType::Char) {
    candidates = {0, 'a', 'b', '1', 'A', '0', ' '};
    for (char letter = '~'; letter > ' ' && !isPrint(static_cast<char>(old));
         --letter)
      candidates.push_back(letter);
    return candidates;
  }
  append_range(candidates, make_second_range(type->enumerators()));
  append_range(candidates, std::array<uint64_t, 5>{0, 1, 2, 3, UINT64_MAX});
  int64_t number = integerOf(type, old);
  bool isNegative = type.isSigned && number < 0;
  uint64_t size = isNegative ? 0 - static_cast<uint64_t>(number) : old;
  candidates.push_back(size);
  for (uint64_t smaller : {size >> 16, size >> 4})
    candidates.push_back(isNegative ? 0 - smaller : smaller);
  for (uint64_t cut = size / 2; cut != 0; cut /= 2)
    candidates.push_back(isNegative ? old + cut : old - cut);
  // Often only the low bits matter.
  for (unsigned bits : {4, 8, 16})
    candidates.push_back(old & logic::maskOf(bits));
  return candidates;
}

class Shrinker {
public:
  Shrinker(const Slot &arguments, DataValue input, size_t tries,
           InputTest willDo)
      : arguments(arguments), best(std::move(input)),
        cost(complexityOf(arguments, best).cost), tries(tries), willDo(willDo) {
  }

  DataValue run() {
    for (uint64_t before = cost + 1; cost < before && tries > 0;) {
      before = cost;
      for (const Part &part : partsOf(arguments, best))
        if (!part.type.isScalar())
          shorten(part);
      moveTogether();
      for (const Part &part : partsOf(arguments, best))
        while (part.type.isScalar() && simplify(part))
          ;
    }
    return std::move(best);
  }

private:
  bool attempt(function_ref<void(DataValue &)> change) {
    if (tries == 0)
      return false;
    DataValue input = best;
    change(input);
    tidyArguments(arguments, input);
    uint64_t newCost = complexityOf(arguments, input).cost;
    if (newCost >= cost || !failed.insert(hashOf(input)).second)
      return false;
    --tries;
    if (!willDo(input))
      return false;
    best = std::move(input);
    cost = newCost;
    return true;
  }

  /// Arrays that share a length lose the same elements.
  void erase(DataValue &input, const Part &part, size_t at,
             size_t count) const {
    auto eraseFrom = [&](std::vector<DataValue> &list) {
      list.erase(list.begin() + std::min(at, list.size()),
                 list.begin() + std::min(at + count, list.size()));
    };
    if (!part.type.isPointer(Shape::Counted))
      return eraseFrom(input.editAt(part.path).parts);
    for (auto [type, value] : zip(arguments.parts(), input.parts))
      if (type.isPointer(Shape::Counted) &&
          type.shape->counter == part.type.shape->counter)
        eraseFrom(value.parts);
    input.edit(part.type.shape->counter).bits =
        input.at(part.path).parts.size();
  }

  void shorten(const Part &part) {
    attempt([&](DataValue &input) { input.editAt(part.path) = {}; });
    auto size = [&] { return best.at(part.path).parts.size(); };
    if (part.type.kind == DataType::Struct || part.type.shape->factor)
      return;
    for (size_t count = size(); count != 0; count /= 2) {
      for (size_t end = size(); end >= count;
           end = std::min(end - count, size())) {
        auto zero = [&](DataValue &input) {
          std::fill_n(input.editAt(part.path).parts.begin() + (end - count),
                      count, DataValue());
        };
        if (!attempt([&](DataValue &input) {
              erase(input, part, end - count, count);
            }) &&
            !part.type.hasLength() && count > 1)
          attempt(zero);
      }
    }
  }

  /// Numbers that are compared with each other cannot shrink one at a time.
  void moveTogether() {
    std::vector<Part> numbers = partsOf(arguments, best);
    std::erase_if(numbers, [&](const Part &part) {
      return part.type.kind != DataType::Integer ||
             isCounter(arguments, part.path.front());
    });
    if (numbers.size() < 2)
      return;
    auto mapAll = [&](function_ref<int64_t(int64_t)> map) {
      return attempt([&](DataValue &input) {
        for (const Part &part : numbers)
          input.editAt(part.path).bits =
              map(integerOf(part.type, best.at(part.path).bits));
      });
    };
    std::set<int64_t> values;
    for (const Part &part : numbers)
      values.insert(integerOf(part.type, best.at(part.path).bits));
    for (int64_t first : {0, 1})
      if (mapAll([&](int64_t old) {
            return first + std::distance(values.begin(), values.find(old));
          }))
        return;
    // Each gap between two of them closes, from the top down.
    for (auto [high, low] : zip(reverse(values), drop_begin(reverse(values))))
      for (uint64_t gap : {1, 2})
        if (mapAll([&, high = high, low = low](int64_t old) {
              return old < high
                         ? old
                         : old - (static_cast<uint64_t>(high) - low) + gap;
            }))
          break;
    while (mapAll([](int64_t old) { return old / 2; }))
      ;
  }

  /// It also tries to change all that have the same value.
  bool simplify(const Part &part) {
    uint64_t old = best.at(part.path).bits;
    std::vector<Part> twins = partsOf(arguments, best);
    std::erase_if(twins, [&](const Part &other) {
      return other.type.kind != part.type.kind ||
             best.at(other.path).bits != old ||
             isCounter(arguments, other.path.front());
    });
    for (uint64_t bits : simplerScalars(part.type, old)) {
      auto setAll = [&](DataValue &input) {
        for (const Part &twin : twins)
          input.editAt(twin.path).bits = bits;
      };
      if (isCounter(arguments, part.path.front()) &&
          bits > mostCounted(arguments, part.path.front()))
        continue;
      if ((twins.size() > 1 && attempt(setAll)) ||
          attempt(
              [&](DataValue &input) { input.editAt(part.path).bits = bits; }))
        return true;
    }
    return false;
  }

  const Slot arguments;
  DataValue best;
  uint64_t cost;
  size_t tries;
  InputTest willDo;
  std::set<uint64_t> failed;
};

} // namespace

DataValue shrink(const Slot &arguments, DataValue input, size_t tries,
                 InputTest willDo) {
  return Shrinker(arguments, std::move(input), tries, willDo).run();
}

} // namespace covpath::testgen
