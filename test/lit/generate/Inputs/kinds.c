#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define SIDE 3
typedef enum { RED = 1, GREEN, BLUE = -7 } colour;
typedef struct {
  unsigned read : 1, mode : 3;
  int level : 4;
} flags;
struct point { float x, y; };
struct person {
  const char *name;
  char initials[4];
  struct { short year; } born;
  struct point home;
  long class;
};

int warmth(colour c) {
  switch (c) {
  case RED: return 2;
  case BLUE: return 0;
  default: return 1;
  }
}

flags raise_level(flags f) {
  if (f.read && f.mode == 5 && f.level < -2)
    f.level = 7;
  return f;
}

struct point middle(struct point a, struct point b) {
  if (a.x == b.x + 12.5f)
    return a;
  return (struct point){(a.x + b.x) / 2, (a.y + b.y) / 2};
}

struct person older(struct person who) {
  if (who.name && strcmp(who.name, "Ada?\?/\"*/") == 0 && who.initials[1] == 'L' &&
      who.born.year == 1815)
    who.born.year--;
  return who;
}

int trace(int grid[SIDE][SIDE]) { return grid[2][2] > 40 ? grid[0][0]++ : 0; }

int corner(const int (*rows)[4]) {
  for (int i = 0; i < 5; ++i)
    if (rows[i][3] == 9)
      return i;
  return -1;
}

long dot(size_t n, const short *a, const short *b) {
  long sum = 0;
  for (size_t i = 0; i < n; ++i)
    if (a[i] != b[i])
      sum += a[i] * b[i];
  return sum;
}

void reverse(int *items, int length) {
  if (!items || length < 0)
    return;
  for (int i = 0; i < length / 2; ++i) {
    int item = items[i];
    items[i] = items[length - 1 - i];
    items[length - 1 - i] = item;
  }
}

void shout(char *text) {
  for (; *text; ++text)
    if (*text >= 'a' && *text <= 'z')
      *text -= 32;
}

bool spell(unsigned digit, char *word, size_t size) {
  if (digit != 7 || size < 6)
    return false;
  strcpy(word, "seven");
  return true;
}

int zeros(const void *data, size_t size) {
  return size > 3 && ((const char *)data)[3] == '!' ? 1 : 0;
}

char *copy_of(const char *text) { return text[0] == '#' ? NULL : strdup(text); }

const int *larger(const int *a, const int *b) {
  if (*a == *b)
    return NULL;
  return *a > *b ? a : b;
}

int skip_blanks(const char *text, const char **end) {
  int count = 0;
  while (text[count] == ' ')
    ++count;
  *end = text + count;
  return count;
}

long double halve(long double x) { return x > 100 ? x / 2 : x; }

int extremes(int64_t low, uint64_t high, double ratio) {
  if (ratio != ratio)
    return 2;
  return low == INT64_MIN && high == UINT64_MAX ? 1 : 0;
}

int answer(void) { return 42; }

int count_stars(const char *from, const char *to) {
  int stars = 0;
  for (; from < to; ++from)
    if (*from == '*')
      ++stars;
  return stars;
}

void put_dot(char **cursor) {
  if (**cursor != 0)
    *(*cursor)++ = '.';
}
