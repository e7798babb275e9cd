// Each kind of decision in C, run until no edge is open.
// RUN: measure %s 'graphs open' | %exactly
int sink;

int both_in_loop(int a, int b) {
  while (a && b)
    a--, b--;
  return a;
}
int negated_in_loop(int a, int b) {
  while (!(a || b))
    a++;
  return a;
}
int nested_in_loop(int a, int b, int c) {
  do
    sink++;
  while (a-- > 0 && (b-- > 0 || c-- > 0));
  return a;
}
int as_value(int a, int b) { return a && b; }
int as_select(int a) { return a ? 3 : 4; }
int select_on_both(int a, int b) { return (a && b) ? 3 : 4; }
int as_diamond(int a, int b) { return a ? b + 1 : b - 1; }
int omitted_middle(int a, int b) { return a ?: b; }
int expected(int a, int b) {
  if (__builtin_expect(a && b, 0))
    sink++;
  return sink;
}
int empty_arm(int a) {
  if (a) {
  }
  return a;
}
void empty_exits(int a, int b) {
  if (a && b)
    sink++;
}
void early_return(int a) {
  if (a)
    return;
  sink++;
}
int cases(int a) {
  switch (a) {
  case 1:
  case 2:
    sink++;
  case 'x':
    sink--;
    break;
  case 3:
    break;
  case 200 ... 500:
    return 1;
  case 5:
  default:
    sink = 0;
  }
  return 0;
}
int one_outcome(int a) {
  switch (a) {
  case 1:
    break;
  }
  return a;
}
int computed(int a) {
  void *labels[] = {&&one, &&two};
  goto *labels[a];
one:
  return 1;
two:
  return 2;
}
void computed_to_end(int a) {
  void *labels[] = {&&one, &&end};
  goto *labels[a];
one:
  sink++;
end:;
}
#ifdef __x86_64__
#define JUMP_IF_SET "test %0, %0; jnz %l1"
#else
#define JUMP_IF_SET "cbnz %w0, %l1"
#endif
int assembly(int a) {
  __asm__ goto(JUMP_IF_SET : : "r"(a) : "cc" : taken);
  return 0;
taken:
  return 1;
}
void spin(int a) {
  while (a--)
    ;
}
void forever(void) {
  for (;;)
    ;
}
void nothing(void) {}

int main(void) {
  for (int i = 0; i < 8; i++) {
    int a = i & 1, b = i >> 1 & 1, c = i >> 2;
    both_in_loop(a, b), negated_in_loop(a, b), nested_in_loop(a, b, c);
    as_value(a, b), as_select(a), select_on_both(a, b), as_diamond(a, b);
    omitted_middle(a, b), expected(a, b), empty_arm(a), empty_exits(a, b);
    early_return(a), cases(i), cases('x'), cases(277), one_outcome(i);
    computed(a), computed_to_end(a), assembly(a), spin(a), nothing();
  }
  return 0;
}

// CHECK: both_in_loop: 0(a)>1,2 1(b)>3,2 2. 3>0 | complete
// CHECK-NEXT: negated_in_loop: 0(a)>1,2 1. 2(b)>1,3 3>0 | complete
// CHECK-NEXT: nested_in_loop: 0(a-- > 0)>1,2 1(b-- > 0)>0,3 2. 3(c-- > 0)>0,2 | complete
// CHECK-NEXT: as_value: 0(a)>1,2 1>2 2. | complete
// CHECK-NEXT: as_select: 0(a)>1,2 1>2 2. | complete
// CHECK-NEXT: select_on_both: 0(a)>1,2 1(b)>3,2 2. 3>2 | complete
// CHECK-NEXT: as_diamond: 0(a)>1,2 1>3 2>3 3. | complete
// CHECK-NEXT: omitted_middle: 0(a)>1,2 1. 2>1 | complete
// CHECK-NEXT: expected: 0(a)>1,2 1(b != 0)>3,2 2. 3>2 | complete
// CHECK-NEXT: empty_arm: 0(a)>1,2 1>2 2. | complete
// CHECK-NEXT: empty_exits: 0(a)>1,2 1(b)>3,4 2. 3. 4. | complete
// CHECK-NEXT: early_return: 0(a)>1,2 1. 2. | complete
// CHECK-NEXT: cases: 0(a)>1[case 1, 2],2[case 'x'],3[case 3],4[case 200 ... 500],5[case 5, default] 1>2 2>3 3. 4. 5>3 | complete
// CHECK-NEXT: one_outcome: 0. | complete
// CHECK-NEXT: computed: 0()>1[line 74],2[line 76] 1. 2. | complete
// CHECK-NEXT: computed_to_end: 0()>1[line 82],2[line 80] 1>2 2. | complete
// CHECK-NEXT: assembly: 0()>1[fall through],2[line 94] 1. 2. | complete
// CHECK-NEXT: spin: 0(a--)>0,1 1. | complete
// CHECK-NEXT: forever: 0>0 | 0-0
// CHECK-NEXT: nothing: 0. | complete
// CHECK-NEXT: main: 0>1 1(i < 8)>2,3 2>1 3. | complete
