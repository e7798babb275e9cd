// Branches that clang adds to C are not decisions.
// RUN: measure %s 'graphs open' -latomic -lm | %exactly
// RUN: cp O0/views plain
// RUN: [[ -v EMULATED ]] || measure %s 'graphs open' -latomic -lm -fsanitize=undefined | diff plain -
// RUN: measure %s 'graphs open' -latomic -lm -fsanitize=undefined \
// RUN:   -fsanitize-trap=undefined | diff plain -
#include <math.h>
#include <stdarg.h>
#include <stdatomic.h>
int sink;
struct pair {
  long whole;
  double part;
};
#define STEP(x)                                                                \
  do {                                                                         \
    sink += (x);                                                               \
  } while (0)
void release(int *value) { sink += *value; }

int constants(int a) {
  STEP(a);
  __builtin_assume(a > 0 && a < 9);
  if (sizeof(int) == 4)
    sink++;
  for (; 1;)
    break;
  return __builtin_constant_p(a) ? sink : sink + 0 * a;
}
double variadic(int count, ...) {
  va_list list;
  va_start(list, count);
  double sum = va_arg(list, int) + va_arg(list, double);
  sum += va_arg(list, struct pair).part;
  va_end(list);
  return sum;
}
_Complex double complex_product(_Complex double a) { return a * a / a; }
int atomics(atomic_int *value, _Atomic float *real, memory_order order) {
  int expected = 0;
  atomic_compare_exchange_strong(value, &expected, 1);
  atomic_compare_exchange_weak_explicit(value, &expected, 2, order, order);
  atomic_store_explicit(value, 3, order);
  atomic_thread_fence(order);
  *real *= 2;
  return atomic_load_explicit(value, order);
}
int builtins(double a, int b) {
  return fpclassify(a) + __builtin_isinf_sign(a) + __builtin_ffs(b) +
         __builtin_abs(b);
}
int scopes(int a) {
  for (int i = 0; i < 3; i++) {
    int array[a + 1];
    array[0] = i;
    if (a == 1)
      break;
    {
      int inner = array[0];
      if (a == 2)
        continue;
      if (a == 3)
        goto done;
      if (a == 4)
        return inner;
    }
  }
  sink++;
done:
  return sink;
}
int cleanup_attribute(int a) {
  __attribute__((cleanup(release))) int held = a;
  if (a)
    return 1;
  return 2;
}
struct pair by_value(int a) {
  if (a)
    return (struct pair){1, 1};
  return (struct pair){2, 2};
}

int main(void) {
  atomic_int value = 0;
  _Atomic float real = 1;
  constants(1), complex_product(2), builtins(1, 1);
  variadic(3, 1, 2.0, (struct pair){0, 0});
  atomics(&value, &real, memory_order_relaxed);
  for (int i = 0; i < 5; i++)
    scopes(i), cleanup_attribute(i), by_value(i);
  return 0;
}

// CHECK: release: 0. | complete
// CHECK-NEXT: constants: 0. | complete
// CHECK-NEXT: variadic: 0. | complete
// CHECK-NEXT: complex_product: 0. | complete
// CHECK-NEXT: atomics: 0. | complete
// CHECK-NEXT: builtins: 0. | complete
// CHECK-NEXT: scopes: 0>1 1(i < 3)>2,3 2(a == 1)>3,4 3>5 4(a == 2)>6,7 5. 6>1 7(a == 3)>5,8 8(a == 4)>9,6 9. | complete
// CHECK-NEXT: cleanup_attribute: 0(a)>1,2 1. 2. | complete
// CHECK-NEXT: by_value: 0(a)>1,2 1. 2. | complete
// CHECK-NEXT: main: 0>1 1(i < 5)>2,3 2>1 3. | complete
