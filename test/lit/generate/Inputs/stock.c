#include "stock.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

struct item {
  item *next;
  char *name;
  int count;
  unit kind;
};
struct stock {
  item *first;
  int size;
};

static int limit;

int stock_open(stock **result, const char *name) {
  if (!result || strcmp(name, "closed") == 0)
    return -1;
  *result = calloc(1, sizeof(stock));
  return *result ? 0 : -2;
}

void item_free(item *one) {
  free(one->name);
  free(one);
}

void stock_free(stock *shelf) {
  for (item *one = shelf->first, *next; one; one = next) {
    next = one->next;
    item_free(one);
  }
  free(shelf);
}

item *item_new(const char *name, int count, unit kind) {
  item *one = malloc(sizeof(item));
  if (!one)
    return NULL;
  *one = (item){NULL, strdup(name), count, kind};
  if (!one->name) {
    free(one);
    return NULL;
  }
  return one;
}

unit item_unit(const item *one) { return one->kind == UNIT_LITRE ? UNIT_KILO : one->kind; }

static int is_full(const stock *shelf) {
  if (limit > 0 && shelf->size >= limit)
    return 1;
  return 0;
}

int stock_add(stock *shelf, item *one) {
  if (one->count < 0 || is_full(shelf))
    return 0;
  one->next = shelf->first;
  shelf->first = one;
  ++shelf->size;
  return 1;
}

item *stock_find(const stock *shelf, const query *wanted) {
  for (item *one = shelf->first; one; one = one->next)
    if (one->count >= wanted->least && wanted->prefix && one->name[0] == wanted->prefix[0])
      return one;
  return NULL;
}

int stock_each(const stock *shelf, int (*visit)(const item *)) {
  for (const item *one = shelf->first; one; one = one->next)
    if (visit(one))
      return 1;
  return 0;
}

char *stock_list(const stock *shelf, unsigned flags) {
  char *text = malloc(32);
  if (text)
    sprintf(text, "%s%d", flags & STOCK_SORTED ? "sorted " : "",
            (flags & STOCK_COUNTS) && shelf->first ? shelf->first->count : shelf->size);
  return text;
}

int stock_load(stock *shelf, FILE *file) {
  int letter = fgetc(file);
  if (ferror(file))
    return -1;
  return letter == '#' ? shelf->size : -2;
}

int stock_load_file(stock *shelf, const char *filename) {
  FILE *file = fopen(filename, "r");
  if (!file)
    return -3;
  int result = stock_load(shelf, file);
  fclose(file);
  return result;
}

int stock_checksum(const void *data, size_t size) {
  const unsigned char *bytes = data;
  if (size > 1 && bytes[0] == '/')
    return 1000 / (bytes[1] - '0');
  return (int)size;
}

void stock_show(const stock *shelf) { printf("%d items\n", shelf->size); }
long stock_stamp(const stock *shelf) { return time(NULL) + shelf->size; }
long stock_address(const stock *shelf) { return (long)shelf; }

void report_init(report *out) { *out = (report){NULL, 0}; }

int report_printf(report *out, const char *format, ...) {
  if (!out->bytes && !(out->bytes = calloc(8, 1)))
    return -1;
  va_list values;
  va_start(values, format);
  out->used = (size_t)vsnprintf(out->bytes, 8, format, values);
  va_end(values);
  return out->used < 8 ? 0 : 1;
}

void report_release(report *out) { free(out->bytes); }

void stock_set_limit(int most) { limit = most; }
int stock_limit(void) { return limit; }
int stock_weigh(long double (*scales)[2], __int128 grams) { return scales && grams > 0; }
