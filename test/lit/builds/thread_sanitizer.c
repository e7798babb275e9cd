// Threads that share probes are no race, and a real race is still found.
// RUN: %cc -O2 -fsanitize=thread %s -o program
// RUN: setarch -R ./program
// RUN: %json | show.py open | FileCheck %s
// CHECK: work: 0-1-3{{$}}
// RUN: exits 66 setarch -R ./program race | FileCheck %s --check-prefix=RACE
// RACE: data race
// RACE: global 'shared'
#include <pthread.h>
volatile int shared;

void *work(void *target) {
  for (int i = 0; i < 700000; i++)
    *(volatile int *)target += i & 1;
  return 0;
}
int main(int argc, char **argv) {
  pthread_t thread;
  int own[2] = {0};
  pthread_create(&thread, 0, work, argc > 1 ? (int *)&shared : &own[0]);
  work(argc > 1 ? (int *)&shared : &own[1]);
  return pthread_join(thread, 0);
}
