// Recursion that relies on tail calls does not overflow the stack.
// RUN: %cc -O2 %s -o program && (ulimit -s 1024 && ./program)
// RUN: %json | show.py open | %exactly
// CHECK: even: complete
// CHECK-NEXT: odd: 0-1
// CHECK-NEXT: main: complete
volatile long limit = 10000000;
int odd(long n);

__attribute__((noinline)) int even(long n) {
  if (n == 0)
    return 1;
  return odd(n - 1);
}
__attribute__((noinline)) int odd(long n) {
  if (n == 0)
    return 0;
  return even(n - 1);
}
int main(void) { return !even(limit); }
