// Adds the checks by which the harness notices faults, such as the undefined
// arithmetic that the IR still shows.

#include "format/Harness.h"
#include "testgen/execute/Code.h"

#include "llvm/IR/IRBuilder.h"

#include <cmath>

using namespace llvm;

namespace covpath::testgen {
namespace {

Value *textConstant(IRBuilder<> &builder, StringRef text) {
  std::string name = ("covpath.text." + text).str();
  Value *known = builder.GetInsertBlock()->getModule()->getNamedGlobal(name);
  return known ? known : builder.CreateGlobalString(text, name);
}

void faultIf(IRBuilder<> &builder, Value *condition, StringRef what) {
  if (const auto *known = dyn_cast<Constant>(condition))
    if (known->isNullValue())
      return;
  callHook(builder, "covpath_check",
           {builder.CreateZExt(condition, builder.getInt32Ty()),
            textConstant(builder, what)});
}

void checkArithmetic(IRBuilder<> &builder, Instruction &operation) {
  Value *a = operation.getOperand(0), *b = operation.getOperand(1);
  unsigned width = a->getType()->getIntegerBitWidth();
  auto is = [&](Value *value, const APInt &number) {
    return builder.CreateICmpEQ(value, builder.getInt(number));
  };
  constexpr StringLiteral overflow = "signed integer overflow";
  if (operation.isShift()) {
    faultIf(builder, builder.CreateICmpUGE(b, builder.getIntN(width, width)),
            "a shift by too much, or by a negative amount");
  } else if (operation.isIntDivRem()) {
    faultIf(builder, builder.CreateIsNull(b), "division by zero");
    if (is_contained({Instruction::SDiv, Instruction::SRem},
                     operation.getOpcode()))
      faultIf(builder,
              builder.CreateAnd(is(a, APInt::getSignedMinValue(width)),
                                is(b, APInt::getAllOnes(width))),
              overflow);
  } else if (isa<OverflowingBinaryOperator>(operation) &&
             operation.hasNoSignedWrap()) {
    Intrinsic::ID checked = Intrinsic::smul_with_overflow;
    if (operation.getOpcode() != Instruction::Mul)
      checked = operation.getOpcode() == Instruction::Add
                    ? Intrinsic::sadd_with_overflow
                    : Intrinsic::ssub_with_overflow;
    faultIf(builder,
            builder.CreateExtractValue(
                builder.CreateBinaryIntrinsic(checked, a, b), 1),
            overflow);
  }
}

void checkConversion(IRBuilder<> &builder, Instruction &conversion) {
  Value *number = conversion.getOperand(0);
  bool isSigned = isa<FPToSIInst>(conversion);
  int width = conversion.getType()->getIntegerBitWidth();
  double limit = std::ldexp(1, isSigned ? width - 1 : width);
  auto constant = [&](double value) {
    return ConstantFP::get(number->getType(), value);
  };
  // One less than the least integer may round to that integer.
  Value *isLow = builder.CreateAnd(
      builder.CreateFCmpULE(number, constant(isSigned ? -limit - 1 : -1)),
      builder.CreateFCmpUNE(number, constant(isSigned ? -limit : 0)));
  faultIf(
      builder,
      builder.CreateOr(isLow, builder.CreateFCmpUGE(number, constant(limit))),
      "a floating-point value that its integer type cannot hold");
}

} // namespace

void guardCall(CallBase &call, bool stopsPrograms) {
  using format::harness::Reach;
  using ir::LibcFunction;
  StringRef name = ir::externalCallee(call);
  LibcFunction callee = ir::libcFunction(name);
  IRBuilder<> builder(&call);
  if (callee.operation == LibcFunction::FailAssertion && call.arg_size() != 0)
    callHook(builder, "covpath_assertion", call.getArgOperand(0));
  if (name.empty() || name.starts_with("llvm.") ||
      name.starts_with("covpath_") || callee.is(LibcFunction::Harmless) ||
      ir::returnsTwice(call) || call.doesNotReturn())
    return;
  Reach reach = stopsPrograms && callee.is(LibcFunction::Starts) ? Reach::Always
                : callee.is(LibcFunction::Deletes) ? Reach::IfDeniedOrMissing
                                                   : Reach::IfDenied;
  SmallVector<Value *> arguments{
      textConstant(builder, name),
      builder.getInt32(static_cast<uint32_t>(reach))};
  arguments.push_back(callHook(builder, "covpath_before_call", arguments,
                               builder.getInt32Ty()));
  if (auto *invoke = dyn_cast<InvokeInst>(&call))
    builder.SetInsertPoint(invoke->getNormalDest()->getFirstInsertionPt());
  else
    builder.SetInsertPoint(call.getNextNode());
  callHook(builder, "covpath_after_call", arguments);
}

bool canFault(const Instruction &instruction) {
  return instruction.getDebugLoc() &&
         (instruction.mayReadOrWriteMemory() || instruction.isBinaryOp() ||
          instruction.isTerminator() ||
          isa<FPToSIInst, FPToUIInst>(instruction));
}

void addPlace(IRBuilderBase &builder, uint32_t place) {
  builder
      .CreateStore(
          builder.getInt32(place),
          sharedField(builder, offsetof(format::harness::Shared, place)),
          /*isVolatile=*/true)
      ->setNoSanitizeMetadata();
}

void addCheck(Instruction &instruction) {
  IRBuilder<> builder(&instruction);
  if (isa<UnreachableInst>(instruction))
    faultIf(builder, builder.getTrue(),
            "it reaches code marked as unreachable");
  if (!instruction.getType()->isIntegerTy())
    return;
  if (instruction.isBinaryOp())
    checkArithmetic(builder, instruction);
  else if (isa<FPToSIInst, FPToUIInst>(instruction))
    checkConversion(builder, instruction);
}

} // namespace covpath::testgen
