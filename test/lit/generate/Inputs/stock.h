#ifndef STOCK_H
#define STOCK_H

#include <stddef.h>
#include <stdio.h>

#define STOCK_SORTED 1
#define STOCK_COUNTS 4

typedef struct stock stock;
typedef struct item item;
typedef enum { UNIT_PIECE, UNIT_KILO, UNIT_LITRE } unit;
typedef struct {
  const char *prefix;
  int least;
} query;
typedef struct {
  char *bytes;
  size_t used;
} report;

int stock_open(stock **result, const char *name);
void stock_free(stock *shelf);
item *item_new(const char *name, int count, unit kind);
void item_free(item *one);
unit item_unit(const item *one);
/* Takes the item over, if it returns 1. */
int stock_add(stock *shelf, item *one);
item *stock_find(const stock *shelf, const query *wanted);
int stock_each(const stock *shelf, int (*visit)(const item *));
char *stock_list(const stock *shelf, unsigned flags);
int stock_load(stock *shelf, FILE *file);
int stock_load_file(stock *shelf, const char *filename);
int stock_checksum(const void *data, size_t size);
void stock_show(const stock *shelf);
long stock_stamp(const stock *shelf);
long stock_address(const stock *shelf);

void report_init(report *out);
int report_printf(report *out, const char *format, ...);
void report_release(report *out);

void stock_set_limit(int limit);
int stock_limit(void);
int stock_weigh(long double (*scales)[2], __int128 grams);

#endif
