// RUN: %make_object && cp %s cases.c
// A test holds its setup and teardown, under any name and any form of output.
// RUN: for level in -O0 -O2; do %cc $level cases.c sign.o -lcmocka -o tests; \
// RUN:   exits 1 covpath run -- ./tests | grep -x '6 cases: 4 passed, 1 skipped, 1 failed'; \
// RUN:   %json | show.py outcomes | %exactly; done
// CHECK: fails: failed 1
// CHECK: negative: passed 1
// CHECK: skips: skipped 0
// CHECK: with a fixture: passed 2
// CHECK: zero: passed 1
// CHECK: zero_again: passed 1
// RUN: CMOCKA_MESSAGE_OUTPUT=TAP exits 1 covpath run --dir tap -- ./tests | grep -x '6 cases: 4 passed, 2 failed'
// RUN: covpath prune --verify | FileCheck %s --check-prefix=PRUNE
// PRUNE: Dropped (3)
// PRUNE-NOT: No option skips
// PRUNE: Verified
// PRUNE-NOT: cannot select cases
// PRUNE: --format skip prints the list to skip.

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

int sign(int);

static void negative(void **state) { assert_int_equal(sign(-1), -1); }
static void fails(void **state) { assert_int_equal(sign(1), 0); }
static void zero(void **state) { assert_int_equal(sign(0), 0); }
static void skips(void **state) { skip(); }
static void zero_again(void **state) { assert_int_equal(sign(0), 0); }

static int set_up(void **state) { return sign(-1), 0; }
static int tear_down(void **state) { return sign(0), 0; }
static void empty(void **state) {}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(negative), cmocka_unit_test(fails), cmocka_unit_test(zero),
      cmocka_unit_test(skips), {"with a fixture", empty, set_up, tear_down},
      cmocka_unit_test(zero_again)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
