// A line after a call that threw, exited or jumped away is not covered. The
// line of that call is.
// RUN: measure %s lines | %exactly
#include <csetjmp>
#include <cstdlib>
int sink;
std::jmp_buf buffer;
void leave(int how) {
  if (how == 1)
    throw 1;
  if (how == 2)
    std::longjmp(buffer, 1);
  if (how == 3)
    std::exit(0);
}
struct Leaver {
  ~Leaver() noexcept(false) { leave(1); }
};

void thrown() {
  leave(0);
  sink++;
  leave(1);
  sink++;
  leave(0);
}
void jumped() {
  leave(0);
  leave(2);
  if (sink)
    sink++;
}
void destructor_throws() {
  {
    Leaver leaver;
    leave(0);
    sink++;
  }
  sink++;
}
int returned() {
  leave(0);
  return sink;
}
int exited() {
  sink++;
  leave(3);
  return sink;
}

int main() {
  try {
    thrown();
    sink++;
  } catch (int) {
    sink++;
  }
  try {
    destructor_throws();
  } catch (int) {
  }
  if (!setjmp(buffer))
    jumped();
  returned();
  exited();
  return 1;
}

// CHECK: leave(int): 9+ 10+ 11+ 12+ 13+ 14+
// CHECK-NEXT: Leaver::~Leaver(): 17+
// CHECK-NEXT: thrown(): 21+ 22+ 23+ 24- 25-
// CHECK-NEXT: jumped(): 28+ 29+ 30- 31-
// CHECK-NEXT: destructor_throws(): 36+ 37+ 39-
// CHECK-NEXT: returned(): 42+ 43+
// CHECK-NEXT: exited(): 46+ 47+ 48-
// CHECK-NEXT: main: 53+ 54- 56+ 59+ 62+ 63+ 64+ 65+ 66-
