// One source has one graph, whatever the optimisation level or the instance.
// RUN: measure %s graphs | FileCheck %s
// RUN: covpath report --dir O0/covpath-out --dir O2/covpath-out --format json --no-prove | show.py graphs \
// RUN:   | cut -d: -f1 | sort | uniq -d | count 0
#include <string>
int sink;

struct Handle {
  bool operator!() const { return true; }
};
// CHECK: is_unset<{{.*}}: 0(!value)>2,1 1. 2.
// CHECK-NOT: is_unset
template <class T> int is_unset(T value) {
  if (!value)
    return 1;
  return 0;
}

// CHECK: folded(int): 0.{{$}}
int folded(int n) { return __builtin_constant_p(n) ? 1 : n; }

// CHECK: Sized::Sized(): 0(sink > 1)>1,2
struct Sized {
  int size = sink > 1 ? sink : 0;
};

// CHECK: nested(int)
void may_throw(int n) {
  if (n)
    throw n;
}
void nested(int n) {
  try {
    int first = n;
    try {
      std::string text;
      may_throw(first);
    } catch (char) {
      int second = 1;
      may_throw(second);
    } catch (int) {
      sink = 2;
    }
  } catch (long) {
    sink = 3;
  } catch (...) {
    sink = 4;
  }
}

int main() {
  is_unset(Handle()), is_unset(0), is_unset(&sink);
  folded(Sized().size), nested(1);
}
