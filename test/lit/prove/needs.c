// Requirements that only a failure reaches are listed last.
// RUN: cp %s needs.c && %cc needs.c -o needs && ./needs
// RUN: covpath report --criterion edge --root . | FileCheck %s
// RUN: covpath report --criterion edge --format json | grep -o '"needs":"[a-z-]*"' | uniq -c | xargs \
// RUN:   | grep -x '2 needs:allocation-failure 1 needs:io-failure'
// RUN: covpath report --criterion edge --format markdown | grep -F '`!copy` is true (1 requirement in save; needs a failing allocation'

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

// CHECK:      `!spare` is true
// CHECK-NEXT: in save; nearest
// CHECK-NEXT: needs.c:15: `!copy` is true
// CHECK-NEXT: needs a failing allocation
// CHECK-NEXT: needs.c:19: `!allocate(size)` is true
// CHECK-NEXT: needs a failing allocation
// CHECK-NEXT: needs.c:21: `fputs("", stdout) < 0` is true
// CHECK-NEXT: needs failing input or output
