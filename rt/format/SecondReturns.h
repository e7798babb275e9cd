// The calls after which the plugin and the prover must both expect control to
// appear again.

#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace covpath::format {

/// Clang gives these no `returns_twice` under `-fno-builtin`, and never gives
/// it to `swapcontext`, whose saved context can be resumed many times.
constexpr bool isKnownToReturnTwice(std::string_view callee) {
  constexpr std::array names{"__sigsetjmp", "_setjmp", "getcontext",
                             "savectx",     "setjmp",  "sigsetjmp",
                             "swapcontext", "vfork"};
  return std::ranges::find(names, callee) != names.end();
}

} // namespace covpath::format
