// Finds the `&&` and `||` that clang computes as a value and then tests.
//
// Their arms meet in a phi of constants and the last operand. In the source
// each operand leads straight to the outcome, so the test is no decision, and
// the last operand is one.

#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

#include <optional>

namespace covpath::pass {

struct ShortCircuit {
  /// The phis, and the conversions between them and the test.
  llvm::SmallVector<llvm::Instruction *, 4> links;
  /// Null if the last operand is a constant.
  llvm::Value *lastOperand = nullptr;
  /// The jump from the last operand to its phi.
  llvm::Instruction *lastJump = nullptr;
};

std::optional<ShortCircuit> findShortCircuit(llvm::Value *condition);
/// Likewise, for one whose value may have any uses.
std::optional<ShortCircuit> findShortCircuitAt(llvm::PHINode &phi);

/// If `value` only negates or converts a truth value, returns that value.
llvm::Value *convertedTruth(const llvm::Value *value);

using KnownValues = llvm::DenseMap<const llvm::Value *, llvm::Constant *>;

/// Folds `value`, looking through such conversions. Null if it is not known.
llvm::ConstantInt *evaluate(llvm::Value *value,
                            const KnownValues &known = KnownValues());

} // namespace covpath::pass
