/* Code with each kind of mutant. None of its mutants has undefined behaviour on
 * the inputs of tests/operators_main.c, so each has one right verdict. */
#include <string.h>
#define TWICE(x) ((x) + (x))
#define LIMIT 5

static const unsigned char table[] = {1, 2, 255};
struct box { int size; unsigned flag : 1; char name[8]; };
int calls;

static int count(int by) { return calls += by; }

int order(int a, unsigned b) {
  if (a < 2 || !b)
    return a == -1;
  if ((a >= LIMIT) && b <= 3 && count(1) > 2)
    calls++;
  return !(a != 4);
}

int sums(int a, int b) {
  a -= b * a - TWICE(b);
  b = -a % 4;
  count(count(b));
  return a / 2;
}

unsigned bits(unsigned a) {
  a ^= ~a >> 30;
  return a << 1 & 0x6 | a;
}

int choose(int c) {
  switch (c) {
  case 1:
  case LIMIT: return table[c / LIMIT + 0 * 1 ? 2 : 1];
  default: return 'a';
  }
}

double line(double a, double x) { return a - x * 0.5; }

const char *fill(struct box *b, const char *text) {
  int size = 2;
  b->flag = 1;
  b->name[2] = *--text;
  char *end = b->name + 3; memset(end, 'x', 1);
  b->size = size;
  return text;
}
