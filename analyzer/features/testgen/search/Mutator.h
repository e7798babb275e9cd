// Makes random changes to inputs, for what the solver cannot see.

#pragma once

#include "testgen/data/DataValue.h"
#include "testgen/execute/Dictionary.h"

#include <random>

namespace covpath::testgen {

/// It makes no pointer null and no length negative, for which most functions
/// are not meant. The solver does, where the code tests for them.
class Mutator {
public:
  Mutator(const Slot &arguments, Dictionary dictionary, uint64_t seed)
      : arguments(arguments), dictionary(std::move(dictionary)), random(seed) {}

  /// Small values, with lists of this length.
  DataValue plainInput(size_t length);
  /// `other` may lend a part.
  DataValue mutate(DataValue input, const DataValue &other);
  /// Takes numbers that the code compared. It may put one in the other's place.
  void remember(ArrayRef<std::pair<uint64_t, uint64_t>> operands);

  /// The standard's distributions differ between libraries.
  size_t below(size_t count) { return random() % count; }
  bool chance(size_t outOf) { return below(outOf) == 0; }

  /// It makes no huge number, no NaN and no odd character.
  bool isTame = false;

private:
  template <typename List>
  const typename List::value_type &oneOf(const List &list) {
    return list[below(list.size())];
  }

  DataValue plain(const Slot &type, size_t length);
  uint64_t integer(const Slot &type, uint64_t old);
  uint64_t character(uint64_t old);
  double floating(double old);
  std::string word();
  uint64_t scalar(const Slot &type, uint64_t old);
  void changeList(const Slot &type, DataValue &list, const DataValue &other);
  void change(const Slot &type, DataValue &value, const DataValue &other);
  void copyScalar(DataValue &input);
  void replaceCompared(DataValue &input);

  const Slot arguments;
  Dictionary dictionary;
  std::vector<std::pair<uint64_t, uint64_t>> compared;
  std::mt19937_64 random;
};

} // namespace covpath::testgen
