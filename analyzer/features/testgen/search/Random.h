// Random choices that are the same on every machine.

#pragma once

#include <random>

namespace covpath::testgen {

class Random {
public:
  explicit Random(uint64_t seed) : engine(seed) {}

  /// The standard's distributions differ between libraries.
  size_t below(size_t count) { return engine() % count; }
  bool chance(size_t outOf) { return below(outOf) == 0; }
  template <typename List> const auto &oneOf(const List &list) {
    return std::data(list)[below(std::size(list))];
  }

private:
  std::mt19937_64 engine;
};

} // namespace covpath::testgen
