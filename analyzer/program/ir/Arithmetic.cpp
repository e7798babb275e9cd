// The meaning of LLVM's instructions that only compute a value.

#include "ir/Arithmetic.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

#include <cmath>
#include <map>

using namespace llvm;
using covpath::logic::Op;
using covpath::logic::signBit;
using covpath::logic::Terms;

namespace covpath::ir {
namespace {

Op operationOf(unsigned opcode) {
  static const std::map<unsigned, Op> operations{
      {Instruction::Add, Op::Add},   {Instruction::Sub, Op::Sub},
      {Instruction::Mul, Op::Mul},   {Instruction::UDiv, Op::UDiv},
      {Instruction::SDiv, Op::SDiv}, {Instruction::URem, Op::URem},
      {Instruction::SRem, Op::SRem}, {Instruction::Shl, Op::Shl},
      {Instruction::LShr, Op::LShr}, {Instruction::AShr, Op::AShr},
      {Instruction::And, Op::And},   {Instruction::Or, Op::Or},
      {Instruction::Xor, Op::Xor},   {Instruction::FAdd, Op::FAdd},
      {Instruction::FSub, Op::FSub}, {Instruction::FMul, Op::FMul},
      {Instruction::FDiv, Op::FDiv}};
  return operations.at(opcode);
}

Term isNumber(Terms &terms, Term value) {
  return terms.apply(Op::FEqual, value, value);
}

/// The sign and the payload of a NaN are not specified.
Datum withAnyNaN(Terms &terms, Term result) {
  unsigned width = terms.widthOf(result);
  Term bits = terms.variable(width);
  Term nan = terms.ite(isNumber(terms, bits),
                       terms.constant(width, logic::quietNaN(width)), bits);
  return {terms.ite(isNumber(terms, result), result, nan)};
}

/// `exact` is ignored: clang puts it only on the difference of two pointers.
Datum integerOperation(Terms &terms, const Instruction &instruction, Term a,
                       Term b) {
  unsigned opcode = instruction.getOpcode(), width = terms.widthOf(a);
  Datum result{terms.apply(operationOf(opcode), a, b)};
  auto poisonIf = [&](Term condition) {
    result.poison = terms.either(result.poison, condition);
  };
  if (instruction.isShift())
    poisonIf(terms.negate(terms.apply(Op::ULess, b, width)));
  if (instruction.isIntDivRem())
    poisonIf(terms.apply(Op::Equal, b, 0));
  if (opcode == Instruction::SDiv || opcode == Instruction::SRem) {
    Term isLeast = terms.apply(Op::Equal, a, signBit(width));
    poisonIf(terms.both(isLeast, terms.apply(Op::Equal, b, UINT64_MAX)));
  }
  if (opcode == Instruction::Add || opcode == Instruction::Sub ||
      opcode == Instruction::Mul) {
    if (instruction.hasNoSignedWrap())
      poisonIf(withOverflow(terms, opcode, true, a, b).second);
    if (instruction.hasNoUnsignedWrap())
      poisonIf(withOverflow(terms, opcode, false, a, b).second);
  } else if (!isa<PossiblyExactOperator>(instruction) &&
             instruction.hasPoisonGeneratingFlags()) {
    poisonIf(terms.variable(1));
  }
  return result;
}

Term compareIntegers(Terms &terms, CmpInst::Predicate predicate, Term a,
                     Term b) {
  if (predicate == CmpInst::ICMP_EQ)
    return terms.apply(Op::Equal, a, b);
  if (ICmpInst::isGT(predicate))
    std::swap(a, b);
  else if (!ICmpInst::isLT(predicate))
    return terms.negate(
        compareIntegers(terms, CmpInst::getInversePredicate(predicate), a, b));
  return terms.apply(CmpInst::isSigned(predicate) ? Op::SLess : Op::ULess, a,
                     b);
}

/// The predicate's bits stand for equal, greater, less and unordered.
Term compareFloats(Terms &terms, unsigned predicate, Term a, Term b) {
  if ((predicate & CmpInst::FCMP_UNO) != 0)
    return terms.negate(
        compareFloats(terms, ~predicate & CmpInst::FCMP_ORD, a, b));
  Term result = Term::False;
  if ((predicate & CmpInst::FCMP_OEQ) != 0)
    result = terms.apply(Op::FEqual, a, b);
  if ((predicate & CmpInst::FCMP_OGT) != 0)
    result = terms.either(result, terms.apply(Op::FLess, b, a));
  if ((predicate & CmpInst::FCMP_OLT) != 0)
    result = terms.either(result, terms.apply(Op::FLess, a, b));
  return result;
}

Term magnitude(Terms &terms, Term value) {
  return terms.apply(Op::And, value, signBit(terms.widthOf(value)) - 1);
}

/// At the very ends of the range it is poison a little too often, which is
/// safe.
Datum floatToInteger(Terms &terms, Term value, unsigned width, bool isSigned) {
  unsigned from = terms.widthOf(value);
  double limit = std::ldexp(1, std::min<int>(isSigned ? width - 1 : width, 63));
  auto number = [&](double x) {
    return terms.constant(from, logic::bitsOf(x, from));
  };
  Term isAbove = terms.apply(Op::FLess, number(isSigned ? -limit : -1), value);
  Term fits = terms.both(isAbove, terms.apply(Op::FLess, value, number(limit)));
  return {terms.resize(terms.convert(Op::FloatToSigned, value, 64), width),
          terms.negate(fits)};
}

std::optional<Datum> conversion(Terms &terms, const Instruction &cast, Term a) {
  unsigned width = widthOf(*cast.getType());
  switch (cast.getOpcode()) {
  case Instruction::FPExt:
  case Instruction::FPTrunc:
    return withAnyNaN(terms, terms.convert(Op::FloatToFloat, a, width));
  case Instruction::SIToFP:
    return Datum{terms.convert(Op::SignedToFloat, a, width)};
  case Instruction::UIToFP:
    return Datum{terms.convert(Op::UnsignedToFloat, a, width)};
  case Instruction::FPToSI:
  case Instruction::FPToUI:
    return floatToInteger(terms, a, width, isa<FPToSIInst>(cast));
  case Instruction::AddrSpaceCast:
    return std::nullopt;
  default:
    return Datum{terms.resize(a, width, isa<SExtInst>(cast))};
  }
}

/// `llvm.is.fpclass`, which `isnan` and its kin become.
Term isOfClass(Terms &terms, Term value, uint64_t classes) {
  unsigned width = terms.widthOf(value);
  uint64_t infinity = logic::bitsOf(INFINITY, width);
  uint64_t leastNormal = infinity & -infinity;
  Term size = magnitude(terms, value),
       isNegative = terms.apply(Op::SLess, value, 0);
  auto has = [&](FPClassTest one) {
    return (classes & one) != 0 ? Term::True : Term::False;
  };
  Term result = has(fcQNan);
  for (auto [below, negative, positive] :
       {std::tuple{logic::quietNaN(width), fcSNan, fcSNan},
        {infinity + 1, fcNegInf, fcPosInf},
        {infinity, fcNegNormal, fcPosNormal},
        {leastNormal, fcNegSubnormal, fcPosSubnormal},
        {1, fcNegZero, fcPosZero}}) {
    Term isBelow = terms.apply(Op::ULess, size, below);
    result = terms.ite(
        isBelow, terms.ite(isNegative, has(negative), has(positive)), result);
  }
  return result;
}

std::optional<Datum> intrinsic(Terms &terms, Intrinsic::ID id,
                               ArrayRef<Term> operands) {
  switch (id) {
  case Intrinsic::expect:
  case Intrinsic::expect_with_probability:
  case Intrinsic::threadlocal_address:
    return Datum{operands[0]};
  case Intrinsic::fabs:
    return Datum{magnitude(terms, operands[0])};
  case Intrinsic::is_fpclass:
    return Datum{isOfClass(terms, operands[0], *terms.constantOf(operands[1]))};
  case Intrinsic::abs:
    return absoluteValue(terms, operands[0]);
  case Intrinsic::ctlz:
  case Intrinsic::cttz: {
    Term count = terms.variable(terms.widthOf(operands[0]));
    return Datum{count, terms.apply(Op::Equal, operands[0], 0)};
  }
  default:
    return std::nullopt;
  }
}

} // namespace

unsigned widthOf(const Type &type) {
  if (type.isPointerTy())
    return type.getPointerAddressSpace() == 0 ? 64 : 0;
  bool isModelled = type.isIntegerTy() || type.isFloatTy() || type.isDoubleTy();
  unsigned width = isModelled ? type.getScalarSizeInBits() : 0;
  return width <= 64 ? width : 0;
}

std::pair<Term, Term> withOverflow(Terms &terms, unsigned opcode, bool isSigned,
                                   Term a, Term b) {
  Term result = terms.apply(operationOf(opcode), a, b);
  if (opcode == Instruction::Mul)
    return {
        result,
        terms.apply(isSigned ? Op::SMulOverflows : Op::UMulOverflows, a, b)};
  if (opcode == Instruction::Sub)
    return {result,
            terms.apply(isSigned ? Op::SSubOverflows : Op::ULess, a, b)};
  return {result, isSigned ? terms.apply(Op::SAddOverflows, a, b)
                           : terms.apply(Op::ULess, result, a)};
}

Datum absoluteValue(Terms &terms, Term value) {
  Term zero = terms.constant(terms.widthOf(value), 0);
  auto [negated, overflows] =
      withOverflow(terms, Instruction::Sub, true, zero, value);
  return {terms.ite(terms.apply(Op::SLess, value, zero), negated, value),
          overflows};
}

std::optional<Datum> computeValue(Terms &terms, const Instruction &instruction,
                                  ArrayRef<Term> operands) {
  unsigned width = widthOf(*instruction.getType());
  if (width == 0 || any_of(instruction.operands(), [](const Use &operand) {
        return widthOf(*operand->getType()) == 0;
      }))
    return std::nullopt;
  // Under fast-math, the optimiser may treat each use in its own way.
  if (isa<FPMathOperator>(instruction) && instruction.getFastMathFlags().any())
    return Datum{terms.variable(width), Term::True};
  if (const auto *call = dyn_cast<IntrinsicInst>(&instruction))
    return intrinsic(terms, call->getIntrinsicID(), operands);
  if (const auto *test = dyn_cast<CmpInst>(&instruction))
    return Datum{isa<ICmpInst>(test)
                     ? compareIntegers(terms, test->getPredicate(), operands[0],
                                       operands[1])
                     : compareFloats(terms, test->getPredicate(), operands[0],
                                     operands[1])};
  if (instruction.isCast())
    return instruction.hasPoisonGeneratingFlags()
               ? Datum{terms.variable(width), Term::True}
               : conversion(terms, instruction, operands[0]);
  if (instruction.getOpcode() == Instruction::FNeg)
    return Datum{terms.apply(Op::Xor, operands[0], signBit(width))};
  if (!instruction.isBinaryOp() || instruction.getOpcode() == Instruction::FRem)
    return std::nullopt;
  if (instruction.getType()->isIntegerTy())
    return integerOperation(terms, instruction, operands[0], operands[1]);
  return withAnyNaN(terms, terms.apply(operationOf(instruction.getOpcode()),
                                       operands[0], operands[1]));
}

} // namespace covpath::ir
