// What needs the solver, what needs its steering, and what needs mutation.
//
// RUN: %cc -c %s -o search.o
// RUN: covpath generate --binary search.o '*' -o tests.c --budget 200 | FileCheck %s
// CHECK: of 6 functions: 0.0% before, 100.0% after
// RUN: %cc tests.c search.o -o tests -lm && ./tests
// RUN: covpath report | FileCheck %s --check-prefix=REPORT
// REPORT: edge-pair coverage: 100.0%
//
// The JSON says which of them found each row.
// RUN: rm -rf covpath-out && covpath generate --binary search.o locked -o one.c --budget 200 --format json > one.json
// RUN: grep '"origin": *"solver"' one.json && grep '"origin": *"fuzzer"' one.json
//
// Under the other criteria too, a separate report gives the summary's figures.
// DEFINE: %{criterion} =
// DEFINE: %{agree} = rm -rf covpath-out && \
// DEFINE:   covpath generate --binary search.o depth --criterion %{criterion} -o tests.c --budget 2 \
// DEFINE:   | grep -o '[0-9]* covered' > claimed && %cc tests.c search.o -o tests -lm && ./tests && \
// DEFINE:   covpath report --function depth --criterion %{criterion} | grep -o '[0-9]* covered' | diff - claimed
// REDEFINE: %{criterion} = node
// RUN: %{agree}
// REDEFINE: %{criterion} = prime-path
// RUN: %{agree}
// REDEFINE: %{criterion} = def-use
// RUN: %{agree}

#include <math.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#define ONE(i) if (v[i] == 1000 + 37 * (i)) ++hits;
#define FIVE(i) ONE(i) ONE(i + 1) ONE(i + 2) ONE(i + 3) ONE(i + 4)

int thirty(const int v[30]) {
  int hits = 0;
  FIVE(0) FIVE(5) FIVE(10) FIVE(15) FIVE(20) FIVE(25)
  return hits == 30 ? -1 : hits;
}

static const unsigned char kinds[256] = {[200] = 3};

int locked(unsigned a, unsigned b, unsigned char key) {
  return a * 2654435761u + b == 12345 && (a ^ b) == 0x5a5a5a5b + kinds[key] && kinds[key] ? 1 : 0;
}

int parsed(const char *text) {
  if (atoi(text) == 4711)
    return 1;
  return strstr(text, "needle") ? 2 : 0;
}

int waves(double x) { return sin(x) > 0.99 ? 1 : 0; }

int depth(const char *text, int level) {
  int deepest = level;
  for (; *text && level < 50; ++text) {
    char letter = *text;
    if (letter == '(')
      deepest = depth(text + 1, level + 1);
    if (letter == ')')
      break;
  }
  return deepest;
}

static jmp_buf again;

int jumps(int n) {
  if (setjmp(again))
    return -1;
  if (n == 3)
    longjmp(again, 1);
  return n;
}
