#include <stdio.h>
#include "shop.h"

static const int rates[] = {0, 7, 19};
int limit = 100;

int price(int count) {
  int total = count * UNIT;
  if (count > 9)
    total -= 5;
  for (int more = 20; more < count; ++more)
    total -= 1;
  return total;
}

int tax(int kind) { return rates[kind]; }

int weight(const struct item *item) { return item->grams; }

int first_letter(const char *path) {
  FILE *file = fopen(path, "r");
  int letter = fgetc(file);
  fclose(file);
  return letter;
}
