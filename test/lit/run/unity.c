// Debian has no package of Unity. This stands in for it with the same entry
// point and output.

// RUN: %make_object && cp %s cases.c
// RUN: for level in -O0 -O2; do %cc $level cases.c sign.o -o tests; \
// RUN:   exits 1 covpath run -- ./tests >/dev/null; %json | show.py outcomes | %exactly; done
// CHECK: ./tests: crashed 1
// CHECK: crashes: crashed 1
// CHECK: fails: failed 1
// CHECK: ignored: skipped 0
// CHECK: negative: passed 1

// Unity's counters give the outcomes where its output does not.
// RUN: %cc -DCOUNTERS cases.c sign.o -o tests && exits 1 covpath run -- ./tests >/dev/null
// RUN: %json | show.py outcomes | %exactly

// Run by hand, the program is a test apart from its cases.
// RUN: not --crash ./tests && %json | show.py outcomes | grep -Fx './tests (by hand): None 3'

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

int sign(int);

static jmp_buf abandon;
static const char *result;
#ifdef COUNTERS
struct { const char *texts[4]; unsigned long line, tests, failures, ignores; } Unity;
#endif

void UnityDefaultTestRun(void (*test)(void), const char *name, int line) {
  result = "PASS";
  if (setjmp(abandon) == 0)
    test();
#ifdef COUNTERS
  Unity.line = line, ++Unity.tests;
  Unity.failures += *result == 'F', Unity.ignores += *result == 'I';
#else
  printf("cases.c:%d:%s:%s\n", line, name, result);
  fflush(stdout);
#endif
}
#define RUN_TEST(test) UnityDefaultTestRun(test, #test, __LINE__)

static void negative(void) { sign(-1); }
static void fails(void) { sign(0), result = "FAIL: Expected 1", longjmp(abandon, 1); }
static void ignored(void) { result = "IGNORE", longjmp(abandon, 1); }
static void crashes(void) { sign(0), abort(); }

int main(void) {
  RUN_TEST(negative);
  sign(1);
  RUN_TEST(fails);
  RUN_TEST(ignored);
  RUN_TEST(crashes);
}
