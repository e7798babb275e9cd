// What the generated code and the sanitizers call.

#include "Harness.h"

#include <bit>
#include <cctype>
#include <cerrno>

using namespace covpath::harness;

namespace {

Reply &reply = covpath_shared.reply;

/// Such that the order of the results is that of the operands.
uint64_t rankOf(uint64_t bits, Operands operands) {
  constexpr uint64_t sign = uint64_t{1} << 63;
  if (operands == Operands::Floating && (bits & sign) != 0)
    return -bits;
  return operands == Operands::Unsigned ? bits : bits ^ sign;
}

bool isNumber(uint64_t bits) {
  return __builtin_isnan(std::bit_cast<double>(bits)) == 0;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): the sanitizers' names.
extern "C" {

[[gnu::weak]] const char *__asan_get_report_description();
[[gnu::weak]] void *__asan_get_report_address();
[[gnu::weak]] size_t __sanitizer_get_allocated_size(const void *);
[[gnu::weak]] int __sanitizer_get_ownership(const void *);
[[gnu::weak]] void
__ubsan_get_current_report_data(const char **kind, const char **message,
                                const char **file, unsigned *line,
                                unsigned *column, char **address);

void __asan_on_error() {
  reply.faultAddress = reinterpret_cast<uint64_t>(__asan_get_report_address());
  die(__asan_get_report_description());
}

void __ubsan_on_report() {
  const char *kind = nullptr, *message = nullptr, *file = nullptr;
  unsigned column = 0;
  char *address = nullptr;
  __ubsan_get_current_report_data(&kind, &message, &file, &reply.line, &column,
                                  &address);
  copyText(reply.file, file);
  die(message);
}

static int64_t heapBytes = 0;

void __sanitizer_malloc_hook(const void *block, size_t size) {
  heapBytes += isWatched ? size : 0;
  if (isWatched && heapBytes > static_cast<int64_t>(maxHeapBytes))
    die("out-of-memory");
  if (isWatched && onAllocate)
    onAllocate(block, size);
}

void __sanitizer_free_hook(const void *block) {
  if (!isWatched || __sanitizer_get_ownership(block) == 0)
    return;
  heapBytes -= __sanitizer_get_allocated_size(block);
  if (onFree)
    onFree(block);
}
// NOLINTEND(readability-identifier-naming)

void covpath_phase(Phase phase) {
  reply.phase = phase;
  if (phase != Phase::Over)
    heapBytes = reply.visitCount = 0;
  // What the predicate compares says nothing about the function.
  while (phase == Phase::Function && reply.comparedCount != 0)
    shared.comparisons[shared.compared[--reply.comparedCount]].relations = 0;
}

void covpath_illegal() { stop(Stop::Illegal, ""); }
void covpath_check(uint32_t isFault, const char *what) {
  if (isFault != 0 && isWatched)
    stop(Stop::Fault, what);
}
void covpath_assertion(const char *text) { stop(Stop::Assertion, text); }

/// These two stand round a call that may reach outside the process. The first
/// returns `errno`, for the second.
int covpath_before_call(const char *callee, uint32_t reach) {
  if (isWatched && static_cast<Reach>(reach) == Reach::Always)
    stop(Stop::Blocked, callee);
  int before = errno;
  errno = 0;
  return before;
}

void covpath_after_call(const char *callee, uint32_t reach, int before) {
  if (isWatched && (errno == EACCES || errno == EPERM ||
                    (errno == ENOENT &&
                     static_cast<Reach>(reach) == Reach::IfDeniedOrMissing)))
    stop(Stop::Blocked, callee);
  errno = errno == 0 ? before : errno;
}

/// It takes a `std::type_info`.
void covpath_threw(const char *const *type) {
  reply.stop = Stop::Threw;
  copyText(reply.detail, type ? type[1] : "");
}

void covpath_step(uint32_t block) {
  if (!isWatched)
    return;
  uint8_t &counter = reply.counters[block % counterCount];
  counter += counter != UINT8_MAX ? 1 : 0;
  if (++reply.steps > shared.request.maxSteps)
    stop(Stop::TooLong, "");
}

/// Returns a number for the call.
uint32_t covpath_enter() { return reply.visitCount; }

void covpath_visit(uint32_t call, uint32_t function, uint32_t node) {
  if (isWatched && reply.visitCount < maxVisits)
    shared.visits[reply.visitCount++] = {call, function, node};
}

void covpath_event(uint32_t site, uint64_t value) {
  if (shared.request.isTracing && isWatched && reply.eventCount < maxEvents)
    shared.events[reply.eventCount++] = {site, reply.visitCount, value};
}

/// Returns whether the comparison must give the opposite result.
uint32_t covpath_compare(uint32_t id, uint32_t kind, uint64_t left,
                         uint64_t right) {
  auto operands = static_cast<Operands>(kind);
  if (!isWatched ||
      (operands == Operands::Floating && !(isNumber(left) && isNumber(right))))
    return 0;
  uint64_t a = rankOf(left, operands), b = rankOf(right, operands);
  int relation = (a >= b ? 1 : 0) + (a > b ? 1 : 0);
  uint64_t gap = a > b ? a - b : b - a;
  Comparison &seen = shared.comparisons[id];
  if (seen.relations == 0)
    shared.compared[reply.comparedCount++ % maxComparisons] = id;
  if (seen.relations == 0 || seen.left == seen.right) {
    seen.left = left;
    seen.right = right;
  }
  if ((seen.relations >> relation & 1) == 0 || gap < seen.gaps[relation])
    seen.gaps[relation] = gap;
  seen.relations |= 1 << relation;
  return id == shared.request.flipped && reply.phase == Phase::Function &&
         static_cast<Relation>(relation) == shared.request.flippedAt;
}

/// What to add to the time, or to a process's id: in one program, over a year.
uint64_t covpath_drift() { return shared.fill == firstFill ? 0 : 40'000'001; }

/// Takes the result of `strcmp` or its kin, of which only the sign is
/// specified. One program gives glibc's result, and the other ASan's.
int covpath_order(int result, const unsigned char *a, const unsigned char *b,
                  uint32_t ignoresCase) {
  if (result == 0 || shared.fill != firstFill)
    return (result > 0 ? 1 : 0) - (result < 0 ? 1 : 0);
  for (;; ++a, ++b)
    if (int gap = ignoresCase != 0 ? tolower(*a) - tolower(*b) : *a - *b)
      return gap;
}
}
