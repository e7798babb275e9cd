// A function that cannot be measured is left alone and named.
// RUN: measure %s 'facts open' | FileCheck %s
// RUN: covpath report --dir O2/covpath-out | FileCheck %s --check-prefix=TEXT
#ifdef __x86_64__
#include <immintrin.h>
#define RETURN_2 "mov $2, %eax; ret"
#define INTRINSIC_6 _mm_cvtsi128_si32(_mm_set1_epi32(6))
#else
#include <arm_neon.h>
#define RETURN_2 "mov w0, 2; ret"
#define INTRINSIC_6 vaddv_s32(vdup_n_s32(3))
#endif

// CHECK: skipped hidden: it has no line information
__attribute__((nodebug)) int hidden(void) { return 1; }
// CHECK-NEXT: skipped naked: it is naked
// TEXT: Not measured
// TEXT: unmeasured.c:[[@LINE+1]]: naked: it is naked
__attribute__((naked)) int naked(void) { __asm__(RETURN_2); }
// CHECK-NEXT: skipped opted_out: it has the attribute no_profile_instrument_function
__attribute__((no_profile_instrument_function)) int opted_out(void) { return 3; }

// CHECK-NEXT: main: complete
int main(void) {
  return hidden() + naked() + opted_out() - INTRINSIC_6;
}
