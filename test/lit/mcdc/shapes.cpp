// Which conditions form one decision. It is the same at every level of optimisation.
//
// RUN: for level in -O0 -O2; do rm -rf covpath-out; %cxx -w $level %s -o shapes; ./shapes; \
// RUN:   %json --criterion mcdc --function 'is_*' | show.py decisions | %exactly; done

#include <string>

#define BETWEEN(n, low, high) ((n) >= (low) && (n) <= (high))

bool same(bool value) { return value; }

// CHECK: is_nested(bool, bool): [a] T+ F-; [b] T- F+
void is_nested(bool a, bool b) {
  if (a)
    if (b)
      same(a);
}

// CHECK: is_argument(bool, bool, bool): [a, same(b || c)] TT+ TF- F--; [b, c] T-- FT+ FF-
bool is_argument(bool a, bool b, bool c) { return a && same(b || c); }

// CHECK: is_macro(int): [n >= 1, n <= 9, n == 50] TT-- TFT+ TFF- F-T- F-F-
bool is_macro(int n) { return BETWEEN(n, 1, 9) || n == 50; }

// The arms of a `?:` are decisions of their own, unless it is an operand.
// CHECK: is_choice(bool, bool, bool): [a] T+ F-; [!b] F- T+; [!c] F- T-
void is_choice(bool a, bool b, bool c) {
  if (a ? !b : !c)
    same(a);
}

// CHECK: is_operand(bool, bool, bool, bool): [a, b, !c, !d] TTF-- TTT-- TF-F+ TF-T- F----
void is_operand(bool a, bool b, bool c, bool d) {
  if (a && (b ? !c : !d))
    same(a);
}

// CHECK: is_temporary(bool): [a, std::string("x").empty()] TT- TF+ F--
void is_temporary(bool a) {
  if (a && std::string("x").empty())
    same(a);
}

// CHECK: is_loop(int): [n > 0, n != 3] TT+ TF+ F--
void is_loop(int n) {
  do
    --n;
  while (n > 0 && n != 3);
}

// Instances share their vectors.
// CHECK: bool is_template<double>(double, double): [a > 0, !(b > 0)] TT+ TF+ F--
template <typename T> bool is_template(T a, T b) { return a > 0 && !(b > 0); }

// Unless a constant leaves them different conditions.
// CHECK: void is_either<false>(int, int): [b] T+ F-
// CHECK: void is_either<true>(int, int): [a] T- F+
template <bool first> void is_either(int a, int b) {
  if (first ? a : b)
    same(true);
}

// An exception ends an evaluation, which then has no vector.
// CHECK: is_thrown(bool): [a, fails()] TT- TF- F-+
bool fails() { throw 1; }
bool is_thrown(bool a) { return a && fails(); }

// After 1,000,000 steps only new ones are kept, and a vector still counts whole.
// CHECK: is_late(bool, bool, bool): [same(a), same(b), same(c)] T-T+ T-F- FTT- FTF+ FF--
void is_late(bool a, bool b, bool c) {
  if ((same(a) || same(b)) && same(c))
    same(a);
}

int main() {
  is_nested(true, false);
  is_argument(true, false, true);
  is_macro(50);
  is_choice(true, false, true);
  is_operand(true, false, false, true);
  is_temporary(true);
  is_loop(5);
  is_template(1, 1);
  is_template(1.0, -1.0);
  is_either<true>(0, 1);
  is_either<false>(0, 1);
  is_thrown(false);
  try {
    is_thrown(true);
  } catch (int) {
  }
  for (int turn = 0; turn < 400000; ++turn)
    is_late(true, false, true);
  is_late(false, true, false);
}
