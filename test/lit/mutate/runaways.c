// A mutant that gets out of hand is stopped, and counts as killed. Each of these
// would otherwise go on for good, or pass in the end.

// RUN: git init -q . && mkdir tests && cp %s code.c
// RUN: echo 'void all(void); int main(void) { all(); }' >tests/main.c
// RUN: %mutating_cc code.c tests/main.c -o program && covpath run -- ./program
// RUN: find covpath-out -type f | sort | xargs cksum >before
// RUN: COVPATH_DEBUG=logs %mutants --no-prove | show.py mutants | grep 'always true' | %exactly
// CHECK: 23: `never` became always true: killed by ./program
// CHECK: 25: `never` became always true: killed by ./program
// CHECK: 27: `never` became always true: killed by ./program
// CHECK: 29: `never` became always true: killed by ./program
// CHECK: 31: `never` became always true: killed by ./program
// RUN: for cause in 'ran too long' 'stopped after' 'forked too often' 'too much memory' 'wrote too much'; do \
// RUN:   grep "$cause" logs/trials.log; done
// RUN: find covpath-out -type f -not -path '*/kills/*' | sort | xargs cksum | diff before -
// RUN: test -z "$(find /proc/[0-9]*/exe -lname "$PWD/program" 2>/dev/null || true)"

void spin(void), sleeps(void), breed(void), eat(void), flood(void);
int never;

void all(void) {
  if (never)
    spin(); // LCOV_EXCL_LINE
  if (never)
    sleeps(); // LCOV_EXCL_LINE
  if (never)
    breed(); // LCOV_EXCL_LINE
  if (never)
    eat(); // LCOV_EXCL_LINE
  if (never)
    flood(); // LCOV_EXCL_LINE
}

// LCOV_EXCL_START
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { megabyte = 1 << 20 };

void spin(void) { for (;;) ++never; }
void sleeps(void) { pause(); }
void breed(void) { for (int i = 0; i < 8; ++i) fork(); sleep(1); }
// These two use one megabyte again and again, so as not to burden the machine.
static int scratchFile(int times) {
  static char zeros[megabyte];
  int file = fileno(tmpfile());
  while (times--)
    pwrite(file, zeros, megabyte, 0);
  return file;
}
void eat(void) {
  for (int i = 0, file = scratchFile(1); i < 1200; ++i)
    mmap(NULL, megabyte, PROT_READ, MAP_SHARED | MAP_POPULATE, file, 0);
  sleep(1);
}
void flood(void) { scratchFile(160), sleep(1); }
// LCOV_EXCL_STOP
