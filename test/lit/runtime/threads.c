// Each of 200 threads keeps its own order. Threads that have ended hand their
// files on, so 2,000 more need few.
// RUN: %cc -O2 %s -pthread -o program && ./program
// RUN: covpath trace --function pick --format json | show.py calls >calls
// RUN: grep -c 'pick 0-1$' calls | FileCheck %s --match-full-lines
// RUN: grep -c 'pick 0-2$' calls | FileCheck %s --match-full-lines
// CHECK: 11000
// RUN: grep -x 'complete: True' calls
// RUN: test "$(grep pick calls | sort -u | wc -l)" = 2200
// RUN: test "$(ls covpath-out/traces | wc -l)" -lt 260
//
// Once the budget for exact order is spent, no thread loses a requirement.
// RUN: covpath clean && ./program long
// RUN: %json --function pick | show.py open | grep -x 'pick: complete'
// RUN: covpath trace --function main --format json | show.py calls | grep -x 'complete: False'
#include <pthread.h>
#include <stdint.h>
pthread_barrier_t barrier;
int turns = 10;

__attribute__((noinline)) int pick(intptr_t number) {
  static volatile int zero;
  if (number % 2)
    return zero;
  return 1;
}
void *brief(void *number) {
  for (int i = 0; i < turns; i++)
    pick((intptr_t)number);
  return 0;
}
void *together(void *number) {
  pthread_barrier_wait(&barrier);
  return brief(number);
}

int main(int argc, char **argv) {
  pthread_t threads[200];
  turns = argc > 1 ? 5000 : 10;
  pthread_barrier_init(&barrier, 0, 200);
  for (intptr_t i = 0; i < 200; i++)
    pthread_create(&threads[i], 0, together, (void *)i);
  for (int i = 0; i < 200; i++)
    pthread_join(threads[i], 0);
  for (intptr_t i = 0; i < 2000; i++) {
    pthread_create(threads, 0, brief, (void *)i);
    pthread_join(threads[0], 0);
  }
  return 0;
}
