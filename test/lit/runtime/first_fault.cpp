// Probes move, but not across the access that crashes.
// RUN: %cxx -O2 %s -o optimised && exits 139 env COVPATH_TEST=this ./optimised
// RUN: covpath trace --test this --format json | show.py calls | FileCheck %s --check-prefix=THIS
// THIS: .Box::read(int) 0
// THIS-NEXT: ..next(int) 0
//
// RUN: %cxx -O0 %s -o plain && exits 139 env COVPATH_TEST=inlined ./plain inlined
// RUN: covpath trace --test inlined --format json | show.py calls | FileCheck %s --check-prefix=INLINED
// INLINED: t0 main
// INLINED-NOT: never

static int next(int n) { return n + 1; }
struct Box {
  int value;
  [[gnu::noinline]] int read(int n) {
    int first = next(n);
    return next(first + value);
  }
};
Box *volatile nowhere;

[[gnu::always_inline]] inline int never() { return 1; } int sum(int *cell) { return *cell + never(); }

int main(int argc, char **) { return argc > 1 ? sum(nullptr) : nowhere->read(argc); }
