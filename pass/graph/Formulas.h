// Finds which conditions `&&` and `||` join into one decision of MC/DC.

#pragma once

#include "graph/SourceGraph.h"

namespace covpath::pass {

struct SourceFormula {
  /// All but the description of its last operand, and `probesAll`.
  format::Formula formula;
  /// If the last operand is not branched on: its value, and the jump that hands
  /// that to a phi.
  llvm::Value *lastOperand = nullptr;
  llvm::Instruction *lastJump = nullptr;
};

/// Leaves out the decisions that are just one condition.
std::vector<SourceFormula> findFormulas(llvm::Function &function,
                                        const Roles &roles,
                                        const SourceGraph &graph);

} // namespace covpath::pass
