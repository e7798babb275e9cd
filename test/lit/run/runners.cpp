// Hand-made runners. The long test spends the budget for exact order, after
// which a new test must still record all that it runs.

// RUN: %make_object && cp %s cases.cpp
// RUN: check() { covpath run "$@" -- ./tests; %json | show.py outcomes | %exactly; }
// RUN: for level in -O0 -O2; do %cxx $level cases.cpp sign.o -o tests; \
// RUN:   check --test-function 'test_*' --test-function 'group::*'; check --test-caller run_all; done
// CHECK: group::threaded: passed 1
// CHECK: test_after_long: passed 1
// CHECK: test_long: passed 3
// CHECK: test_nested: passed 2
// CHECK: test_throws: passed 1

// RUN: exits 2 covpath run --test-function 'nothing*' -- ./tests \
// RUN:   | grep 'no function that ran is a test by nothing'

// RUN: %cxx -DHEADER -I %lib/../include cases.cpp sign.o -o tests
// RUN: covpath clean && ./tests && %json | show.py outcomes | %exactly --check-prefix=HEADER
// RUN: covpath run -- ./tests && %json | show.py outcomes | sed s/passed/None/ \
// RUN:   | %exactly --check-prefix=HEADER
// RUN: covpath report --no-prove --all --root / >report.txt && not grep covpath_begin_test report.txt
// HEADER: ./tests: None 1
// HEADER: a/../b: None 1
// HEADER: second: None 2

// The header needs nothing in a plain build, in C89 too.
// RUN: echo '#include <covpath.h>' >plain.c
// RUN: echo 'int main(void) { covpath_begin_test("a"); covpath_end_test(); return 0; }' >>plain.c
// RUN: %clang -std=c89 -pedantic -Wall -Werror -I %lib/../include plain.c -o plain && ./plain

#include <thread>

extern "C" int sign(int);

#ifdef HEADER
#include <covpath.h>

int main() {
  covpath_begin_test("a/../b");
  sign(0);
  covpath_begin_test("second");
  sign(0), sign(1);
  covpath_end_test();
  sign(-1);
}
#else
void test_long() {
  for (int i = 0; i < 2000000; ++i)
    sign(i % 3 - 1);
}
void test_after_long() { sign(0); }
void test_nested() { sign(-1), test_after_long(); }
void test_throws() { sign(1), throw 1; }
namespace group {
void threaded() { std::thread(sign, -1).join(); }
} // namespace group

void run_all() {
  static void (*const tests[])() = {test_long, test_after_long, test_throws,
                                    test_nested, group::threaded};
  for (auto *test : tests) {
    try {
      test();
    } catch (int) {
    }
  }
}

int main() { run_all(); }
#endif
