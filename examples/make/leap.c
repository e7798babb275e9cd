/* Prints how many days a year has. */
#include <stdio.h>
#include <stdlib.h>

static int days_in(int year) {
  if (year % 400 == 0)
    return 366;
  if (year % 4 == 0 && year % 100 != 0)
    return 366;
  return 365;
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fputs("usage: leap YEAR\n", stderr);
    return 2;
  }
  printf("%d\n", days_in(atoi(argv[1])));
  return 0;
}
