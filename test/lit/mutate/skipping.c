// Each kind of runner that covpath can see into skips the cases of a skip list:
// for `mutate`, for `--verify`, and for users.

// RUN: git init -q . && cp %S/../run/Inputs/sign.c . && %mutating_cc -c sign.c && mkdir tests && cp %s tests/cases.c
// RUN: check() { rm -f log; covpath clean; covpath run "$@" -- ./program; rm log; \
// RUN:   covpath mutate | grep -A1 'Tests that kill no mutant (1)' | grep -x '  test_idle'; \
// RUN:   test $(grep -c idle log) -le 2; \
// RUN:   covpath prune --mutants --prefer test_low --verify --format skip -o list 2>notes; \
// RUN:   grep 'Verified' notes; not grep 'cannot select' notes; \
// RUN:   rm log; COVPATH_DIR=other COVPATH_SKIP=list ./program; xargs <log | grep -x 'low high idle'; }
// RUN: build() { %cc -I %lib/../include tests/cases.c sign.o -o program "$@"; }
// RUN: for level in -O0 -O2; do build $level -DUNITY; check; build $level -DCMOCKA -lcmocka; check; \
// RUN:   build $level -DHEADER; check; build $level; check --test-caller run; check --test-function 'test_*'; done

// A kept test that calls a dropped one stays whole.
// RUN: build -DNESTED && rm log && COVPATH_DIR=other COVPATH_SKIP=list ./program && xargs <log | grep -x 'low high twin idle'

// A list can be typed by hand, and one that cannot be read skips nothing.
// RUN: build -DUNITY
// RUN: ran() { rm log; COVPATH_DIR=other COVPATH_SKIP=$1 ./program 2>notes; xargs <log; }
// RUN: printf '\xef\xbb\xbf test_low \r\n\r\n# test_high\r\nother:test_twin\rprogram:test_idle' >typed
// RUN: ran typed | grep -x 'twin high'
// RUN: ran missing | grep -x 'low twin high idle' && grep 'skip list missing: no such file' notes
// RUN: iconv -t utf-16 list >wide && ran wide | grep -x 'low twin high idle' && grep 'not UTF-8' notes
// RUN: sed 's/list 1/list 2/' list >later && ran later | grep -x 'low twin high idle' && grep 'later covpath' notes

// Cases that cannot be skipped save no time, and kill in their program's name.
// RUN: build -DHEADER '-DASKS(name)=0' && covpath clean && covpath run -- ./program
// RUN: covpath prune --verify | FileCheck %s --check-prefix=FIXED
// FIXED: No option skips 1 dropped test
// FIXED: 1 program cannot select cases (program)
// RUN: %mutants | show.py mutants | grep -x '4: `return -1` became `return 0`: killed by ./program'

// A case that needs an earlier one is tried, and kept, with its whole program.
// RUN: build -DUNITY -DDEPENDENT && covpath clean && covpath run -- ./program
// RUN: covpath mutate | FileCheck %s
// CHECK: 1 case (test_high) cannot pass without other cases
// CHECK: (17 killed, 0 survived)
// RUN: covpath prune --mutants --verify --format kept | xargs | grep 'test_high test_idle test_low test_twin'

// Coverage alone would drop the case that a kept one needs.
// RUN: covpath prune --function sign --keep test_high --keep test_twin --verify --all >text
// RUN: grep -x 'Kept (3)' text && grep 'test_low: test_high cannot be kept without it' text

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

int sign(int);
static int hasRunLow;

static void expect(const char *name, int holds) {
  FILE *log = fopen("log", "a");
  fprintf(log, "%s\n", name);
  fclose(log);
  if (!holds)
    exit(1);
}

#if defined(CMOCKA)
#include <cmocka.h>
#define TEST(name) static void name(void **state)
#define END
#elif defined(UNITY)
#define TEST(name) static void name(void)
#define END
#else
#define TEST(name) static int name(void)
#define END return 7;
#endif

TEST(test_low) { hasRunLow = 1, expect("low", sign(-1) == -1); END }
TEST(test_twin) { expect("twin", sign(-1) == -1); END }
TEST(test_high) {
  expect("high", sign(0) == 0 && sign(1) == 1 && sign(2) == 1);
#ifdef NESTED
  test_twin();
#elif defined(DEPENDENT)
  expect("high", hasRunLow);
#endif
  END
}
TEST(test_idle) { expect("idle", 1); END }
#define ALL(each) each(test_low), each(test_twin), each(test_high), each(test_idle)

#if defined(UNITY)
void UnityDefaultTestRun(void (*test)(void), const char *name, int line) { test(); }
#define RUN(test) UnityDefaultTestRun(test, #test, __LINE__)
int main(void) { ALL(RUN); }
#elif defined(CMOCKA)
int main(void) {
  const struct CMUnitTest tests[] = {ALL(cmocka_unit_test)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
#elif defined(HEADER)
#include <covpath.h>
#ifndef ASKS
#define ASKS covpath_skips_test
#endif
#define RUN(test) (ASKS(#test) || (covpath_begin_test(#test), test()))
int main(void) { ALL(RUN); }
#else
void run(int (*test)(void)) {
  if (test() != 7)
    exit(1);
}
int main(void) { ALL(run); }
#endif
