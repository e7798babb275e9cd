// Follows control from one piece of the programmer's code to the next, through
// jumps, cleanups and hidden branches.

#pragma once

#include "graph/Roles.h"

namespace covpath::pass {

/// An unconditional branch or a return, on the way to a destination.
struct PassedJump {
  const llvm::Instruction *at;
  bool followsCall;
  /// False where several outcomes of a switch are one edge, and some lack it.
  bool isOnEveryWay = true;
};

struct Destination {
  enum Kind : uint8_t {
    Code,      ///< `at` is the next code.
    Return,    ///< The function returns.
    NoReturn,  ///< A call never returns, or the way is marked unreachable.
    EmptyLoop, ///< `at` is a jump in a loop that holds no code.
    Unknown    ///< A jump's target could not be told.
  };
  Kind kind = Unknown;
  llvm::Instruction *at = nullptr;
  bool passesCall = false; ///< Such as a destructor's.
  std::vector<PassedJump> jumps;
};

/// Starts with `first` itself.
Destination walkFrom(const Roles &roles, llvm::Instruction &first);
/// Starts once `instruction` has run. It must not be a decision.
Destination walkPast(const Roles &roles, llvm::Instruction &instruction);
/// Starts on an edge, with the values in `known` given.
Destination walkEdge(const Roles &roles, llvm::BasicBlock &from,
                     llvm::BasicBlock &to, KnownValues known = KnownValues());

} // namespace covpath::pass
