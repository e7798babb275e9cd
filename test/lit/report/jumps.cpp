// A jump out of a block with a destructor leaves no instruction, but is a line.
//
// RUN: for level in -O0 -O2; do rm -rf covpath-out; %cxx $level %s -o jumps; ./jumps; \
// RUN:   %json --function 'jump*' | show.py lines | %exactly; done

struct Guard {
  ~Guard();
};
Guard::~Guard() = default;
void note() {}

// CHECK: jumps(int): 14+ 16- 17- 19+ 20+ 22+ 23+ 25- 26- 28+
void jumps(int n) {
  if (n == 0) {
    Guard guard;
    note();
    return;
  }
  for (int i = 0; i < n; ++i) {
    if (n == 1) {
      Guard guard;
      note();
      break;
    }
    if (n == 2)
      note();
  }
  note();
}

int main() { jumps(1); }
