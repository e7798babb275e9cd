// cmocka's verdicts are the same under covpath, and are the ones that covpath records.
// RUN: %make_object && cp %s cases.c && %cc cases.c sign.o -lcmocka -o tests
// RUN: verdicts() { sed -n 's/^\[ *\(OK\|FAILED\|ERROR\) *\] \([a-z_]*\)$/\2 \1/p' | sort -u; }
// RUN: COVPATH_DIR=plain exits 1 ./tests | verdicts >own
// RUN: exits 1 covpath run --as-wrapper -- ./tests | verdicts | diff own -
// RUN: %json | show.py outcomes | sed -n 's/: passed.*//p' | diff <(sed -n 's/ OK//p' own) -
// RUN: grep -x -e 'keeps_its_block OK' -e 'plain OK' own | count 2

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

int sign(int);

static void *block;
static int allocate(void **state) { return block = test_malloc(4), 0; }
static int release(void **state) { return test_free(block), 0; }
static int refuse(void **state) { return -1; }
static void plain(void **state) { assert_int_equal(sign(1), 1); }
static void keeps_its_block(void **state) { assert_int_equal(sign(0), 0); }
static void never_starts(void **state) { sign(-1); }

int main(void) {
  const struct CMUnitTest first[] = {cmocka_unit_test_setup(keeps_its_block, allocate), cmocka_unit_test(plain)};
  const struct CMUnitTest second[] = {cmocka_unit_test(never_starts)};
  int failures = cmocka_run_group_tests(first, NULL, release);
  return failures + cmocka_run_group_tests(second, refuse, NULL) != 0;
}
