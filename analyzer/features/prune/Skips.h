// What a pruning means for the runners: what to tell them, and what it saves.

#pragma once

#include "prune/Pruning.h"

namespace covpath::prune {

/// The names that `skipArgument` takes.
std::vector<std::string> runnerNames();

/// The name that stands for covpath's own skip list, which is a file.
inline constexpr llvm::StringLiteral ownRunner = "skip";

/// The text of that list.
std::string ownSkipList(const suite::Tests &tests, const Pruning &pruning);

/// One argument that makes a runner skip dropped tests, and never a kept one.
/// The notes say which it cannot skip, and call them `kind`.
Expected<std::string> skipArgument(StringRef runner, const suite::Tests &tests,
                                   const Pruning &pruning, Notes &notes,
                                   const std::string &kind = "dropped");

/// The cases that the skip list for this framework names.
std::vector<std::string> skippedCases(format::FrameworkId framework,
                                      const suite::Tests &tests,
                                      const Pruning &pruning);

/// Where cases share a process in ordinary use, only their own time counts, and
/// not the start-up that `covpath run` repeated for each.
struct Savings {
  bool isKnown = false; ///< `covpath run` timed some test.
  uint64_t totalMicroseconds = 0, savedMicroseconds = 0;
  /// Dropped tests that no option can skip, as where their program runs them
  /// all.
  size_t unskippable = 0;
  std::vector<std::string> runners; ///< Those that can skip a dropped test.
};

/// The time is what `runner`'s list saves, or all lists together if it is
/// empty.
Savings savingsOf(const suite::Tests &tests, const Pruning &pruning,
                  StringRef runner);

} // namespace covpath::prune
