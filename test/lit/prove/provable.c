// What real code holds.
// RUN: proofs %s

#include <math.h>
#include <setjmp.h>
#include <string.h>

void reach(void), other(void);
int unknown(void);
struct Item { int kind, size; struct Item *next; unsigned bits : 3; };
int global, second;

void repeats(int a) {
  if (a > 5) {
    other();
    if (a < 3)
      reach(); // DEAD
  }
}
void flag(int a) {
  int failed = 0;
  if (a < 0)
    failed = -1;
  other();
  if (failed && a > 0)
    reach(); // DEAD
}
void null_check(struct Item *item) {
  struct Item local, *chosen = item ? item : &local;
  if (!chosen)
    reach(); // DEAD
}
void at_least_once(int n) {
  int ran = 0;
  for (int i = 0; i < n; ++i)
    ran = 1, other();
  if (n > 0 && !ran)
    reach(); // DEAD
}
void masked(unsigned a) {
  switch (a & 1) {
  case 0: other(); break;
  case 1: unknown(); break;
  default:
    reach(); // DEAD
  }
}
void narrow(unsigned char byte, signed char small, unsigned size, struct Item *item) {
  if (byte > 255 || small + 1 > 128 || size < 0 || item->bits > 7)
    reach(); // DEAD
}
void read_twice(struct Item *item) {
  if (item->next->kind == 1 && global) {
    int local[2];
    local[unknown != 0] = strlen((char *)item);
    if (item->next->kind == 2 || !global)
      reach(); // DEAD
  }
}
void other_field(struct Item *item) {
  if (item->kind == 1) {
    item->size = 2;
    if (item->kind != 1 || item->size != 2)
      reach(); // DEAD
  }
}
void other_global(void) {
  global = 1, second = 2;
  if (global != 1)
    reach(); // DEAD
}
void copied(void) {
  struct Item zero = {0}, seven = {7, 1}, copy = seven;
  other();
  if (zero.next || copy.kind != 7)
    reach(); // DEAD
}
void floating(double x, float y, int n) {
  if ((x < 1 && x > 2) || (y > 1.0 && y < 0.5) || (x > 0 && isnan(x)) || fabs(x) < 0 ||
      (n > 0 && (double)n < 0.5))
    reach(); // DEAD
}
static int kind_of(const struct Item *item) { return item ? item->kind : -1; }
int is_small(int n) { return n >= 0 && n < 10; }
void helpers(struct Item *item, int n) {
  if ((kind_of(item) == 3 && !item) || (is_small(n) && n > 20))
    reach(); // DEAD
}
void across_loop(int n) {
  int i = 0, mode = 1;
  for (; i < n; ++i)
    if (unknown())
      mode = 2;
  if (i < 0 || (n >= 0 && i != n) || mode > 2)
    reach(); // DEAD
}
void long_loop(struct Item *item) {
  int i = 0, kind = item->kind;
  for (; i < 1000; ++i)
    item->size = i;
  if (i != 1000 || item->kind != kind)
    reach(); // DEAD
}
void short_loop(unsigned n) {
  unsigned sum = 0;
  for (unsigned i = 0; i < n % 5; ++i)
    sum += i;
  if (sum == 2)
    reach(); // DEAD
}
void last_of(struct Item *item) {
  struct Item *last = 0;
  if (!item)
    return;
  for (; item; item = item->next)
    last = item;
  if (!last)
    reach(); // DEAD
}
void jumps(int a) {
  jmp_buf place;
  if (setjmp(place) == 0 && a > 5 && a < 3)
    reach(); // DEAD
}
void threaded(const char *code, int a) {
  static void *labels[] = {&&step, &&stop};
  if (a < 0)
    return;
  goto *labels[*code++];
step:
  other();
  goto *labels[*code++];
stop:
  if (a < 0)
    reach(); // DEAD
}
void two_entries(int a) {
  if (a < 0)
    return;
  if (unknown())
    goto inside;
  while (unknown()) {
    other();
  inside:
    if (a < 0)
      reach(); // DEAD
  }
}
void written_nearby(const char *in, char *out) {
  if (*in == '"') {
    *out = '\\';
    if (*in == '\b')
      reach(); // DEAD
  }
}
void field_counter(struct { size_t offset, length; const char *text; } *buffer) {
  while (buffer->offset < buffer->length) {
    if (buffer->text[buffer->offset] > 32 && buffer->offset == buffer->length)
      reach(); // DEAD
    buffer->offset++;
  }
}
void merge(struct Item *a, struct Item *b) {
  if (!a || !b)
    return;
  while (a && b)
    if (unknown())
      a = a->next;
    else
      b = b->next;
  if (!a && !b)
    reach(); // DEAD
}
void tables(unsigned i) {
  static void (*const steps[])(void) = {other, reach, 0};
  static const short sizes[] = {4, 4, 8, 2};
  if (!steps[0] || sizes[i % 4] == 3 || (i == 2 && sizes[i] != 8))
    reach(); // DEAD
}
