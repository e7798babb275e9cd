// As operators.c, for what is particular to C++.
enum class Level { Low, Middle, High };

// LCOV_EXCL_START
static int size(char) { return 1; }
static int size(int) { return 4; }
// LCOV_EXCL_STOP

Level levelOf(int n) { return n == size('a') ? Level::High : Level::Low; }

struct Counter {
  unsigned total{0};
  Level level = Level::Middle;

  Counter() : total(0) {}
  void add(int by, int times = 1) { total += by * times; }
};

template <typename T> T apart(T a, T b) { return-a+-b; }

int use(int n) {
  const int twice = 2;
  Counter counter;
  counter.add(n, 3);
  if (levelOf(n) == Level::High)
    counter.add(apart<int>(n, twice));
  return [&] { return static_cast<int>(counter.total) >> 1; }();
}
