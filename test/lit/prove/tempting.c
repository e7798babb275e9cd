// Nothing here is dead, and `main` runs as much of it as it safely can.
// RUN: proofs %s
// RUN: %json --dir O0/covpath-out --function 'runs_*' | show.py lines >lines && count 14 <lines && not grep -e - lines

#include <limits.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

int count, global, *kept;
void reach(void) { ++count; }
void (*hidden)(void);
void bump(void) { ++global, ++*kept; }
int helper_writes(void) { return global = 9, 0; }

void runs_aliased(int *a, int *b, char *bytes) {
  *a = 1, *b = 2;
  if (*a != 1)
    reach();
  bytes[1] = 1;
  if (*a != 2)
    reach();
  global = 3, *a = 4;
  if (global != 3)
    reach();
}
void runs_indexed(int i, int j) {
  int list[2] = {0, 0};
  list[i] = 1;
  if (list[j])
    reach();
  for (int k = 0; k < j + 100; ++k)
    list[k % 2] = k;
  if (list[0] > 50)
    reach();
}
void runs_callee(int limit) {
  int local = 0;
  kept = &local, global = 0;
  hidden();
  if (global && local)
    reach();
  global = 0;
  if (helper_writes() + global == limit)
    reach();
}
void runs_partial(void) {
  union { unsigned whole; unsigned char part[4]; } u = {0};
  unsigned copy = 0;
  u.part[2] = 1;
  memcpy(&copy, &u, count ? 4 : 3);
  if (u.whole && copy)
    reach();
}
volatile sig_atomic_t caught;
void on_signal(int number) { caught = 1; }
void runs_volatile(void) {
  caught = 0;
  raise(SIGUSR1);
  if (caught)
    reach();
}
void shared(volatile int *port, atomic_int *turn, int *data) {
  if (*port && !*port)
    reach();
  if (*turn && !*turn)
    reach();
  if (!*data && atomic_load(turn) && *data)
    reach();
  if (!*data && (({ __asm__ volatile("" ::: "memory"); }), *data))
    reach();
}
void runs_wrapping(unsigned n, signed char small) {
  if (n + 1 < n && ++small < 0)
    reach();
}
// The optimiser may treat each use of these values in its own way.
void undefined(int x, int by, double huge) {
  int next = x + 1, shifted = 1 << by, ratio = x / by, cut = huge, unset, cells[2];
  if (x == INT_MAX && next > x)
    reach();
  if (x == INT_MAX && next > 0 && next < 0)
    reach();
  if (by > 40 && shifted == 3 && shifted == 5)
    reach();
  if (by == 0 && ratio == 3 && ratio == 5)
    reach();
  if (huge > 1e20 && cut == 3 && cut == 5)
    reach();
  if (x)
    unset = 1;
  if (!x && unset == 3 && unset == 5)
    reach();
  if (cells[1] == 3 && cells[1] == 5)
    reach();
}
void runs_nan(double x, double zero, float big) {
  if (!(x < 1) && !(x >= 1) && x != x)
    reach();
  if (zero == 0 && 1 / zero < 0)
    reach();
  if (big + 1 == big)
    reach();
}
jmp_buf place;
void runs_setjmp(void) {
  volatile int changed = 0;
  global = 0;
  if (setjmp(place)) {
    if (changed && global)
      reach();
    return;
  }
  changed = global = 1;
  longjmp(place, 1);
}
void after_setjmp(void) {
  int plain = 0;
  if (setjmp(place) && plain)
    reach();
  plain = 1;
  hidden();
}
__attribute__((weak)) int replaceable(void) { return 0; }
extern int maybe_missing __attribute__((weak));
int cached(void) __attribute__((pure, weak));
void linked(void) {
  if (replaceable())
    reach();
  if (!&maybe_missing)
    reach();
  if (!global && cached() && global)
    reach();
}
void runs_long_loop(int limit) {
  int seen = 0, i;
  for (i = 0; i < 1000; ++i)
    if (i == 998)
      seen = 1;
  if (seen && i == limit)
    reach();
}
void runs_late_change(struct { int limit, flag; } *state) {
  int a = 0, b = 0, c = 0;
  state->flag = 0;
  for (int i = 0; i < state->limit; ++i) {
    if (state->flag)
      reach();
    state->flag = c, c = b, b = a, a = i > 60;
  }
}
void runs_two_entries(int start) {
  int turns = 0, way = 0;
  if (start)
    goto second;
first:
  if (way == 2 && turns > 3)
    reach();
  ++turns;
second:
  way = 2;
  if (turns < 6)
    goto first;
}

void runs_torn(short *whole, short *shifted) {
  *whole = 0, *shifted = 0x0101;
  if (*whole == 0x0100)
    reach();
}
void runs_table(int at) {
  static const short table[] = {0x0100, 0x0002};
  short straddling;
  memcpy(&straddling, (const char *)table + at, 2);
  if (straddling == 0x0201)
    reach();
}

extern int __start_settings[];
__attribute__((section("settings"), used)) int setting;
void runs_section(void) {
  setting = 0, __start_settings[0] = 1;
  if (setting)
    reach();
}
void undefined_in_memory(int x, int *cell, char *other) {
  int unset;
  **(char **)other = x;
  if (unset == 3 && unset == 5)
    reach();
  *cell = x + 1, *other = x, hidden();
  if (x == INT_MAX && *cell > 0 && *cell < 0)
    reach();
  kept = &unset;
}

int main(void) {
  int state[2] = {100};
  hidden = bump;
  signal(SIGUSR1, on_signal);
  runs_aliased(&global, &global, (char *)&global);
  runs_indexed(1, 1);
  runs_callee(9);
  runs_partial();
  runs_volatile();
  runs_wrapping(UINT_MAX, 127);
  runs_nan(NAN, -0.0, 1e9);
  runs_setjmp();
  runs_long_loop(1000);
  runs_late_change((void *)state);
  runs_two_entries(1);
  runs_torn((short *)state, (short *)((char *)state + 1));
  runs_table(1);
  runs_section();
  return 0;
}
