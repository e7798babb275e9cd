// Follows the tests that Unity and cmocka run, and how each of them ends.

#include "Frameworks.h"

#include "Cases.h"
#include "Skips.h"
#include "System.h"
#include "cpu/Entries.h"

#include <utility>

namespace covpath::rt {

using format::CaseEnding;

namespace {

/// The words of Unity's struct as far as its counters, in any configuration.
using UnityWords = std::array<uint64_t, 8>;

struct {
  const UnityWords *state;
  UnityWords before;
  uint64_t line;
} unity;

struct CmockaTest {
  const char *name;
  void (*test)(void **);
  int (*setUp)(void **), (*tearDown)(void **);
  void *state;
};

struct {
  const CmockaTest *originals, *running;
  bool hasReturned;
  std::array<CmockaTest, COVPATH_STUB_COUNT> wrapped;
} cmocka;

/// Given both a setup and a teardown, cmocka fails a test whose setup leaks. So
/// a test that has only a setup gets no teardown.
bool mayTearDown(const CmockaTest &test) {
  return test.tearDown || !test.setUp;
}

/// A test that fails or skips leaves by `longjmp`.
void runCmockaTest(void **state) {
  cmocka.running->test(state);
  cmocka.hasReturned = true;
  if (!mayTearDown(*cmocka.running))
    endCase(CaseEnding::Passed);
}

int tearDownCmockaTest(void **state) {
  int status = cmocka.running->tearDown ? cmocka.running->tearDown(state) : 0;
  CaseEnding ending =
      cmocka.hasReturned ? CaseEnding::Passed : CaseEnding::Abandoned;
  endCase(status == 0 ? ending : CaseEnding::Failed);
  return status;
}

} // namespace

extern "C" int covpathSetUp(void **state, uint32_t index) {
  cmocka.running = &cmocka.originals[index];
  cmocka.hasReturned = false;
  beginCase(format::FrameworkCase, cmocka.running->name);
  if (cmocka.running->setUp)
    return cmocka.running->setUp(state);
  runCmockaTest(state);
  return 0;
}

void watchUnity(const void *state, uint64_t line) {
  unity.state = static_cast<const UnityWords *>(state);
  unity.line = line;
  for (size_t i = 0; state && i < unity.before.size(); ++i)
    unity.before[i] = (*unity.state)[i];
}

/// The test's line comes after two names and perhaps two details. The numbers
/// of tests, of failures and of ignored tests follow it.
CaseEnding unityEnding() {
  const UnityWords *now = std::exchange(unity.state, nullptr);
  if (!now)
    return CaseEnding::Unknown;
  auto growth = [&](size_t word) { return (*now)[word] - unity.before[word]; };
  for (size_t line : {4, 2}) {
    if ((*now)[line] != unity.line || growth(line + 1) != 1)
      continue;
    if (growth(line + 2) != 0)
      return CaseEnding::Failed;
    return growth(line + 3) != 0 ? CaseEnding::Skipped : CaseEnding::Passed;
  }
  // The fixture's filter has left it out.
  return growth(3) == 0 && growth(5) == 0 ? CaseEnding::Skipped
                                          : CaseEnding::Unknown;
}

void wrapCmockaTests(const void **tests, size_t count) {
  if (count > cmocka.wrapped.size() || isInCase())
    return;
  cmocka.originals = static_cast<const CmockaTest *>(*tests);
  for (size_t i = 0; i < count; ++i) {
    const CmockaTest &original = cmocka.originals[i];
    CmockaTest &test = cmocka.wrapped[i];
    copyBytes(&test, &original, sizeof(test));
    // cmocka passes over an entry that has no name.
    if (isSkipped(original.name))
      test.name = nullptr;
    if (!test.name || !original.test)
      continue;
    char *stub = covpathSetUpStubs + i * COVPATH_STUB_SIZE;
    if (original.setUp)
      test.setUp = reinterpret_cast<int (*)(void **)>(stub);
    test.test = original.setUp ? runCmockaTest
                               : reinterpret_cast<void (*)(void **)>(stub);
    if (mayTearDown(original))
      test.tearDown = tearDownCmockaTest;
  }
  *tests = cmocka.wrapped.data();
}

} // namespace covpath::rt
