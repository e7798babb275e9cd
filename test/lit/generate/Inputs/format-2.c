// Written by `covpath generate` (format 2, checksum 47568d1a).
// Build and run it, in this file's folder:
//
//   cc -o old old.c lock.c -lm && ./old
//
// Each answer is what the code gave, so check that it is right. You can edit
// and add tests; `covpath generate --update-answers` then renews the answers.
//
// The tests do not count towards coverage: LCOV_EXCL_START
#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE
#endif

#include "lock.h"
#pragma GCC diagnostic error "-Wimplicit-function-declaration"

#include <limits.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "lock.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *test_name;
static size_t test_row;
static int test_rows, test_failures;

static void covpath_start_row(const char *name, size_t index) {
  test_name = name;
  test_row = index + 1;
  ++test_rows;
}

static void start_failure(const char *what) {
  ++test_failures;
  fprintf(stderr, "%s, row %zu: %s is ", test_name, test_row, what);
}

static void expect_number(const char *what, long long actual, long long expected) {
  if (actual != expected) {
    start_failure(what);
    fprintf(stderr, "%lld, not %lld\n", actual, expected);
  }
}

// covpath:twice
struct twice_case {
  int n;
  int expected;
};

static const struct twice_case twice_cases[] = {
  // line 33: `n > 1000` is true
  // line 33: `n > 1000` with sides that differ by 1
  {1001, 0},
  // line 33: `n > 1000` is false, then `n < -1000` is true
  // line 33: `n < -1000` with sides that differ by 1
  {-1001, 0},
  // line 33: `n > 1000` is false, then `n < -1000` is false
  // line 33: `n < -1000` is false, then line 33 runs
  // line 33: `n > 1000` with a smaller left side
  {-1000, -2000},
  // line 33: `n > 1000` with equal sides
  // line 33: `n < -1000` with a larger left side
  {1000, 2000},
};

static void run_twice_cases(void) {
  for (size_t i = 0; i < sizeof twice_cases / sizeof twice_cases[0]; ++i) {
    const struct twice_case *row = &twice_cases[i];
    covpath_start_row("twice", i);
    int result = twice(row->n);
    expect_number("result", result, row->expected);
  }
}

// covpath: sequences

static int failed_checks;
static void report_failure(const char *file, int line, const char *macro) {
  ++failed_checks;
  fprintf(stderr, "%s:%d: %s fails, as the answer is ", file, line, macro);
}

#define CHECK_NULL(pointer) do { \
  if (pointer) { report_failure(__FILE__, __LINE__, "CHECK_NULL"); fputs("not NULL\n", stderr); } \
} while (0)
#define CHECK_NOT_NULL(pointer) do { \
  if (!(pointer)) { report_failure(__FILE__, __LINE__, "CHECK_NOT_NULL"); fputs("NULL\n", stderr); return; } \
} while (0)

static void check_int(const char *file, int line, long long actual, long long expected) {
  if (actual == expected)
    return;
  report_failure(file, line, "CHECK_INT");
  fprintf(stderr, "%lld\n", actual);
}
#define CHECK_INT(actual, expected) check_int(__FILE__, __LINE__, (long long)(actual), (long long)(expected))

// After `fail_allocation(N)`, the Nth allocation fails. To that end this file has its own
// malloc, which hands the others on to ASan if that is there, and else to glibc.
#include <errno.h>
#ifdef __cplusplus
extern "C" {
#define NO_THROW noexcept
#else
#define NO_THROW
#endif
void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);
__attribute__((weak)) void *__interceptor_malloc(size_t);
__attribute__((weak)) void *__interceptor_calloc(size_t, size_t);
__attribute__((weak)) void *__interceptor_realloc(void *, size_t);
static volatile int allocations_left;
static void fail_allocation(int number) { allocations_left = number; }
#define UNWATCHED __attribute__((no_sanitize("address", "undefined"), noinline))
UNWATCHED static int allocation_fails(void) {
  int left = allocations_left;
  if (left > 0)
    allocations_left = left - 1;
  if (left == 1)
    errno = ENOMEM;
  return left == 1;
}
#pragma GCC visibility push(default)
UNWATCHED void *malloc(size_t size) NO_THROW {
  return allocation_fails() ? NULL : (__interceptor_malloc ? __interceptor_malloc : __libc_malloc)(size);
}
UNWATCHED void *calloc(size_t count, size_t size) NO_THROW {
  return allocation_fails() ? NULL : (__interceptor_calloc ? __interceptor_calloc : __libc_calloc)(count, size);
}
UNWATCHED void *realloc(void *block, size_t size) NO_THROW {
  return allocation_fails() ? NULL : (__interceptor_realloc ? __interceptor_realloc : __libc_realloc)(block, size);
}
// ASan's own would not call malloc.
char *(strndup)(const char *text, size_t most) NO_THROW {
  size_t size = strnlen(text, most);
  char *copy = (char *)calloc(size + 1, 1);
  return copy ? (char *)memcpy(copy, text, size) : NULL;
}
char *(strdup)(const char *text) NO_THROW { return (strndup)(text, strlen(text)); }
#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

static void test_lock_new(void) {
  // lock_new, line 17: `*word++` is true, then `*word++` is true
  {
    lock *lock1 = lock_new("aa");
    CHECK_NOT_NULL(lock1);
    lock_free(lock1);
  }

  // lock_new, line 12: `!one` is false, then `*word++` is false (line 17)
  {
    lock *lock1 = lock_new("");
    CHECK_NOT_NULL(lock1);
    lock_free(lock1);
  }
}

static void test_lock_new_without_memory(void) {
  // An error path: an allocation fails.
  // lock_new, line 12: `!one` is true
  fail_allocation(1);
  CHECK_NULL(lock_new("a"));
}

static void test_lock_new_in_stateOf(void) {
  // stateOf, line 24: `one->hash == 0x2b0cbad9u` is false, then `one->hash == 0x14798971u` is false (line 26)
  // lock_state, line 31: `lock_state` is entered; and 1 more
  lock *lock1 = lock_new("a");
  CHECK_NOT_NULL(lock1);
  CHECK_INT(lock_state(lock1), 0);
  lock_free(lock1);
}

// Runs the tests that the arguments name, in that order; or else all of them.
static int run_sequences(int argc, char **argv) {
  static const struct { const char *name; void (*run)(void); } tests[] = {
      {"lock_new", test_lock_new},
      {"lock_new_without_memory", test_lock_new_without_memory},
      {"lock_new_in_stateOf", test_lock_new_in_stateOf},
  };
  const int count = sizeof(tests) / sizeof(tests[0]);
  int ran = 0;
  for (int word = argc > 1; word < argc; ++word)
    for (int index = 0; index < count; ++index)
      if (word == 0 || strcmp(argv[word], tests[index].name) == 0) {
        tests[index].run();
        ++ran;
      }
  printf("%d tests, %d failed checks\n", ran, failed_checks);
  return failed_checks != 0 || ran < argc - 1;
}

int main(int argc, char **argv) {
  if (argc == 1) {
    run_twice_cases();
    printf("%d tests, %d wrong answers\n", test_rows, test_failures);
  }
  return run_sequences(argc, argv) || test_failures != 0;
}

// LCOV_EXCL_STOP
