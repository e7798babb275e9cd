// Removes differences in the IR that would give one source several graphs.

#include "graph/Normalize.h"

#include "support/Symbols.h"

#include "llvm/ADT/SmallSet.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace covpath::pass {
namespace {

/// A call that the optimiser must remove, or the compiler complains.
bool isCompileTimeCheck(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call && (call->hasFnAttr("dontcall-error") ||
                  call->hasFnAttr("dontcall-warn"));
}

/// No test can choose the value of `__builtin_constant_p`. It may always be 0,
/// and without optimisation it is.
void settleConstantTests(Function &function) {
  SmallVector<Instruction *> tests;
  for (Instruction &instruction : instructions(function))
    if (isIntrinsic(&instruction, Intrinsic::is_constant))
      tests.push_back(&instruction);
  if (tests.empty() || any_of(instructions(function), isCompileTimeCheck))
    return;
  for (Instruction *test : tests)
    replaceAndRecursivelySimplify(test, ConstantInt::getFalse(test->getType()));
  for (bool changed = true; changed;) {
    changed = false;
    for (BasicBlock &block : function)
      changed |= ConstantFoldTerminator(&block);
    changed |= EliminateUnreachableBlocks(function);
  }
}

/// The places of the keywords `for`, `while` and `do`.
SmallSet<std::pair<unsigned, unsigned>, 8> loopStarts(Function &function) {
  SmallSet<std::pair<unsigned, unsigned>, 8> starts;
  for (BasicBlock &block : function)
    if (MDNode *loop = block.getTerminator()->getMetadata(LLVMContext::MD_loop);
        loop && loop->getNumOperands() > 1)
      if (const auto *start = dyn_cast<DILocation>(loop->getOperand(1)))
        starts.insert({start->getLine(), start->getColumn()});
  return starts;
}

bool isNegationOperator(const Function &callee) {
  ItaniumPartialDemangler demangler;
  std::string symbol = callee.getName().str();
  if (!callee.getName().contains("nt") ||
      demangler.partialDemangle(symbol.c_str()) || !demangler.isFunction())
    return false;
  std::unique_ptr<char, decltype(&std::free)> name(
      demangler.getFunctionBaseName(nullptr, nullptr), &std::free);
  return name && StringRef(name.get()) == "operator!";
}

/// Clang swaps a branch's targets for a built-in `!`, unless it is a loop's
/// whole test. Doing so for an overloaded one too gives all instances of a
/// template the same graph.
void swapOverloadedNegations(Function &function) {
  auto loops = loopStarts(function);
  for (BasicBlock &block : function) {
    auto *branch = dyn_cast<BranchInst>(block.getTerminator());
    auto *call = branch && branch->isConditional()
                     ? dyn_cast<CallBase>(branch->getCondition())
                     : nullptr;
    if (!call || !call->getCalledFunction() || !call->getDebugLoc() ||
        !branch->getDebugLoc() || branch->hasMetadata(LLVMContext::MD_loop) ||
        loops.contains({branch->getDebugLoc().getLine(),
                        branch->getDebugLoc().getCol()}) ||
        !isNegationOperator(*call->getCalledFunction()))
      continue;
    // The value that is tested now stands for the operand, after the sign.
    const DebugLoc &sign = call->getDebugLoc();
    IRBuilder<> builder(branch);
    builder.SetCurrentDebugLocation(
        DILocation::get(function.getContext(), sign.getLine(),
                        sign.getCol() + 1, sign.getScope()));
    branch->setCondition(builder.CreateNot(call));
    branch->swapSuccessors();
  }
}

} // namespace

void normalize(Function &function) {
  settleConstantTests(function);
  swapOverloadedNegations(function);
}

} // namespace covpath::pass
