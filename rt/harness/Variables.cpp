// The variables of a sequence of calls, and the freeing of those that it owns.
//
// Nothing declares who owns what. But an owner leads to all that it owns, so it
// leads to more blocks than any of those. The variables are therefore freed in
// that order, each only if an earlier one has not taken its memory along.

#include "Variables.h"

#include "Heap.h"

#include <algorithm>

namespace covpath::harness::variables {
namespace {

struct Variable {
  Holding holding;
  Cell value;
  size_t reach; ///< How many blocks it leads to.
};

Variable all[maxVariables];
uint32_t defined[maxVariables];
size_t definedCount;

size_t mark(const Variable &variable) {
  const Cell &value = variable.value;
  return variable.holding == Holding::Object
             ? heap::mark(value.pointer, value.size)
             : heap::mark(static_cast<const void *>(&value.pointer),
                          sizeof(void *));
}

/// What an object of C++ leads to, its destructor may need.
bool needsFreeing(const Variable &variable) {
  heap::clearMarks();
  for (uint32_t other : std::span(defined, definedCount))
    if (all[other].value.destroy && &all[other] != &variable)
      mark(all[other]);
  if (variable.holding == Holding::Object)
    return mark(variable) != 0;
  return heap::isLive(variable.value.pointer) &&
         !heap::isMarked(variable.value.pointer);
}

void freeOwned() {
  uint32_t owners[maxVariables];
  size_t count = 0;
  for (uint32_t number : std::span(defined, definedCount)) {
    Variable &variable = all[number];
    if (memory.destructors[number] == none || !isUsable(number))
      continue;
    heap::clearMarks();
    variable.reach = mark(variable);
    owners[count++] = number;
  }
  std::ranges::sort(owners, owners + count, {}, [](uint32_t number) {
    return std::pair(SIZE_MAX - all[number].reach, number);
  });
  for (uint32_t number : std::span(owners, count)) {
    if (!needsFreeing(all[number]))
      continue;
    memory.freed[memory.reply.freedCount++] = number;
    Cell operand = all[number].value, result{};
    if (covpath_invoke(memory.destructors[number], &operand, &result) == 0)
      stop(Stop::Fault, "it throws while it frees an object");
  }
}

} // namespace

void begin() {
  while (definedCount != 0)
    all[defined[--definedCount]] = {};
}

void define(uint32_t variable, Holding holding, const Cell &value) {
  all[variable] = {holding, value};
  defined[definedCount++] = variable;
}

void *pointerOf(uint32_t variable) { return all[variable].value.pointer; }

bool isUsable(uint32_t variable) {
  void *pointer = pointerOf(variable);
  // A handle may be a mere number, of which ASan knows nothing.
  return pointer && (reinterpret_cast<uint64_t>(pointer) >> 47 != 0 ||
                     __asan_address_is_poisoned(pointer) == 0);
}

void release(bool frees) {
  if (frees && heap::liveCount() != 0)
    freeOwned();
  for (size_t index = definedCount; index-- > 0;) {
    const Cell &value = all[defined[index]].value;
    if (!value.destroy)
      continue;
    value.destroy(value.pointer);
    __asan_poison_memory_region(value.pointer, value.size);
  }
}

} // namespace covpath::harness::variables
