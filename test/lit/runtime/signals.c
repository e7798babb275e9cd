// Handlers interrupt the program and the runtime alike, some on a stack of
// their own and some never to return. No call is lost and no path is invented.
// RUN: for level in -O0 -O2; do %cc $level %s -o program; covpath clean; \
// RUN:   COVPATH_ORDER=full ./program >handled; \
// RUN:   %json --function same_way --function handler | show.py covered | %exactly; \
// RUN:   covpath trace --function handler --format json | show.py calls >calls; \
// RUN:   grep -x 'complete: True' calls; grep -c handler calls | diff handled -; \
// RUN:   if grep resumed calls; then false; fi; \
// RUN: done
// CHECK: same_way: 0-1-3 0-2-3 1-3-4 2-3-5
// CHECK-NEXT: handler: 0-1 0-2
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
volatile int sink, handled;
sigjmp_buf restart;
char stack[65536];

int same_way(int a) {
  if (a)
    sink++;
  else
    sink--;
  if (a)
    return 1;
  return 0;
}
void handler(int number) {
  same_way(1);
  if (++handled % 50 == 0)
    siglongjmp(restart, 1);
}

int main(void) {
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, 0);
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_ONSTACK}, 0);
  if (!sigsetjmp(restart, 1))
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, 0);
  while (handled < 300)
    same_way(0);
  signal(SIGALRM, SIG_IGN);
  printf("%d\n", handled);
  return 0;
}
