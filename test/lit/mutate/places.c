// Versions of clang differ in where they place a macro's arguments and a sum of
// pointers. Whichever mutants that leaves, each verdict is that of its edit.

// RUN: git init -q . && mkdir tests && cp %s code.c
// RUN: echo 'void all(int); int main() { all(0); all(1); }' >tests/main.c
// RUN: %mutating_cc code.c tests/main.c -o program
// RUN: covpath run -- ./program && ./program >expected && %clang -c tests/main.c
// RUN: %mutants --compare-output >mutants.json
// RUN: twins.py . '%clang -w code.c main.o -o twin' './twin | cmp expected' <mutants.json

int printf(const char *, ...);

#define SECOND(x) ((void)(x), (x))
#define WHEN(condition, action)                                                \
  do {                                                                         \
    if (condition)                                                             \
      action;                                                                  \
  } while (0)

struct row {
  int cells[3];
};

// Only the second of the two expansions counts.
int expanded_twice(int n) { return SECOND(n > 0 ? n : -n - 1); }

// The macro's only effect is its argument's.
void only_argument(int n) { WHEN(n < 2, printf("always\n")); }

// The rows are equal, and the cells are not.
int cell(const struct row *rows) { return (rows + 1)->cells[1]; }

// LCOV_EXCL_START
void all(int n) {
  struct row rows[] = {{{1, 2, 3}}, {{1, 2, 3}}, {{1, 2, 3}}};
  only_argument(n);
  printf("%d %d\n", expanded_twice(n), cell(rows));
}
// LCOV_EXCL_STOP
