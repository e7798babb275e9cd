// Requirements that only a failure reaches are listed together.
// RUN: cp %s needs.c && %cc needs.c -o needs && ./needs
// RUN: covpath report --criterion edge --root . | FileCheck %s
// RUN: covpath report --criterion edge --format json | grep -o '"needs":"[a-z-]*"' | uniq -c | xargs \
// RUN:   | grep -x '2 needs:allocation-failure 1 needs:io-failure'
// RUN: covpath report --criterion edge --format markdown | grep -F '`!copy` is true (needs a failing allocation)'

#include <stdio.h>
#include <stdlib.h>

void *(*allocate)(size_t) = malloc;
static void *take(size_t size) { return size ? malloc(size) : NULL; }
int save(size_t size) {
  char *copy = take(4), *spare = take(size);
  if (!copy)
    return 1;
  if (!spare)
    return 2;
  if (!allocate(size))
    return 3;
  if (fputs("", stdout) < 0)
    return 4;
  return 0;
}
int main(void) { return save(1); }

// CHECK: Open in save
// CHECK-NEXT: `!spare` is true
// CHECK-EMPTY:
// CHECK-NEXT: Open, and in need of a failing allocation
// CHECK-NEXT: needs.c:15: save: `!copy` is true
// CHECK-NEXT: needs.c:19: save: `!allocate(size)` is true
// CHECK-EMPTY:
// CHECK-NEXT: Open, and in need of failing input or output
// CHECK-NEXT: needs.c:21: save: `fputs("", stdout) < 0` is true
