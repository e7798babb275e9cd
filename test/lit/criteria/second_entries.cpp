// A value can reach its use through a handler or a `longjmp`, along no edge of
// the graph. Such a pair must not be called infeasible.
// RUN: %cxx %s -o program && ./program
// RUN: covpath report --criterion def-use --format json | show.py pairs | FileCheck %s
#include <csetjmp>

static std::jmp_buf point;
static void fail(int n) { n ? throw 1 : void(); }
static void leave() { std::longjmp(point, 1); }

// CHECK: flagged(int): {{.*}} x:[[@LINE+2]]>[[@LINE+10]]-
int flagged(int n) {
  int x = 0;
  bool bad = false;
  try {
    fail(n);
  } catch (...) {
    bad = true;
  }
  if (bad)
    return x;
  return 1;
}

// CHECK: jumped(): {{.*}} x:[[@LINE+4]]>[[@LINE+7]]-
int jumped() {
  volatile int x = 1;
  if (!setjmp(point)) {
    x = 2;
    leave();
  }
  return x;
}

int main() { return flagged(1) + jumped() - 2; }
