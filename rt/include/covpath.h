/* Names the tests of a suite that runs in one process.
 *
 * This header needs no library, and does nothing in a program that covpath has
 * not instrumented. A test lasts until it is ended or the next one begins, and
 * holds what all threads run meanwhile. */

#ifndef COVPATH_H
#define COVPATH_H

#include <dlfcn.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__clang__)
#define COVPATH_INLINE static __inline__ __attribute__((always_inline, nodebug))
#else
#define COVPATH_INLINE static __inline__
#endif

/* Not for direct use. */
void covpath_hook_v1(int, const void *, size_t) __attribute__((weak));

COVPATH_INLINE void covpath_call_hook(int hook, const char *name, int *answer) {
  union {
    void *found;
    void (*call)(int, const void *, size_t);
  } entry;
  entry.call = covpath_hook_v1;
  if (!entry.call)
    entry.found = dlsym(NULL, "covpath_hook_v1");
  if (entry.call)
    entry.call(hook, name, (size_t)answer);
}

/* The name is copied. */
COVPATH_INLINE void covpath_begin_test(const char *name) {
  covpath_call_hook(1, name, NULL);
}

COVPATH_INLINE void covpath_end_test(void) { covpath_call_hook(2, NULL, NULL); }

/* Whether a skip list names this test. A runner that asks before it begins each
 * test, and heeds the answer, can be pruned test by test. */
COVPATH_INLINE int covpath_skips_test(const char *name) {
  int skips = 0;
  covpath_call_hook(7, name, &skips);
  return skips;
}

#undef COVPATH_INLINE

#ifdef __cplusplus
}
#endif

#endif
