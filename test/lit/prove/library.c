// What the C library's functions do, and what one function shows by itself.
// RUN: proofs %s

#include <ctype.h>
#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void reach(void) __attribute__((noreturn)), other(void), keep(int *);

void lengths(char *text, char *more) {
  if (strlen(text) > 3 && strlen(text) < 2)
    reach(); // DEAD
  if (text[0] != 0 && strlen(text) == 0)
    reach(); // DEAD
  size_t size = strlen(text);
  more[0] = 0;
  if (strlen(text) != size)
    reach();
}
void compares(const char *text) {
  if (strcmp(text, "on") == 0 && text[0] != 'o')
    reach(); // DEAD
  if (strcmp(text, "on") == 0)
    reach();
}
void letters(int c) {
  if (isdigit(c) && (c < '0' || isalpha(c)))
    reach(); // DEAD
  if ((isspace)(c) && c == 'x')
    reach(); // DEAD
  if (c == 'A' && (tolower)(c) != 'a')
    reach(); // DEAD
  if (c == 'I' && (tolower)(c) != 'i')
    reach();
  if (c == 200 && !isalpha(c)) {
    setlocale(LC_ALL, "");
    if (isalpha(c))
      reach();
  }
}
void allocates(long *old, int *error) {
  *old = 1;
  long *fresh = malloc(sizeof *fresh);
  if (!fresh)
    reach();
  *fresh = 2;
  if (*old != 1)
    reach(); // DEAD
  long *zeros = calloc(4, sizeof *zeros);
  if (zeros && zeros[2] != 0)
    reach(); // DEAD
  keep((int *)zeros);
  errno = *error = 0;
  keep(malloc(*old));
  if (errno != 0)
    reach();
}
void prints(char *to, int *count) {
  *count = 0;
  sprintf(to, "abc%n", count);
  if (*count != 0)
    reach();
}

void dereferences(int *p, int *q, int c) {
  *p = 1;
  if (!p)
    reach(); // DEAD
  if (c)
    *q = 1;
  if (!q)
    other();
  *q = 2;
}
void escapes(int turns) {
  int local = 1, looped;
  other();
  if (local != 1)
    reach(); // DEAD
  keep(&local);
  local = 1;
  other();
  if (local != 1)
    reach();
  while (turns-- > 0) {
    looped = 1;
    other();
    if (looped != 1)
      reach();
    keep(&looped);
  }
}

struct scanner { unsigned char *at; unsigned long column; };
void steps(struct scanner *s) {
  if (*s->at != ' ')
    return;
  s->column++;
  if (*s->at >= 128)
    reach(); // DEAD
  if (*s->at == '!')
    reach();
}
