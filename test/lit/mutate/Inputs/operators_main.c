#include <stdio.h>

struct box { int size; unsigned flag : 1; char name[8]; };
extern int calls;
int order(int, unsigned), sums(int, int), choose(int);
unsigned bits(unsigned);
double line(double, double);
const char *fill(struct box *, const char *);

int main(void) {
  static struct { char before[8]; struct box box; } room;
  for (int a = -1; a < 7; a += 2) {
    printf("%d ", order(a, a % 3 + 1));
    printf("%d %u %d %g\n", sums(a, 1), bits(a), choose(a), line(a, 2));
  }
  const char *text = fill(&room.box, &"abcde"[2]);
  printf("%d %s\n", calls, text ? text : "none");
  fwrite(&room, sizeof room, 1, stdout);
}
