// Makes sure that the tests pass in any order, though they share one process.

#include "testgen/sequences/select/Selection.h"

using namespace llvm;

namespace covpath::testgen::sequences {
namespace {

/// Of the tests that change the same globals, the first few run before each
/// other test, and the rest before a sample.
constexpr size_t fullyTried = 3, sampleSize = 40;

} // namespace

void dropOrderDependent(Runner &runner, std::vector<Test> &tests) {
  BitVector dropped(tests.size());
  auto run = [&](size_t index, bool keepsGlobals) {
    return runner.run(tests[index].calls,
                      {.isExact = true, .keepsGlobals = keepsGlobals});
  };
  std::map<uint64_t, std::vector<size_t>> changers;
  for (size_t index : seq(tests.size()))
    if (uint64_t changed = run(index, false).changedGlobals)
      changers[changed].push_back(index);
  for (const auto &[changed, group] : changers) {
    for (auto [rank, changer] : enumerate(group)) {
      size_t stride =
          rank < fullyTried ? 1 : divideCeil(tests.size(), sampleSize);
      BitVector hurt(tests.size());
      for (size_t index = rank % stride; index < tests.size();
           index += stride) {
        if (dropped[index] || dropped[changer])
          continue;
        run(changer, false);
        Outcome outcome = run(index, true);
        hurt[index] = outcome.kind != Outcome::Clean ||
                      !outcome.passes(tests[index].checks);
      }
      // Whichever loses fewer tests.
      if (hurt.count() * stride < group.size())
        dropped |= hurt;
      else if (hurt.any())
        dropped.set(changer);
    }
  }
  // This also finds what stays in the heap, or in the C library.
  auto order = to_vector(seq(tests.size()));
  for (int turn = 0; turn < 2; ++turn) {
    std::ranges::reverse(order);
    runner.run({}, {.isFresh = true});
    for (size_t index : order)
      if (!dropped[index] && !run(index, true).passes(tests[index].checks)) {
        dropped.set(index);
        runner.run({}, {.isFresh = true});
      }
  }
  size_t next = 0;
  std::erase_if(tests, [&](const Test &) { return dropped[next++]; });
}

} // namespace covpath::testgen::sequences
