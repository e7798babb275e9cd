// Strings of a fixed capacity, for a runtime that must not allocate.

#pragma once

#include <array>
#include <climits>
#include <cstddef>
#include <cstdint>

namespace covpath::rt {

/// Returns what follows `prefix` in `text`, or null if it starts otherwise.
inline const char *after(const char *text, const char *prefix) {
  for (; *prefix; ++prefix, ++text)
    if (*text != *prefix)
      return nullptr;
  return text;
}

inline bool equal(const char *a, const char *b) {
  const char *rest = after(a, b);
  return rest && !*rest;
}

/// Whether `name` fits one of `globs`, which has one on each line.
inline bool matchesAny(const char *globs, const char *name) {
  const char *glob = globs, *rest = name, *star = nullptr, *starRest = nullptr;
  for (;;) {
    bool isEnd = *glob == '\n' || !*glob;
    if (isEnd && !*rest)
      return *name != 0;
    if (*glob == '*') {
      star = ++glob;
      starRest = rest;
    } else if (!isEnd && *rest && (*glob == '?' || *glob == *rest)) {
      ++glob;
      ++rest;
    } else if (star && *starRest) {
      glob = star;
      rest = ++starRest;
    } else {
      while (*glob && *glob != '\n')
        ++glob;
      if (!*glob++)
        return false;
      rest = name;
      star = nullptr;
    }
  }
}

/// All zeros is the empty string. Text past the capacity is dropped.
template <size_t Capacity> class Text {
public:
  const char *data() const { return bytes.data(); }
  size_t size() const { return length; }
  bool isFull() const { return length == Capacity; }

  Text &truncate(size_t size) {
    length = size;
    bytes[length] = 0;
    return *this;
  }
  Text &operator<<(char letter) {
    if (isFull())
      return *this;
    bytes[length] = letter;
    return truncate(length + 1);
  }
  Text &operator<<(const char *text) {
    while (*text)
      *this << *text++;
    return *this;
  }
  Text &decimal(uint64_t value) {
    uint64_t power = 1;
    while (value / power >= 10)
      power *= 10;
    for (; power != 0; power /= 10)
      *this << static_cast<char>('0' + value / power % 10);
    return *this;
  }
  Text &hex(uint64_t value) {
    for (int shift = 60; shift >= 0; shift -= 4)
      *this << "0123456789abcdef"[value >> shift & 15];
    return *this;
  }

private:
  size_t length;
  std::array<char, Capacity + 1> bytes;
};

/// A full one is too long for the kernel, so a cut path never names a file.
using Path = Text<PATH_MAX>;

} // namespace covpath::rt
