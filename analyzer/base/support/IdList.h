// A rising list of ids that takes two bytes or less for most, and little more
// than a bit for each where they are dense.

#pragma once

#include "support/Bits.h"
#include "support/Support.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/iterator.h"
#include "llvm/Support/LEB128.h"

#include <cstring>

namespace covpath {

/// It holds a word of bits for each 64 ids among which it has any. All words
/// but the last are coded. A number in LEB128 has the distance from the word
/// before, and in three bits how many bytes follow with a bit's position each.
/// If that is 0, the word itself follows.
template <typename Id> class IdList {
  static constexpr unsigned countBits = 3, countMask = (1 << countBits) - 1;

  struct Word {
    uint32_t index = 0;
    uint64_t bits = 0;

    auto operator<=>(const Word &) const = default;
    /// Moves on to the word that is coded at `next`.
    void read(const uint8_t *&next) {
      unsigned size = 1;
      uint64_t head = *next < 0x80 ? *next : llvm::decodeULEB128(next, &size);
      next += size;
      index += head >> countBits;
      bits = 0;
      if ((head & countMask) == 0)
        std::memcpy(&bits, std::exchange(next, next + sizeof(bits)),
                    sizeof(bits));
      for (unsigned left = head & countMask; left != 0; --left)
        bits |= uint64_t{1} << *next++;
    }
  };

public:
  class Iterator
      : public llvm::iterator_facade_base<Iterator, std::forward_iterator_tag,
                                          Id, std::ptrdiff_t, const Id *, Id> {
  public:
    Iterator() = default;
    explicit Iterator(const IdList &list)
        : next(list.bytes.data()), end(next + list.bytes.size()),
          last(list.last), left(list.count) {
      refill();
    }

    bool operator==(const Iterator &other) const { return left == other.left; }
    Id operator*() const {
      return static_cast<Id>(word.index * wordBits +
                             std::countr_zero(word.bits));
    }
    Iterator &operator++() {
      --left;
      word.bits &= word.bits - 1;
      if (word.bits == 0)
        refill();
      return *this;
    }

    /// Moves past the 64 ids from `first` on, and gives what `addBits` takes.
    /// It must be past all lower ones.
    uint64_t takeBits(Id first) {
      if (left == 0 || word.index != static_cast<uint32_t>(first) / wordBits)
        return 0;
      uint64_t bits = word.bits;
      left -= std::popcount(bits);
      refill();
      return bits;
    }

  private:
    void refill() {
      if (next == end)
        word = last;
      else
        word.read(next);
    }

    const uint8_t *next = nullptr, *end = nullptr;
    Word word, last;
    uint32_t left = 0;
  };

  /// It must not be less than the last. If it is the last, nothing changes.
  void add(Id id) {
    auto number = static_cast<uint32_t>(id);
    addBits(static_cast<Id>(number / wordBits * wordBits),
            uint64_t{1} << number % wordBits);
  }

  /// Adds `first`, a multiple of 64, plus the position of each set bit.
  void addBits(Id first, uint64_t bits) {
    uint32_t index = static_cast<uint32_t>(first) / wordBits;
    if (bits == 0)
      return;
    COVPATH_ASSERT(
        index > last.index ||
            (index == last.index && last.bits >> std::countr_zero(bits) <= 1),
        "ids must rise");
    if (index != last.index)
      codeLastWord();
    count += std::popcount(bits & ~last.bits);
    last = {index, last.bits | bits};
  }

  /// Gives what `addBits` takes.
  void forEachWord(const auto &visit) const {
    Word word;
    for (const uint8_t *next = bytes.data(), *end = next + bytes.size();
         next != end;) {
      word.read(next);
      visit(static_cast<Id>(word.index * wordBits), word.bits);
    }
    if (!empty())
      visit(static_cast<Id>(last.index * wordBits), last.bits);
  }

  Iterator begin() const { return Iterator(*this); }
  Iterator end() const { return {}; }
  size_t size() const { return count; }
  bool empty() const { return count == 0; }
  /// Shorter lists come first.
  std::strong_ordering operator<=>(const IdList &) const = default;

private:
  void codeLastWord() {
    uint64_t bits = std::exchange(last.bits, 0);
    if (bits == 0)
      return;
    unsigned listed = std::popcount(bits);
    if (listed > countMask)
      listed = 0;
    // It writes in place, since to copy a few bytes takes longer than the rest.
    size_t size = bytes.size();
    bytes.resize_for_overwrite(size + 2 * sizeof(bits));
    uint64_t distance = last.index - std::exchange(codedIndex, last.index);
    uint8_t *end = bytes.data() + size;
    end += llvm::encodeULEB128(distance << countBits | listed, end);
    if (listed == 0)
      std::memcpy(std::exchange(end, end + sizeof(bits)), &bits, sizeof(bits));
    else
      forEachBit(bits, [&](unsigned position) { *end++ = position; });
    bytes.truncate(end - bytes.data());
  }

  uint32_t count = 0, codedIndex = 0;
  Word last;
  llvm::SmallVector<uint8_t, 0> bytes;
};

} // namespace covpath
