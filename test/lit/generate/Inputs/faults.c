#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int overruns(const int *items, int count) {
  return count == 3 ? items[count] : 0;
}

int hangs(int n) {
  while (n == 12)
    ;
  return n;
}

int shifts(int n) { return n == -5 ? n << 1 : 0; }

int exits(int n) {
  if (n == 8)
    exit(3);
  return n;
}

int hoards(int n) {
  while (n == 9)
    memset(malloc(1 << 24), 1, 1);
  return n;
}

int recurses(int n) {
  volatile char frame[4096];
  frame[0] = 1;
  return n == 4 ? recurses(n) + frame[0] : 0;
}

int forgets(int n) {
  int result;
  if (n > 0)
    result = 1;
  return result;
}

int remembers(int n) {
  static int calls;
  ++calls;
  return n > 0 ? calls : -calls;
}

int litters(int n) {
  FILE *file = fopen("litter", "w");
  fclose(file);
  return n > 0 ? 1 : 0;
}

int guarded(int n) {
  assert(n > 500 && n % 7 == 0);
  return n > 600 ? 1 : 0;
}

int scribbles(const char *text) {
  if (text[0] == 'x')
    *(char *)text = 'x';
  return 0;
}

int orders(const char *text) { return strcmp(text, "m"); }

long time(long *);
int dates(int n) { return n == 6 ? (int)(time(0) / 86400) : 0; }

int level;
void raises(void) { level = 9; }
int reads(int n) { return n > level ? 1 : 0; }
