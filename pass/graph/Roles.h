// Sorts a function's instructions into the programmer's code, the programmer's
// decisions, and what the compiler added.
//
// A mistake here makes the graph less like the source, but never makes it
// false: edges come from walking the real control flow between the code.

#pragma once

#include "graph/HiddenBranches.h"
#include "graph/ScopeExits.h"
#include "graph/ShortCircuits.h"

namespace covpath::pass {

class Roles {
public:
  /// `optimizing` says whether clang was asked to, which changes its IR.
  Roles(llvm::Function &function, bool optimizing);

  const Layout &layout() const { return blockOrder; }
  const ScopeExits &scopeExits() const { return exits; }

  bool isCode(const llvm::Instruction &instruction) const {
    return code.contains(&instruction);
  }
  /// Makes a node of an instruction that would not be one.
  void promote(const llvm::Instruction &instruction) {
    code.insert(&instruction);
  }

  /// Every decision is code.
  bool isDecision(const llvm::Instruction &instruction) const;
  /// What a two-way decision tests; null for anything else.
  llvm::Value *testedValue(const llvm::Instruction &instruction) const;

  /// The `&&` or `||` whose value a branch or a select tests; or null.
  const ShortCircuit *circuitTestedBy(const llvm::Instruction &test) const {
    auto found = circuits.find(&test);
    return found == circuits.end() ? nullptr : &found->second;
  }

  /// The hidden branch that `terminator` starts, if it encloses no decision.
  const Region *regionAt(const llvm::Instruction &terminator) const;

  /// Whether the value of `phi` decides a later jump.
  bool steers(const llvm::PHINode &phi) const {
    return links.contains(&phi) || exits.isSlot(&phi);
  }

  /// Whether control may go elsewhere during `instruction`: to other measured
  /// code, or away for good.
  bool mayLeave(const llvm::Instruction &instruction) const;
  bool neverReturns(const llvm::Instruction &instruction) const;

  /// The first instruction of each catch handler that the programmer wrote.
  llvm::ArrayRef<llvm::Instruction *> handlers() const { return handlerStarts; }

private:
  void findHandlers();
  void findCoroutineMachinery();
  void addShortCircuit(llvm::Instruction &test, llvm::Value *condition);
  void findRegions();
  void findCode();
  void markCode(const llvm::Instruction &root);
  bool isCircuitTest(const llvm::Instruction *test) const {
    return circuits.count(test) != 0;
  }
  bool isMachinery(const llvm::Instruction &instruction) const;
  bool isFallOffTrap(const llvm::Instruction &instruction) const;
  bool breakUpShortCircuits();

  llvm::Function &function;
  bool optimizing;
  Layout blockOrder;
  ScopeExits exits;
  llvm::SmallVector<llvm::Instruction *> handlerStarts;
  llvm::DenseSet<const llvm::Instruction *> code, machinery, links;
  llvm::DenseMap<const llvm::Instruction *, ShortCircuit> circuits;
  llvm::DenseMap<const llvm::Instruction *, llvm::Value *> lastOperands;
  llvm::DenseMap<const llvm::Instruction *, Region> regions;
};

/// The indirect branch that `instruction` jumps to, if it is a `goto *p`.
llvm::IndirectBrInst *computedGoto(const llvm::Instruction &instruction);

bool returnsTwice(const llvm::Instruction &instruction);

/// The first instruction that runs once `call` has returned.
llvm::Instruction *afterCall(llvm::Instruction &call);

} // namespace covpath::pass
