// Each catch handler is an entry of its own.
// RUN: measure %s 'graphs starts open' | %exactly
#include <stdexcept>
int sink;

void raise(int kind) {
  if (kind == 1)
    throw 1;
  if (kind == 2)
    throw std::runtime_error("two");
  if (kind == 3)
    throw 'c';
}
int several(int kind) {
  try {
    raise(kind);
  } catch (int number) {
    sink += number;
  } catch (std::runtime_error error) {
    return 2;
  } catch (...) {
  }
  return 0;
}
int nested(int kind) {
  try {
    try {
      raise(kind);
    } catch (const std::exception &) {
      sink++;
      throw;
    }
  } catch (...) {
    if (kind == 2)
      return 2;
  }
  return 0;
}
int in_loop() {
  int kind = 0;
  for (;; kind++) {
    try {
      raise(kind);
    } catch (int) {
      continue;
    } catch (...) {
      break;
    }
  }
  return kind;
}
void whole_body(int kind) try {
  raise(kind);
} catch (...) {
  sink++;
}
void cannot_throw(int kind) noexcept { raise(kind * 0); }

int main() {
  for (int kind = 0; kind < 4; kind++)
    several(kind), nested(kind), in_loop(), whole_body(kind), cannot_throw(kind);
  return 0;
}

// CHECK: raise(int): 0(kind == 1)>1,2 1. 2(kind == 2)>3,4 3. 4(kind == 3)>5,6 5. 6. | 7 8 9 10 11 12 11 | complete
// CHECK-NEXT: several(int): 0>1 1. ^2>1 ^3. ^4>1 | 16 23 18 20 22 | complete
// CHECK-NEXT: nested(int): 0>1 1. ^2. ^3(kind == 2)>4,1 4. | 28 37 30 34 35 | complete
// CHECK-NEXT: in_loop(): 0>1 1>2 2>1 ^3>2 ^4. | 40 43 41 46 50 | complete
// CHECK-NEXT: whole_body(int): 0. ^1. | 53 55 | complete
// CHECK-NEXT: cannot_throw(int): 0. | 57 | complete
// CHECK-NEXT: main: 0>1 1(kind < 4)>2,3 2>1 3. | 60 60 61 62 | complete
