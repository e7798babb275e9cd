// Recording leaves vector registers and errno alone, also while it opens and
// grows a file under lazy binding with glibc's AVX2 routines.
// RUN: %clang -O2 %s -pthread -o plain && ./plain >expected
// RUN: for level in -O0 -O2; do \
// RUN:   %cc $level %s -pthread -Wl,-z,lazy -o program; \
// RUN:   GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX512VL,-AVX512F ./program | diff expected -; \
// RUN: done
// RUN: grep 'errno 0 at the start, 77 at the end' expected
//
// That holds on any processor, because the runtime uses no vector register, and
// of libc only what it needs when it starts.
// RUN: llvm-objdump -d %runtime/libcovpath_rt_static.a --no-show-raw-insn --no-leading-addr \
// RUN:   | not grep -E '[%][xyz]?mm[0-9]|\s([bhsdqvz][0-9]+[.,]|[wx]18\b)'
// RUN: llvm-nm -uj %runtime/libcovpath_rt_static.a | grep -vE 'covpath|:$|^$|GLOBAL_OFFSET' \
// RUN:   | sort -u | %exactly
// CHECK: environ
// CHECK-NEXT: getauxval
// CHECK-NEXT: program_invocation_name
// CHECK-NEXT: pthread_atfork
// RUN: llvm-readelf --needed-libs %runtime/libcovpath_rt.so | not grep -E 'c\+\+|gcc|libm\.'
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
typedef unsigned lanes __attribute__((vector_size(32)));

#ifdef __x86_64__
__attribute__((target_clones("avx2", "default")))
#endif
void *churn(void *result) {
  lanes a = {1, 2, 3, 4, 5, 6, 7, 8}, b = a * 3, c = a * 5;
  unsigned seed = 1, x = 2, y = 3, z = 4;
  errno = 77;
  for (int i = 0; i < 300000; i++) {
    seed = seed * 1103515245 + 12345;
    if (seed & 0x10000)
      a += b, x += y;
    else
      b ^= c, y += z;
    c += a, z ^= x;
  }
  for (int i = 0; i < 8; i++)
    printf("%u ", a[i] + b[i] + c[i] + x + y + z);
  *(int *)result = errno;
  return 0;
}

int main(void) {
  int first = errno, last;
  pthread_t thread;
  pthread_create(&thread, 0, churn, &last);
  pthread_join(thread, 0);
  printf("errno %d at the start, %d at the end\n", first, last);
  return 0;
}
