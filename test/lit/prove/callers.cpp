// Callers that only an exception or a virtual table leads to.
// RUN: proofs %s

int sink;
void other();

namespace {
void note(int unwinding) {
  if (unwinding == 1)
    sink = 1;
  if (unwinding == 2)
    sink = 2; // DEAD
}
struct Guard {
  int unwinding = 1;
  ~Guard() {
    if (unwinding == 1)
      note(1);
    else
      note(0);
  }
};
} // namespace

void guards() {
  Guard guard;
  other();
  guard.unwinding = 0;
}

struct Base { virtual void take(int) = 0; };
namespace {
struct Derived final : Base {
  void take(int n) override {
    if (n)
      sink = 1;
  }
};
} // namespace
Base *makes() {
  auto *made = new Derived;
  made->take(0);
  return made;
}
