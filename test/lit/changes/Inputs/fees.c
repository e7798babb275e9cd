#include <stdio.h>
#include <unistd.h>

static int rate(int count) {
  return count > 9 ? 8 : 10;
}

int price(int count, int code) {
  int total = count % 100 * rate(count);

  int fee = 0;

  return total + fee;
}

static int stock = 0;

void restock(void) {
  stock = 5;
}

void sell(void) {
  stock -= 1;
}

void show(void) { printf("%d left\n", stock); }

int ticket(void) {
  int number = getpid();

  return number;
}
