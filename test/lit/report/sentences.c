// Open requirements read differently even where they share a place.
// RUN: %cc %s -o program && ./program
// RUN: covpath report --all | FileCheck %s
// RUN: covpath report --all | grep '^    .*sentences.c:' | sort | uniq -d | count 0
// RUN: %cc -gline-tables-only %s -o program && covpath clean && ./program
// RUN: covpath report --function in_macro --all | FileCheck %s --check-prefix=NAMELESS
// RUN: covpath report --all | grep '^    .*sentences.c:' | sort | uniq -d | count 0
enum kind { SMALL, LARGE };
struct list {
  struct list *next;
  int values[2];
};
#define VALID(list, i) ((list) != 0 && (list)->next->values[i] > 3)
int sink;

// CHECK-DAG: :[[@LINE+4]]: `list != NULL` (in VALID) is true, then `list->next->values[1] > 3` (in VALID) is false
// NAMELESS: :[[@LINE+3]]: the condition (in VALID) (1 of 2) is true, then the condition (in VALID) (2 of 2) is false
int in_macro(struct list *list) {
  sink++;
  if (VALID(list, 1))
    return 1;
  return 0;
}

// CHECK-DAG: :[[@LINE+2]]: `a` is true, then `b` (1 of 2) is false
// CHECK-DAG: :[[@LINE+1]]: `c` is true, then `b` (2 of 2) is true
int repeated(int a, int b, int c) { return (a && b) || (c && b) ? 1 : 2; }

// CHECK-DAG: :[[@LINE+4]]: `kind` is LARGE, then `sink > 1` is true (line [[@LINE+11]])
// CHECK-DAG: :[[@LINE+3]]: `kind` takes the default, then `sink > 1` is false
// CHECK-DAG: :[[@LINE+2]]: `kind` is LARGE, then line [[@LINE+9]] from column 10 runs
int choose(enum kind kind) {
  switch (kind) {
  case SMALL:
    return 0;
  case LARGE:
    sink++;
  }
  ;
  return sink > 1 ? 1 : 2;
}

// CHECK-DAG: :[[@LINE+1]]: no test calls `idle`
int idle(int a) {
  if (a)
    return 1;
  return 0;
}

int main(void) { return in_macro(0) + repeated(0, 0, 0) - 2 + choose(SMALL); }
