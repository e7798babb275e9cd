// Makes random changes to inputs, for what the solver cannot see.

#ifndef COVPATH_GENERATE_MUTATOR_H
#define COVPATH_GENERATE_MUTATOR_H

#include "generate/Dictionary.h"
#include "harness/Runner.h"

#include <random>

namespace covpath::generate {

/// It makes no pointer null and no length negative, for which most functions
/// are not meant. The solver does, where the code tests for them.
class Mutator {
public:
  Mutator(const signature::DataType &arguments, Dictionary dictionary,
          uint64_t seed)
      : arguments(arguments), dictionary(std::move(dictionary)), random(seed) {}

  /// Small values, with lists of this length.
  signature::DataValue plainInput(size_t length);
  /// `other` may lend a part.
  signature::DataValue mutate(signature::DataValue input,
                              const signature::DataValue &other);
  /// Remembers what the runner's latest call compared.
  void learn(const harness::Runner &runner);

  /// The standard's distributions differ between libraries.
  size_t below(size_t count) { return random() % count; }
  bool chance(size_t outOf) { return below(outOf) == 0; }

  bool isTame =
      false; ///< It makes no huge number, no NaN and no odd character.

private:
  template <typename T> const T &oneOf(const std::vector<T> &list) {
    return list[below(list.size())];
  }

  signature::DataValue plain(const signature::DataType &type, size_t length);
  uint64_t integer(const signature::DataType &type, uint64_t old);
  uint64_t character(uint64_t old);
  double floating(double old);
  std::string word();
  uint64_t scalar(const signature::DataType &type, uint64_t old);
  void changeList(const signature::DataType &type, signature::DataValue &list,
                  const signature::DataValue &other);
  void change(const signature::DataType &type, signature::DataValue &value,
              const signature::DataValue &other);
  void copyScalar(signature::DataValue &input);
  void replaceCompared(signature::DataValue &input);

  const signature::DataType &arguments;
  Dictionary dictionary;
  std::vector<std::pair<uint64_t, uint64_t>> compared;
  std::mt19937_64 random;
};

} // namespace covpath::generate

#endif
