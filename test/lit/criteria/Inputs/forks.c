int atoi(const char *);
volatile int sink;
#define FORK(bit) if (bits >> (bit) & 1) sink++;
#define FOUR(bit) FORK(bit) FORK(bit + 1) FORK(bit + 2) FORK(bit + 3)
int forks(int bits) {
  FOUR(0) FOUR(4) FOUR(8) FOUR(12)
  return 0;
}

int main(int count, char **words) {
  for (int turns = count > 2 ? atoi(words[2]) : 0; turns > 0; turns--)
    sink++;
  return forks(atoi(words[1]));
}
