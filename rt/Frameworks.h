// Follows the tests that Unity and cmocka run, and how each of them ends.

#pragma once

#include "format/Trace.h"

namespace covpath::rt {

/// `state` is Unity's global struct, or null. `line` is that of the test that
/// is about to run.
void watchUnity(const void *state, uint64_t line);
/// Once that test has run. Unknown if no test was watched.
format::CaseEnding unityEnding();

/// Points `*tests` to a copy of cmocka's array in which each test is a case,
/// from its setup to its teardown, unless the skip list names it.
void wrapCmockaTests(const void **tests, size_t count);

} // namespace covpath::rt
