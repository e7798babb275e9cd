// What a value can ever be.

#include "prove/summaries/ValueSet.h"

#include "support/Text.h"

#include "llvm/Support/MathExtras.h"

using namespace llvm;
using covpath::format::outline::Conversion;

namespace covpath::prove {
namespace {

template <typename List, typename T> bool insertSorted(List &list, T element) {
  auto *at = lower_bound(list, element);
  if (at != list.end() && *at == element)
    return false;
  list.insert(at, element);
  return true;
}

ValueSet converted(ValueSet set, Conversion conversion) {
  if (conversion.kind == Conversion::DropZero) {
    llvm::erase(set.numbers, 0);
    return set;
  }
  if (!std::exchange(set.functions, {}).empty())
    set.rest = ValueSet::NonZero;
  if (set.rest == ValueSet::NonZero && conversion.fromWidth == 1) {
    set.rest = ValueSet::Nothing;
    set.numbers.push_back(1);
  }
  if (set.rest == ValueSet::NonZero &&
      conversion.toWidth < conversion.fromWidth)
    set.numbers.push_back(0);
  for (uint64_t &number : set.numbers) {
    if (conversion.kind == Conversion::SignExtend)
      number = SignExtend64(number, conversion.fromWidth);
    number &= maxUIntN(conversion.toWidth);
  }
  return set;
}

} // namespace

bool ValueSet::add(const ValueSet &other, Conversion conversion) {
  if (conversion.kind != Conversion::None)
    return add(converted(other, conversion));
  if (&other == this)
    return false;
  bool hasGrown = other.rest > rest;
  rest = std::max(rest, other.rest);
  for (SymbolId function : other.functions)
    hasGrown |= insertSorted(functions, function);
  for (uint64_t number : other.numbers)
    if (number == 0 || rest == Nothing)
      hasGrown |= insertSorted(numbers, number);
  if (numbers.size() > maxNumbers)
    rest = NonZero;
  if (rest == NonZero)
    numbers.truncate(hasZero() ? 1 : 0);
  return hasGrown;
}

std::string ValueSet::text(StringRef verb, unsigned width) const {
  if (!isOfNumbers())
    return fmt::format("never {} 0", verb);
  std::vector<int64_t> values;
  for (uint64_t number : numbers)
    values.push_back(width == 1 ? static_cast<int64_t>(number)
                                : SignExtend64(number, width));
  llvm::sort(values);
  std::vector<std::string> texts;
  texts.reserve(values.size());
  for (int64_t value : values)
    texts.push_back(std::to_string(value));
  return fmt::format("always {} {}", verb, listText(texts, "or"));
}

} // namespace covpath::prove
