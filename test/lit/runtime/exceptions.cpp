// An exception through recursion leaves each surviving call on its own path,
// also where code that is not measured catches it.
// RUN: measure %s 'graphs calls' | %exactly
volatile int sink;

int recurse(int depth) {
  if (depth == 0)
    throw 1;
  if (depth != 2)
    return recurse(depth - 1) + 1;
  try {
    recurse(depth - 1);
  } catch (int) {
    sink = 1;
  }
  return 0;
}

void through(int depth);
__attribute__((no_profile_instrument_function)) void swallow(int depth) {
  try {
    through(depth);
  } catch (int) {
  }
}
void raise(int) { throw 1; }
void through(int depth) {
  void (*next)(int) = depth ? swallow : raise;
  next(0);
  if (depth)
    sink = 2;
}

int main() {
  recurse(3);
  through(1);
  return 0;
}

// CHECK: recurse(int): 0(depth == 0)>1,2 1. 2(depth != 2)>3,4 3. 4>5 5. ^6>5
// CHECK-NEXT: raise(int): 0.
// CHECK-NEXT: through(int): 0(depth)>1,2 1>2 2(depth)>3,4 3. 4.
// CHECK-NEXT: main: 0.
// CHECK-NEXT: complete: True
// CHECK-NEXT: t0 main 0
// CHECK-NEXT: t0 .recurse(int) 0-2-3
// CHECK-NEXT: t0 ..recurse(int) 0-2-4
// CHECK-NEXT: t0 ...recurse(int) 0-2-3
// CHECK-NEXT: t0 ....recurse(int) 0-1
// CHECK-NEXT: t0 ..recurse(int) 6-5 resumed
// CHECK-NEXT: t0 .through(int) 0-1-2-3
// CHECK-NEXT: t0 ..through(int) 0-2
// CHECK-NEXT: t0 ...raise(int) 0
