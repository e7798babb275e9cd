// A program may replace libc's functions with instrumented ones of its own.
// RUN: measure %s open -fno-builtin | FileCheck %s
// CHECK: malloc: complete
// CHECK: open: 0
// CHECK: main: complete
#include <stddef.h>
void *__libc_malloc(size_t);
void _exit(int);

void *malloc(size_t size) { return __libc_malloc(size); }
int open(const char *path, int flags, ...) { _exit(3); }
int main(void) { return malloc(1) == 0; }
