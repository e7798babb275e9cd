// C's operators as IR.

#include "scenario/Values.h"

#include "llvm/BinaryFormat/Dwarf.h"

using namespace llvm;
using namespace llvm::dwarf;

namespace covpath::scenario {
namespace {

struct Comparison {
  StringRef sign;
  std::array<CmpInst::Predicate, 3> byKind;
};
constexpr Comparison comparisons[] = {
    {"==", {CmpInst::ICMP_EQ, CmpInst::ICMP_EQ, CmpInst::FCMP_OEQ}},
    {"!=", {CmpInst::ICMP_NE, CmpInst::ICMP_NE, CmpInst::FCMP_UNE}},
    {"<", {CmpInst::ICMP_SLT, CmpInst::ICMP_ULT, CmpInst::FCMP_OLT}},
    {"<=", {CmpInst::ICMP_SLE, CmpInst::ICMP_ULE, CmpInst::FCMP_OLE}},
    {">", {CmpInst::ICMP_SGT, CmpInst::ICMP_UGT, CmpInst::FCMP_OGT}},
    {">=", {CmpInst::ICMP_SGE, CmpInst::ICMP_UGE, CmpInst::FCMP_OGE}}};

struct Operation {
  StringRef sign;
  std::array<Instruction::BinaryOps, 3> byKind;
};
constexpr auto none = Instruction::BinaryOpsEnd;
constexpr Operation operations[] = {
    {"+", {Instruction::Add, Instruction::Add, Instruction::FAdd}},
    {"-", {Instruction::Sub, Instruction::Sub, Instruction::FSub}},
    {"*", {Instruction::Mul, Instruction::Mul, Instruction::FMul}},
    {"/", {Instruction::SDiv, Instruction::UDiv, Instruction::FDiv}},
    {"%", {Instruction::SRem, Instruction::URem, none}},
    {"&", {Instruction::And, Instruction::And, none}},
    {"|", {Instruction::Or, Instruction::Or, none}},
    {"^", {Instruction::Xor, Instruction::Xor, none}},
    {"<<", {Instruction::Shl, Instruction::Shl, none}},
    {">>", {Instruction::AShr, Instruction::LShr, none}}};

template <typename Row, size_t Count>
const Row *rowFor(const Row (&rows)[Count], StringRef sign) {
  const Row *found = std::ranges::find(rows, sign, &Row::sign);
  return found == std::end(rows) ? nullptr : found;
}

unsigned widthOf(const Operand &operand) {
  return operand.value->getType()->getScalarSizeInBits();
}

/// In bytes. 0 if it is not known.
uint64_t sizeOf(const DIType *type, unsigned depth) {
  type = bareType(type);
  if (!type || type->getTag() != DW_TAG_array_type || depth == 0)
    return type ? type->getSizeInBits() / 8 : 0;
  const auto *array = cast<DICompositeType>(type);
  uint64_t size = sizeOf(array->getBaseType(), 0);
  for (const DINode *range : drop_begin(array->getElements(), depth)) {
    const auto *count =
        dyn_cast_if_present<ConstantInt *>(cast<DISubrange>(range)->getCount());
    size *= count ? count->getZExtValue() : 0;
  }
  return size;
}

/// A zero of the type, if it is a number's.
std::optional<Operand> zeroOf(const DIType *type, IRBuilderBase &builder) {
  type = bareType(type);
  uint64_t bits = type ? type->getSizeInBits() : 0;
  if (bits == 0 || bits > 64)
    return std::nullopt;
  if (type->getTag() == DW_TAG_enumeration_type)
    return zeroOf(cast<DICompositeType>(type)->getBaseType(), builder)
        .value_or(Operand{Operand::Signed, builder.getIntN(bits, 0)});
  const auto *basic = dyn_cast<DIBasicType>(type);
  if (!basic || basic->getEncoding() == DW_ATE_complex_float)
    return std::nullopt;
  if (basic->getEncoding() == DW_ATE_float)
    return bits < 32 ? std::nullopt
                     : std::optional(Operand{
                           Operand::Floating,
                           ConstantFP::get(bits == 32 ? builder.getFloatTy()
                                                      : builder.getDoubleTy(),
                                           0)});
  return Operand{basic->getSignedness() == DIBasicType::Signedness::Signed
                     ? Operand::Signed
                     : Operand::Unsigned,
                 builder.getIntN(bits, 0)};
}

} // namespace

void Arithmetic::require(Value *condition) {
  BasicBlock *next = BasicBlock::Create(builder.getContext(), "",
                                        undefined.getParent(), &undefined);
  builder.CreateCondBr(condition, next, &undefined);
  builder.SetInsertPoint(next);
}

Expected<Operand> Arithmetic::load(const DIType *type, Value *address,
                                   unsigned depth) {
  type = bareType(type);
  auto read = [&](Type *held) {
    return builder.CreateAlignedLoad(held, address, Align(1));
  };
  if (std::optional<Operand> zero = zeroOf(type, builder))
    return Operand{zero->kind, read(zero->value->getType())};
  switch (type ? type->getTag() : DW_TAG_null) {
  case DW_TAG_pointer_type:
    return Operand{Operand::Pointer, read(builder.getPtrTy()),
                   cast<DIDerivedType>(type)->getBaseType()};
  case DW_TAG_reference_type:
  case DW_TAG_rvalue_reference_type:
    return load(cast<DIDerivedType>(type)->getBaseType(),
                read(builder.getPtrTy()));
  case DW_TAG_array_type:
    if (const auto *array = cast<DICompositeType>(type);
        depth + 1 == array->getElements().size())
      return Operand{Operand::Pointer, address, array->getBaseType()};
    return Operand{Operand::Pointer, address, type, depth + 1};
  case DW_TAG_structure_type:
  case DW_TAG_class_type:
  case DW_TAG_union_type:
    return Operand{Operand::Record, address, type};
  default:
    return failure("a condition cannot use a value of the type {}",
                   type ? type->getName() : "void");
  }
}

Expected<Operand> Arithmetic::constant(const DIType *type, uint64_t bits) {
  std::optional<Operand> zero = zeroOf(type, builder);
  if (!zero)
    return failure("a condition cannot use this constant");
  Operand result{zero->kind,
                 builder.CreateBitCast(
                     integer(static_cast<int64_t>(bits), widthOf(*zero)).value,
                     zero->value->getType())};
  // An enumerator is an `int`, though its enumeration may have no sign.
  if (bareType(type)->getTag() == DW_TAG_enumeration_type && bits <= INT32_MAX)
    return convert(result, integer(0));
  return result;
}

Expected<Operand> Arithmetic::dereference(const Operand &pointer) {
  if (pointer.kind != Operand::Pointer)
    return failure("this needs a pointer or an array");
  require(builder.CreateIsNotNull(pointer.value));
  return load(pointer.type, pointer.value, pointer.depth);
}

Expected<Operand> Arithmetic::member(const Operand &record,
                                     const Member &member) {
  const DIDerivedType &field = *member.field;
  Value *address = builder.CreateConstGEP1_64(builder.getInt8Ty(), record.value,
                                              member.offset / 8);
  std::optional<Operand> zero = zeroOf(field.getBaseType(), builder);
  if (!field.isBitField() || !zero)
    return load(field.getBaseType(), address);
  Value *bytes = builder.CreateAlignedLoad(
      builder.getIntNTy(alignTo(member.offset % 8 + field.getSizeInBits(), 8)),
      address, Align(1));
  return Operand{zero->kind, builder.CreateTrunc(
                                 builder.CreateLShr(bytes, member.offset % 8),
                                 builder.getIntNTy(field.getSizeInBits()))};
}

Expected<Value *> Arithmetic::truthOf(const Operand &operand) {
  if (operand.kind == Operand::Record)
    return failure(
        "a struct is neither true nor false. Name one of its fields");
  Value *zero = Constant::getNullValue(operand.value->getType());
  return operand.kind == Operand::Floating
             ? builder.CreateFCmpUNE(operand.value, zero)
             : builder.CreateICmpNE(operand.value, zero);
}

Operand Arithmetic::convert(const Operand &operand, const Operand &like) {
  Type *type = like.value->getType();
  return {like.kind,
          builder.CreateCast(CastInst::getCastOpcode(
                                 operand.value, operand.kind == Operand::Signed,
                                 type, like.kind == Operand::Signed),
                             operand.value, type)};
}

Expected<Operand> Arithmetic::applyToPointers(StringRef sign, Operand left,
                                              Operand right) {
  Operand word = integer(0, 64);
  if (const Comparison *comparison = rowFor(comparisons, sign)) {
    for (Operand *side : {&left, &right})
      if (const auto *number = dyn_cast<ConstantInt>(side->value);
          number && number->isZero())
        *side = {Operand::Pointer,
                 ConstantPointerNull::get(builder.getPtrTy())};
    if (left.kind != right.kind)
      return failure(
          "a pointer can be compared only with another, or with NULL");
    return ofTruth(builder.CreateCmp(comparison->byKind[Operand::Unsigned],
                                     left.value, right.value));
  }
  if (sign == "+" && right.kind == Operand::Pointer)
    std::swap(left, right);
  Operand size =
      integer(static_cast<int64_t>(sizeOf(left.type, left.depth)), 64);
  if (left.kind != Operand::Pointer || right.kind == Operand::Floating ||
      cast<Constant>(size.value)->isNullValue() ||
      !(sign == "-" || (sign == "+" && right.isInteger())))
    return failure("`{}` does not apply to this pointer", sign);
  if (right.kind == Operand::Pointer)
    return apply(
        "/", COVPATH_TRY(apply("-", convert(left, word), convert(right, word))),
        size);
  require(builder.CreateIsNotNull(left.value));
  Value *offset = builder.CreateMul(convert(right, word).value, size.value);
  left.value =
      builder.CreateGEP(builder.getInt8Ty(), left.value,
                        sign == "-" ? builder.CreateNeg(offset) : offset);
  return left;
}

Expected<Operand> Arithmetic::apply(StringRef sign, Operand left,
                                    Operand right) {
  if (left.kind == Operand::Record || right.kind == Operand::Record)
    return failure("`{}` does not apply to a struct. Name one of its fields",
                   sign);
  if (left.kind == Operand::Pointer || right.kind == Operand::Pointer)
    return applyToPointers(sign, left, right);
  // The usual arithmetic conversions.
  for (Operand *side : {&left, &right})
    if (widthOf(*side) < 32 || (widthOf(*side) > 32 && widthOf(*side) < 64))
      *side = convert(*side, widthOf(*side) < 32 ? integer(0) : integer(0, 64));
  auto rank = [](const Operand &one) {
    return std::tuple(one.kind == Operand::Floating, widthOf(one), one.kind);
  };
  bool isShift = sign == "<<" || sign == ">>";
  if (isShift && right.isInteger())
    require(builder.CreateICmpULT(
        right.value, integer(widthOf(left), widthOf(right)).value));
  Operand common = isShift && right.isInteger()
                       ? left
                       : std::ranges::max(left, right, {}, rank);
  Value *a = convert(left, common).value, *b = convert(right, common).value;
  if (const Comparison *comparison = rowFor(comparisons, sign))
    return ofTruth(builder.CreateCmp(comparison->byKind[common.kind], a, b));
  Instruction::BinaryOps opcode = rowFor(operations, sign)->byKind[common.kind];
  if (opcode == none)
    return failure("`{}` needs integers", sign);
  if (Instruction::isIntDivRem(opcode))
    require(builder.CreateIsNotNull(b));
  if (opcode == Instruction::SDiv || opcode == Instruction::SRem)
    require(builder.CreateOr(
        builder.CreateICmpNE(b, Constant::getAllOnesValue(b->getType())),
        builder.CreateICmpNE(
            a, builder.getInt(APInt::getSignedMinValue(widthOf(common))))));
  return Operand{common.kind, builder.CreateBinOp(opcode, a, b)};
}

} // namespace covpath::scenario
