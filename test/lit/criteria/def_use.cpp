// Which variables have pairs, and when a use counts as reached.
// RUN: env CRITERION=def-use measure %s pairs | FileCheck %s --match-full-lines

extern "C" [[noreturn]] void _exit(int);
static int fails(int n) { return n ? throw 1 : 0; }
static void fill(int *cell) { *cell = 1; }
static int same(int n) { return n; }

// The entry is also the loop's head, which must not define `n` again.
// CHECK: countdown(int): n:[[@LINE+1]]>[[@LINE+2]]+ n:[[@LINE+1]]>[[@LINE+3]]+ n:[[@LINE+1]]>[[@LINE+4]]- n:[[@LINE+3]]>[[@LINE+2]]+ n:[[@LINE+3]]>[[@LINE+3]]- n:[[@LINE+3]]>[[@LINE+4]]+
int countdown(int n) {
  while (n > 0)
    n = n - 1;
  return n;
}

// CHECK: aliased(): (cells) (taken)
int aliased() {
  int taken = 0, cells[2] = {};
  fill(&taken);
  return taken + cells[0];
}

// The call throws, so the use after it on its line has not run.
// CHECK: cut(int, int): a:[[@LINE+1]]>[[@LINE+2]]+ b:[[@LINE+1]]>[[@LINE+2]]-
int cut(int a, int b) {
  return fails(a) + b;
}

// No pair leads into a handler, and its parameter is defined there.
// CHECK: handles(int): a:[[@LINE+1]]>[[@LINE+3]]+ code:[[@LINE+4]]>[[@LINE+5]]+
int handles(int a) {
  try {
    return cut(a, 0);
  } catch (int code) {
    return code + a;
  }
}

// A use between two calls counts, also where the second is a tail call.
// CHECK: tail(int, int): a:[[@LINE+1]]>[[@LINE+2]]+ b:[[@LINE+1]]>[[@LINE+2]]+
[[gnu::noinline]] int tail(int a, int b) {
  return __builtin_printf("%d%d", same(a), b);
}

// Instantiations share their pairs, and one has a variable that the other lacks.
// CHECK: int twice<{{.*}}>(int): n:[[@LINE+1]]>[[@LINE+2]]+ copy:[[@LINE+2]]>[[@LINE+3]]+ (copy)
template <typename T> int twice(int n) {
  T copy = n;
  return copy;
}
struct Box {
  int value;
  Box(int value) : value(value) {}
  operator int() const { return value; }
};

// And where the second never returns.
// CHECK: quit(int, int): a:[[@LINE+1]]>[[@LINE+2]]+ b:[[@LINE+1]]>[[@LINE+2]]+
void quit(int a, int b) {
  _exit(same(a) + b);
}

int main() {
  countdown(1), aliased(), handles(1), tail(1, 2), twice<int>(1), twice<Box>(1);
  quit(0, 0);
}
