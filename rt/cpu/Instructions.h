// What the runtime does with a processor's own instructions, in place of libc.

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace covpath::rt {

#ifdef __x86_64__

inline long enterKernel(long number, const std::array<long, 6> &a) {
  register long r10 asm("r10") = a[3], r8 asm("r8") = a[4], r9 asm("r9") = a[5];
  asm volatile("syscall"
               : "+a"(number)
               : "D"(a[0]), "S"(a[1]), "d"(a[2]), "r"(r10), "r"(r8), "r"(r9)
               : "rcx", "r11", "memory");
  return number;
}

inline void copyBytes(void *to, const void *from, size_t size) {
  asm volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
}

inline void fillBytes(void *to, uint8_t byte, size_t size) {
  asm volatile("rep stosb" : "+D"(to), "+c"(size) : "a"(byte) : "memory");
}

#else

inline long enterKernel(long number, const std::array<long, 6> &a) {
  // No call may come between the setting of a register and its use.
  auto [a0, a1, a2, a3, a4, a5] = a;
  register long x8 asm("x8") = number, x0 asm("x0") = a0, x1 asm("x1") = a1,
                   x2 asm("x2") = a2, x3 asm("x3") = a3, x4 asm("x4") = a4,
                   x5 asm("x5") = a5;
  asm volatile("svc 0"
               : "+r"(x0)
               : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
               : "memory");
  return x0;
}

// The build keeps these loops from becoming calls of libc.

inline void copyBytes(void *to, const void *from, size_t size) {
  for (size_t at = 0; at < size; ++at)
    static_cast<uint8_t *>(to)[at] = static_cast<const uint8_t *>(from)[at];
}

inline void fillBytes(void *to, uint8_t byte, size_t size) {
  auto *bytes = static_cast<uint8_t *>(to);
  const uint64_t word = byte * (UINT64_MAX / UINT8_MAX);
  for (; size >= sizeof(word); size -= sizeof(word), bytes += sizeof(word))
    __builtin_memcpy(bytes, &word, sizeof(word));
  while (size > 0)
    bytes[--size] = byte;
}

#endif

} // namespace covpath::rt
