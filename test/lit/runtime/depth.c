// Calls nest the same way whether they are inlined, tail calls or callbacks.
// RUN: measure %s calls | %exactly
#include <stdlib.h>
#include <string.h>
volatile int sink;
#define OUT_OF_LINE __attribute__((noinline))

OUT_OF_LINE int leaf(int a) { return a + sink; }
OUT_OF_LINE int tail(int a) { return leaf(a); }
static int inlined(int a) { return leaf(a); }
OUT_OF_LINE int inlined_tail(int a) { return inlined(a); }
OUT_OF_LINE int must_tail(int a) { __attribute__((musttail)) return leaf(a); }
OUT_OF_LINE int compare(const void *a, const void *b) { return strcmp(a, b); }

int main(void) {
  char words[3][2] = {"a", "a", "a"};
  sink = tail(1) + inlined(1) + inlined(1) + inlined_tail(1) + must_tail(1);
  sink = bsearch("b", words, 3, 2, compare) != 0;
  return 0;
}

// CHECK: complete: True
// CHECK-NEXT: t0 main 0
// CHECK-NEXT: t0 .tail 0
// CHECK-NEXT: t0 ..leaf 0
// CHECK-NEXT: t0 .inlined 0
// CHECK-NEXT: t0 ..leaf 0
// CHECK-NEXT: t0 .inlined 0
// CHECK-NEXT: t0 ..leaf 0
// CHECK-NEXT: t0 .inlined_tail 0
// CHECK-NEXT: t0 ..inlined 0
// CHECK-NEXT: t0 ...leaf 0
// CHECK-NEXT: t0 .must_tail 0
// CHECK-NEXT: t0 ..leaf 0
// CHECK-NEXT: t0 .compare 0
// CHECK-NEXT: t0 .compare 0
