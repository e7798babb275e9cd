// A rising list of ids that takes about a byte for each.

#pragma once

#include "support/Support.h"

#include "llvm/ADT/iterator.h"

#include <bit>
#include <cassert>
#include <cstdint>
#include <utility>
#include <vector>

namespace covpath {

/// It stores the gaps between ids, as LEB128.
template <typename Id> class IdList {
public:
  class Iterator
      : public llvm::iterator_facade_base<Iterator, std::forward_iterator_tag,
                                          Id, std::ptrdiff_t, const Id *, Id> {
  public:
    Iterator() = default;
    Iterator(const uint8_t *next, uint32_t left) : next(next), left(left) {
      read();
    }

    bool operator==(const Iterator &other) const { return left == other.left; }
    Id operator*() const { return static_cast<Id>(value); }
    Iterator &operator++() {
      --left;
      read();
      return *this;
    }

  private:
    void read() {
      for (unsigned shift = 0; left != 0; shift += 7) {
        value += (*next & 0x7fU) << shift;
        if (*next++ < 0x80)
          break;
      }
    }

    const uint8_t *next = nullptr;
    uint32_t left = 0, value = 0;
  };

  /// It must not be less than the last. If it is the last, nothing changes.
  void add(Id id) {
    COVPATH_ASSERT(static_cast<uint32_t>(id) >= last, "ids must rise");
    uint32_t gap = static_cast<uint32_t>(id) - last;
    if (gap == 0 && count != 0)
      return;
    last += gap;
    ++count;
    for (; gap >= 0x80; gap >>= 7)
      bytes.push_back(gap | 0x80);
    bytes.push_back(gap);
  }

  /// Adds `first` plus the position of each set bit, none of which it holds.
  void addBits(Id first, uint64_t bits) {
    if (bits == 0)
      return;
    auto base = static_cast<uint32_t>(first);
    add(static_cast<Id>(base + std::countr_zero(bits)));
    bits &= bits - 1;
    size_t size = bytes.size();
    count += std::popcount(bits);
    bytes.resize(size + std::popcount(bits));
    uint32_t previous = last;
    for (uint8_t *to = bytes.data() + size; bits != 0; bits &= bits - 1) {
      uint32_t next = base + std::countr_zero(bits);
      *to++ = next - std::exchange(previous, next);
    }
    last = previous;
  }

  Iterator begin() const { return {bytes.data(), count}; }
  Iterator end() const { return {}; }
  size_t size() const { return count; }
  bool empty() const { return count == 0; }
  /// The order is arbitrary.
  auto operator<=>(const IdList &) const = default;

private:
  uint32_t count = 0, last = 0;
  std::vector<uint8_t> bytes;
};

} // namespace covpath
