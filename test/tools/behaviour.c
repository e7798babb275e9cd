/* Prints a hash of what the functions of exercises.c give for many inputs. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct box {
  int left, top, right, bottom;
};
int sign(long);
const char *league_leader(int, int, int, int, int, int);
unsigned classify(uint16_t, uint16_t, uint16_t);
int days_in_month(int, int);
double shipping_cost(double, bool);
bool collide(struct box, const struct box *);
int find_sorted(const int *, size_t, int);
int nth_position(const char *, char, int);
int command_code(const char *);
int best_lap(const int (*)[10], int *, int *);
bool checksum_matches(uint32_t);
long mean(const short *, size_t);

static uint64_t hash;
static void add(long value) { hash = hash * 1000003 + (uint64_t)value; }
static int pick(int low, int high) { return low + rand() % (high - low + 1); }

static void try_numbers(void) {
  int n[8];
  for (int i = 0; i < 8; ++i)
    n[i] = pick(-2, 5);
  add(sign(n[0]));
  add(*league_leader(n[0], n[1], n[2], n[3], n[4], n[5]));
  add(classify(n[0] + 2, n[1] + 2, n[2] + 2));
  add(days_in_month(pick(-8, 8) * 100 + n[0], pick(-1, 14)));
  add((long)(1000 * shipping_cost(pick(-4, 280) / 4.0, n[0] & 1)));
  add(collide((struct box){n[0], n[1], n[2], n[3]},
              &(struct box){n[4], n[5], n[6], n[7]}));
  add(checksum_matches(n[0] == 0 ? 759103227 : (uint32_t)rand()));
}

static void try_lists(void) {
  static const char *const starts[] = {"", "quit", "set ", "sez", "r"};
  int count = pick(1, 6), times[6][10], driver, lap;
  int *values = malloc(count * sizeof *values);
  short *shorts = malloc(count * sizeof *shorts);
  char text[16] = "", line[32];
  for (int i = 0; i < count; ++i) {
    values[i] = shorts[i] = pick(0, 5);
    text[i] = pick('a', 'c');
  }
  for (int i = 0; i < 60; ++i)
    times[i / 10][i % 10] = pick(0, 30);
  snprintf(line, sizeof line, "%s%s", starts[pick(0, 4)], text + 1);
  add(find_sorted(values, count - pick(0, 1), pick(0, 5)));
  add(nth_position(text, 'b', pick(-1, 3)));
  add(command_code(line));
  add(best_lap(times, &driver, &lap));
  add(10 * driver + lap);
  add(mean(shorts, count));
  free(values);
  free(shorts);
}

int main(void) {
  for (int round = 0; round < 20000; ++round) {
    try_numbers();
    try_lists();
  }
  printf("%llx\n", (unsigned long long)hash);
}
