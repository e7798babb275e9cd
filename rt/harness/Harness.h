// What the parts of the harness share.

#pragma once

#include "format/Harness.h"

extern "C" {
// NOLINTNEXTLINE(readability-identifier-naming): the generated code names it.
extern covpath::format::harness::Shared covpath_shared;
}

namespace covpath::harness {

using namespace format::harness;

/// Only the thread that makes the call is watched, and only during it.
extern thread_local bool isWatched;

void copyText(char (&to)[256], const char *from);

/// Leaves the call at once.
[[noreturn]] void stop(Stop why, const char *detail);

/// Ends the worker, whose state can no longer be trusted.
[[noreturn]] void die(const char *detail);

} // namespace covpath::harness
