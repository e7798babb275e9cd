// Makes sure that the tests pass in any order, though they share one process.

#include "testgen/sequences/select/Selection.h"

using namespace llvm;

namespace covpath::testgen::sequences {
namespace {

/// Of the tests that change the same globals, so many run before each test.
constexpr size_t triedPerGroup = 3;

} // namespace

void dropOrderDependent(Runner &runner, std::vector<Test> &tests) {
  BitVector dropped(tests.size());
  auto run = [&](size_t index, bool keepsGlobals) {
    return runner.run(tests[index].calls,
                      {.isExact = true, .keepsGlobals = keepsGlobals});
  };
  auto passesNow = [&](size_t index) {
    return run(index, true).passes(tests[index].checks);
  };
  std::map<uint64_t, std::vector<size_t>> changers;
  for (size_t index : seq(tests.size()))
    if (uint64_t changed = run(index, false).changedGlobals)
      changers[changed].push_back(index);
  for (const auto &[changed, group] : changers) {
    BitVector hurt(tests.size());
    for (size_t changer : ArrayRef(group).take_front(triedPerGroup))
      for (size_t index : seq(tests.size()))
        if (!dropped[index] && !hurt[index]) {
          run(changer, false);
          hurt[index] = !passesNow(index);
        }
    if (hurt.count() <= group.size())
      dropped |= hurt;
    else
      for (size_t changer : group)
        dropped.set(changer);
  }
  // This also finds what stays in the heap, or in the C library.
  auto order = to_vector(seq(tests.size()));
  for (int turn = 0; turn < 2; ++turn) {
    std::ranges::reverse(order);
    runner.run({}, {.isFresh = true});
    for (size_t index : order)
      if (!dropped[index] && !passesNow(index)) {
        dropped.set(index);
        runner.run({}, {.isFresh = true});
      }
  }
  size_t next = 0;
  std::erase_if(tests, [&](const Test &) { return dropped[next++]; });
}

} // namespace covpath::testgen::sequences
