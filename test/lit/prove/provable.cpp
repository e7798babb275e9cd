// RUN: proofs %s

#include <string>
#include <vector>

void reach(), other();
struct Guard { Guard(); ~Guard(); };

void throughCleanups(int a) {
  bool left = false;
  for (int i = 0; i < 100; ++i) {
    Guard guard;
    std::string names[2];
    if (a > i) {
      left = true;
      break;
    }
    other();
  }
  if (left && a <= 0)
    reach(); // DEAD
}

void getters(const std::vector<int> &list, const std::string &text) {
  if ((list.empty() && list.size() > 0) || (text.size() > 3 && text.empty()))
    reach(); // DEAD
}

void inHandler(int a) {
  if (a < 0)
    return;
  int stage = 1;
  try {
    other();
    stage = 2;
    other();
    stage = 3;
  } catch (...) {
    if (stage == 2)
      reach();
    if (stage == 3 || a < 0)
      reach(); // DEAD
  }
}

// Every copy must agree.
template <typename T> void perCopy(T value) {
  if (value > 300)
    reach();
  if (value > 300 && value < 200)
    reach(); // DEAD
}
template void perCopy(char);
template void perCopy(int);
