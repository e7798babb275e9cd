// Only what the source spells out is mutated: no destructor, guard, iterator or
// macro. A template has one mutant for all of its instances.

// RUN: git init -q . && mkdir tests && cp %s code.cpp
// RUN: echo 'int all(); int main() { return all() != 12; }' >tests/main.cpp
// RUN: for level in -O0 -O2; do covpath clean; %mutating_cxx $level code.cpp tests/main.cpp -o program; \
// RUN:   covpath run -- ./program; %mutants | show.py mutants | %exactly; done

// Mutants leave an operand of inline assembly a constant, and a tail call one.
// RUN: echo 'void down(long n, int *p) { if (n) down(n - 1, p); else *p = 0; } static inline __attribute__((always_inline)) void op(int k) { asm("" : : "i"(k + 1)); } void uses(void) { op(2); }' >deep.c
// RUN: echo 'int even(long n); __attribute__((noinline)) int odd(long n) { if (!n) return 0; return even(n - 1); }' >>deep.c
// RUN: echo '__attribute__((noinline)) int even(long n) { if (!n) return 1; return odd(n - 1); }' >>deep.c
// RUN: echo 'int main(int r, char **w) { down(20000000 * r, &r); return r + !even(20000000); }' >>deep.c
// RUN: %cc -O2 deep.c -o deep && ./deep && %mutating_cc -O2 deep.c -o deep && ./deep

#include <cassert>
#include <string>
#include <vector>

#define LARGER(a, b) ((a) > (b) ? (a) : (b))

template <typename T> T less(T a, T b) { return T(a - b); }

struct Named {
  std::string name;
  void add(const std::string &part) {
    static std::string separator;
    name += part;
    name.append(separator);
  }
};

void walk(const std::vector<std::string> &parts, Named &named) {
  for (const std::string &part : parts)
    named.add(part);
  assert(parts.size() + 1 > LARGER(1, named.name.empty()));
  named.name.reserve(8 + parts.size()); // LCOV_EXCL_LINE
}

// LCOV_EXCL_START
int all() {
  Named named;
  walk({"ab", "c"}, named);
  return named.name.size() + less(3, 0) + less(7L, 1L);
}
// LCOV_EXCL_STOP

// CHECK: 22: `return T(a - b)` became `return (T(a - b), 0)`: killed by ./program
// CHECK: 22: `return T(a - b)` became `return T(a - b) + 1`: killed by ./program
// CHECK: 22: `a - b` became `a + b`: killed by ./program
// CHECK: 28: `name += part` was removed: killed by ./program
// CHECK: 29: `name.append(separator)` was removed: survived
// CHECK: 35: `named.add(part)` was removed: killed by ./program
