// Nothing here is dead.
// RUN: proofs %s

#include <coroutine>
#include <cstdlib>

int count, allocations;
void reach() { ++count; }

// The handler enters a cycle in its middle, and so does the loop before it.
static void fail() { throw 1; }
void intoCycle(int start) {
  int turns = 0;
  try {
    fail();
  } catch (...) {
    goto second;
  }
first:
  if (turns == 2)
    reach();
second:
  if (++turns < 4)
    goto first;
}

// The optimiser may drop the allocation.
void *operator new(std::size_t size) { return ++allocations, std::malloc(size); }
void operator delete(void *block) noexcept { std::free(block); }
void elided() {
  allocations = 0;
  delete new int;
  if (allocations == 0)
    reach();
}

// Another thread may resume it.
struct Task {
  struct promise_type {
    Task get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};
thread_local int own;
Task moves() {
  int *before = &own;
  co_await std::suspend_always();
  if (before != &own)
    reach();
}

int main() { intoCycle(0), elided(); }
