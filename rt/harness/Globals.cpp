// Puts the library's global variables back between two sequences of calls.

#include "Globals.h"

#include "Heap.h"

#include <cstdlib>

namespace {
struct Global {
  char *start;
  uint64_t size;
};
} // namespace

// NOLINTBEGIN(readability-identifier-naming): the names of ASan and of the
// generated code.
extern "C" {
int __sanitizer_get_ownership(const void *);
/// It ends with a null pointer.
extern const Global covpath_state[];
}
// NOLINTEND(readability-identifier-naming)

namespace covpath::harness::globals {
namespace {

char *saved;

/// Calls `visit` with each variable, its saved bytes and its number.
void forEach(auto visit) {
  char *bytes = saved;
  for (const Global *global = covpath_state; global->start; ++global) {
    visit(*global, bytes, global - covpath_state);
    bytes += (global->size + 7) & ~uint64_t{7};
  }
}

bool holdsBlock(const char *bytes, uint64_t size) {
  const auto *words = reinterpret_cast<const void *const *>(bytes);
  for (uint64_t index = 0; index < size / sizeof(void *); ++index)
    if (__sanitizer_get_ownership(words[index]) != 0)
      return true;
  return false;
}

} // namespace

void restore() {
  if (saved)
    return forEach([](const Global &global, const char *bytes, uint64_t) {
      __builtin_memcpy(global.start, bytes, global.size);
    });
  uint64_t size = 1;
  for (const Global *global = covpath_state; global->start; ++global)
    size += global->size + 7;
  saved = static_cast<char *>(malloc(size));
  forEach([](const Global &global, char *bytes, uint64_t) {
    __builtin_memcpy(bytes, global.start, global.size);
  });
}

Changes changes() {
  Changes all{};
  forEach([&](const Global &global, const char *bytes, uint64_t number) {
    if (__builtin_memcmp(global.start, bytes, global.size) == 0)
      return;
    all.bits |= uint64_t{1} << number % 64;
    all.isForGood |= holdsBlock(bytes, global.size);
  });
  return all;
}

uint64_t markBlocks() {
  uint64_t count = 0;
  forEach([&](const Global &global, const char *, uint64_t) {
    count += heap::mark(global.start, global.size);
  });
  return count;
}

} // namespace covpath::harness::globals
