// Works on 64 things at once, with a bit of a word for each.

#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace covpath {

inline constexpr unsigned wordBits = 64;

void forEachBit(uint64_t bits, const auto &visit) {
  for (; bits != 0; bits &= bits - 1)
    visit(std::countr_zero(bits));
}

using BitMatrix = std::array<uint64_t, wordBits>;

/// Bit C of word R becomes bit R of word C. It swaps the two other quarters of
/// each square, from the whole matrix down to squares of two bits.
inline void transpose(BitMatrix &matrix) {
  uint64_t mask = UINT32_MAX;
  for (unsigned half = wordBits / 2; half != 0; half /= 2, mask ^= mask << half)
    for (unsigned square = 0; square < wordBits; square += 2 * half)
      for (unsigned row = square; row < square + half; ++row) {
        uint64_t differing = (matrix[row] >> half ^ matrix[row + half]) & mask;
        matrix[row] ^= differing << half;
        matrix[row + half] ^= differing;
      }
}

/// Counts, for each bit, the words that have it.
class BitCounter {
public:
  void add(uint64_t bits) {
    for (uint64_t *digit = digits.data(); bits != 0; ++digit)
      bits &= std::exchange(*digit, *digit ^ bits);
  }
  std::array<uint64_t, wordBits> counts() const {
    BitMatrix counts = digits;
    transpose(counts);
    return counts;
  }

private:
  BitMatrix digits{}; ///< Word N has the Nth binary digit of each count.
};

} // namespace covpath
