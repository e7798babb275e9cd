int atoi(const char *), rand(void);
volatile int sink;

static int next(int n) { return n + 1; }

static int size(int n) {
  if (n < 2)
    return next(0);
  return n < 1 ? -1 : next(next(0));
}

int main(int argc, char **argv) {
  int n = atoi(argv[1]);
  for (int turns = n > 2 ? 8000 : 2; turns > 0; turns--)
    if (rand() & 256)
      sink++;
  return size(n) < 0;
}
