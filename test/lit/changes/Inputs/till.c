#include <stdio.h>
#include <stdlib.h>
#include "shop.h"

static int weigh(void) {
  struct item item = {.grams = 3};
  return weight(&item);
}

int main(int argc, char **argv) {
  switch (argv[1][0]) {
  case 'p':
    return printf("%d\n", price(atoi(argv[1] + 1))) < 0;
  case 't':
    return tax(1) < 0;
  case 'w':
    return weigh() != 3;
  case 'l':
    return limit < 0;
  default:
    return first_letter("data/letters") < 0;
  }
}
