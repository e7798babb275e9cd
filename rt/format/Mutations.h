// What each mutation does to the IR. The plugin compiles mutants with these
// functions, and the prover reasons about them with the same ones.

#pragma once

#include "format/Anchors.h"
#include "format/Sites.h"

#include "llvm/IR/IRBuilder.h"

namespace covpath::format {

/// What a two-way decision tests: the condition of a branch or a select, or
/// what the jump from the last operand of `&&` or `||` hands to its phi. Null
/// if a jump hands on no such value.
inline llvm::Use *conditionUse(llvm::Instruction &decision) {
  auto *jump = llvm::dyn_cast<llvm::BranchInst>(&decision);
  if (!jump || jump->isConditional())
    return &decision.getOperandUse(0);
  llvm::Use *use = nullptr;
  for (llvm::PHINode &phi : jump->getSuccessor(0)->phis())
    if (phi.getType()->isIntegerTy(1))
      use = &phi.getOperandUse(phi.getBasicBlockIndex(jump->getParent()));
  return use;
}

/// The site's value, and then whatever else its mutations need.
using SiteInputs = llvm::SmallVector<llvm::Value *, 4>;

/// Puts what `choose` returns in the place of a site's value. `at` is the
/// site's instruction, and its kind must come before `Connective`.
inline void
replaceValue(llvm::Instruction &at, const Site &site,
             llvm::IRBuilderBase &builder,
             llvm::function_ref<llvm::Value *(const SiteInputs &)> choose) {
  if (site.kind <= SiteKind::TableRead) {
    SiteInputs inputs{&at};
    if (site.kind == SiteKind::Unary)
      inputs.push_back(at.getOperand(site.operand));
    else if (site.kind != SiteKind::TableRead)
      inputs.append(at.op_begin(),
                    at.op_begin() + (site.kind == SiteKind::Operator ? 2 : 3));
    auto uses = llvm::to_vector<4>(llvm::make_pointer_range(at.uses()));
    builder.SetInsertPoint(at.getNextNode());
    builder.SetCurrentDebugLocation(at.getDebugLoc());
    llvm::Value *chosen = choose(inputs);
    for (llvm::Use *use : uses)
      use->set(chosen);
    return;
  }
  llvm::Use &use = site.kind == SiteKind::Condition
                       ? *conditionUse(at)
                       : at.getOperandUse(site.operand);
  builder.SetInsertPoint(&at);
  SiteInputs inputs{use.get()};
  // To drop an assignment is to store what was there.
  if (llvm::is_contained(site.mutations, Mutation::Drop))
    inputs.push_back(
        builder.CreateAlignedLoad(use->getType(), at.getOperand(1),
                                  llvm::cast<llvm::StoreInst>(at).getAlign()));
  // An offset that clang knew to be positive may now be negative.
  if (site.kind == SiteKind::Offset)
    at.dropPoisonGeneratingFlags();
  use.set(choose(inputs));
}

namespace detail {

inline llvm::Value *changedNumber(llvm::IRBuilderBase &builder,
                                  Mutation mutation, llvm::Value *value) {
  llvm::Type *type = value->getType();
  int step = mutation == Mutation::PlusOne ? 1 : -1;
  if (mutation == Mutation::Zero)
    return llvm::Constant::getNullValue(type);
  if (type->isFloatingPointTy())
    return builder.CreateFAdd(value, llvm::ConstantFP::get(type, step));
  llvm::Value *one = llvm::ConstantInt::get(type, 1);
  return step == 1 ? builder.CreateAdd(value, one)
                   : builder.CreateSub(value, one);
}

inline llvm::Value *otherOperation(llvm::IRBuilderBase &builder,
                                   const llvm::Instruction &at,
                                   Mutation mutation, llvm::Value *a,
                                   llvm::Value *b) {
  using enum llvm::CmpInst::Predicate;
  using enum llvm::Instruction::BinaryOps;
  // In the order of `Mutation`; each for signed, unsigned and floating values.
  constexpr llvm::CmpInst::Predicate predicates[][3] = {
      {ICMP_SLT, ICMP_ULT, FCMP_OLT}, {ICMP_SLE, ICMP_ULE, FCMP_OLE},
      {ICMP_SGT, ICMP_UGT, FCMP_OGT}, {ICMP_SGE, ICMP_UGE, FCMP_OGE},
      {ICMP_EQ, ICMP_EQ, FCMP_OEQ},   {ICMP_NE, ICMP_NE, FCMP_UNE}};
  // C does not allow a negative number to be shifted left, so none is shifted
  // right in its place.
  constexpr llvm::Instruction::BinaryOps operations[][3] = {
      {Add, Add, FAdd}, {Sub, Sub, FSub}, {Mul, Mul, FMul}, {SDiv, UDiv, FDiv},
      {Shl, Shl},       {LShr, LShr},     {And, And},       {Or, Or}};
  const auto *test = llvm::dyn_cast<llvm::CmpInst>(&at);
  bool isSigned = test ? test->isSigned() : at.getOpcode() == SRem;
  size_t row = static_cast<size_t>(mutation);
  size_t column = a->getType()->isFloatingPointTy() ? 2 : isSigned ? 0 : 1;
  return test ? builder.CreateCmp(predicates[row][column], a, b)
              : builder.CreateBinOp(
                    operations[row - std::size(predicates)][column], a, b);
}

} // namespace detail

/// The site's value under one mutation. Of `at`, only the kind of operation
/// matters.
inline llvm::Value *mutatedValue(llvm::IRBuilderBase &builder,
                                 const llvm::Instruction &at, const Site &site,
                                 Mutation mutation, SiteInputs inputs) {
  llvm::Value *value = inputs[0];
  if (mutation <= Mutation::Or)
    return detail::otherOperation(builder, at, mutation, inputs[1], inputs[2]);
  if (changesNumber(mutation) && site.kind != SiteKind::Operator)
    return detail::changedNumber(builder, mutation, value);
  if (changesNumber(mutation)) {
    llvm::Value *&constant = inputs[1 + site.operand];
    constant = detail::changedNumber(builder, mutation, constant);
    if (const auto *test = llvm::dyn_cast<llvm::CmpInst>(&at))
      return builder.CreateCmp(test->getPredicate(), inputs[1], inputs[2]);
    return builder.CreateBinOp(llvm::cast<llvm::BinaryOperator>(at).getOpcode(),
                               inputs[1], inputs[2]);
  }
  if (site.kind == SiteKind::MultiplyAdd) {
    llvm::Value *product = builder.CreateFMul(inputs[1], inputs[2]);
    return mutation == Mutation::Negate
               ? builder.CreateFSub(product, inputs[3])
               : builder.CreateFSub(inputs[3], product);
  }
  if (mutation == Mutation::True || mutation == Mutation::False)
    return llvm::ConstantInt::get(value->getType(),
                                  mutation == Mutation::True ? 1 : 0);
  if (mutation != Mutation::Negate)
    return inputs[1];
  return site.kind == SiteKind::Condition ? builder.CreateNot(value)
                                          : builder.CreateNeg(value);
}

/// Whether two numbers or pointers differ in any bit.
inline llvm::Value *differs(llvm::IRBuilderBase &builder, llvm::Value *a,
                            llvm::Value *b) {
  llvm::Type *type = a->getType();
  if (type->isFloatingPointTy())
    type = builder.getIntNTy(type->getScalarSizeInBits());
  llvm::Value *bits = builder.CreateBitCast(a, type);
  return builder.CreateICmpNE(bits, builder.CreateBitCast(b, type));
}

} // namespace covpath::format
