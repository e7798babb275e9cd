// Watches what a sequence of calls allocates. Like a leak checker, it takes any
// word that holds an address within a block for a pointer to that block.

#include "Heap.h"

#include "Harness.h"

#include <algorithm>
#include <cerrno>
#include <cstring>

// NOLINTBEGIN(readability-identifier-naming): ASan's names.
extern "C" {
void *__interceptor_malloc(size_t);
void *__interceptor_calloc(size_t, size_t);
void *__interceptor_realloc(void *, size_t);
}
// NOLINTEND(readability-identifier-naming)

namespace covpath::harness::heap {
namespace {

struct Live {
  const char *start;
  size_t size;
  bool isMarked;
  bool isLeaf; ///< It is known to hold no pointer.
};

constexpr size_t maxLive = 1 << 14;
Live live[maxLive];
Live *pending[maxLive];
size_t count;
bool isSorted;

void add(const void *block, size_t size) {
  if (pauses > 0)
    return;
  if (count == maxLive)
    die("out-of-memory");
  live[count++] = {static_cast<const char *>(block), size};
  isSorted = false;
}

void remove(const void *block) {
  for (size_t index = count; index-- > 0;) {
    if (live[index].start == block) {
      live[index] = live[--count];
      isSorted = false;
      return;
    }
  }
  hasFreedOlder |= pauses == 0;
}

Live *holderOf(const void *address) {
  if (!isSorted) {
    std::ranges::sort(live, live + count, {}, &Live::start);
    for (size_t index = 0; index < count; ++index)
      live[index].isLeaf = false;
    isSorted = true;
  }
  const char *at = static_cast<const char *>(address);
  if (count == 0 || at < live->start ||
      at > live[count - 1].start + live[count - 1].size)
    return nullptr;
  Live *block =
      std::ranges::upper_bound(live, live + count, at, {}, &Live::start) - 1;
  return at == block->start || at < block->start + block->size ? block
                                                               : nullptr;
}

bool mustFail() {
  if (!isWatched || pauses > 0)
    return false;
  ++allocationCount;
  if (untilFailure == 0)
    return false;
  if (--untilFailure != 0)
    return false;
  errno = ENOMEM;
  return true;
}

} // namespace

uint32_t untilFailure, allocationCount;
bool hasFreedOlder;

void begin() {
  onAllocate = add;
  onFree = remove;
  count = pauses = untilFailure = 0;
  hasFreedOlder = false;
}

size_t liveCount() { return count; }

bool isLive(const void *address) {
  const Live *block = holderOf(address);
  return block && block->start == address;
}

size_t mark(const void *start, size_t size) {
  size_t marked = 0;
  auto scan = [&](const void *bytes, size_t length) {
    bool isLeaf = true;
    const auto *words = static_cast<const void *const *>(bytes);
    for (size_t index = 0; index < length / sizeof(void *); ++index) {
      Live *block = holderOf(words[index]);
      isLeaf &= !block;
      if (block && !block->isMarked) {
        block->isMarked = true;
        pending[marked++] = block;
      }
    }
    return isLeaf;
  };
  scan(start, size);
  for (size_t next = 0; next < marked; ++next)
    if (Live &block = *pending[next]; !block.isLeaf)
      block.isLeaf = scan(block.start, block.size);
  return marked;
}

bool isMarked(const void *address) {
  const Live *block = holderOf(address);
  return block && block->isMarked;
}

void clearMarks() {
  for (size_t index = 0; index < count; ++index)
    live[index].isMarked = false;
}

} // namespace covpath::harness::heap

// A written test replaces the same functions, so it counts as the harness does.
using covpath::harness::heap::mustFail;
#pragma GCC visibility push(default)
extern "C" {
void *malloc(size_t size) noexcept {
  return mustFail() ? nullptr : __interceptor_malloc(size);
}
void *calloc(size_t count, size_t size) noexcept {
  return mustFail() ? nullptr : __interceptor_calloc(count, size);
}
void *realloc(void *block, size_t size) noexcept {
  return mustFail() ? nullptr : __interceptor_realloc(block, size);
}
char *strndup(const char *text, size_t most) noexcept {
  size_t size = strnlen(text, most);
  char *copy = static_cast<char *>(calloc(size + 1, 1));
  return copy ? static_cast<char *>(memcpy(copy, text, size)) : nullptr;
}
char *strdup(const char *text) noexcept { return strndup(text, strlen(text)); }
}
#pragma GCC visibility pop
