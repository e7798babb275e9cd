#include <stdbool.h>
#include <stddef.h>

bool increasing(const int *values, size_t count, int wanted) {
  for (size_t i = 1; i < count; ++i)
    if (values[i - 1] >= values[i])
      return false;
  return true;
}
