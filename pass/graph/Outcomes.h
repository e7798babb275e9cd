// Lists the ways on from one piece of the programmer's code.

#pragma once

#include "format/Map.h"
#include "graph/Walk.h"

namespace covpath::pass {

/// A successor of a terminator, by its index.
struct Exit {
  llvm::Instruction *terminator;
  unsigned successor;
};

struct Outcome {
  Destination destination;
  /// The edges of the IR that stand for it. None if it is the only outcome, or
  /// if its decision does not branch: a select, a last operand or a `goto *p`.
  llvm::SmallVector<Exit, 1> exits;
  std::vector<format::Case> cases;
  bool isDefault = false;
};

/// A two-way decision has two outcomes, true first. The outcomes of any other
/// all have different destinations, and a switch's default comes last.
std::vector<Outcome> listOutcomes(const Roles &roles, llvm::Instruction &code);

} // namespace covpath::pass
