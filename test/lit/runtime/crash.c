// A crash between two checkpoints loses at most the last 16 nodes, and covers
// nothing that lies beyond it.
// RUN: env STATUS=139 measure %s 'covered lines' | FileCheck %s
// RUN: env STATUS=139 CRITERION=node measure %s sizes | FileCheck %s --check-prefix=NODES
volatile int sink;
int *volatile nowhere;
#define STAY if (sink) return 1;
#define FIVE STAY STAY STAY STAY STAY

// NODES: main: 43 nodes, 42 edges, 43 requirements, 16 covered
// CHECK: main: 0-2 2-4 {{.*}} 28-30 | [[@LINE+2]]+ [[@LINE+3]]- [[@LINE+4]]- [[@LINE+5]]-
int main(void) {
  FIVE FIVE FIVE FIVE
  *nowhere = 1;
  STAY
  return 0;
}
