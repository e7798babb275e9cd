#include <assert.h>
#include <stddef.h>

int find_sorted(const int *values, size_t count, int wanted) {
  for (size_t i = 1; i < count; ++i)
    assert(values[i - 1] < values[i]);
  for (size_t i = 0; i < count; ++i)
    if (values[i] == wanted)
      return (int)i;
  return -1;
}
