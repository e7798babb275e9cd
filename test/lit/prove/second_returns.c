// Clang does not mark these calls as returning twice.
// RUN: proofs %s -fno-builtin
// RUN: %json --dir O0/covpath-out --function 'runs_*' | show.py lines >lines && count 2 <lines && not grep -e - lines

#include <setjmp.h>
#include <ucontext.h>

int count;
jmp_buf place;
ucontext_t saved, helper;
char stack[65536];

void runs_setjmp(void) {
  int changed = 0;
  setjmp(place);
  if (changed) {
    ++count;
    return;
  }
  changed = 1;
  if (count++ == 0)
    longjmp(place, 1);
}
void nothing(void) {}
void runs_swapcontext(void) {
  int changed = 0;
  swapcontext(&saved, &helper);
  if (changed) {
    ++count;
    return;
  }
  changed = 1;
  if (count++ == 0)
    setcontext(&saved);
}

int main(void) {
  runs_setjmp();
  count = 0;
  getcontext(&helper);
  helper.uc_stack = (stack_t){stack, 0, sizeof stack};
  helper.uc_link = &saved;
  makecontext(&helper, nothing, 0);
  runs_swapcontext();
  return 0;
}
