// Writes a value of the IR as a C expression.

#include "graph/Expression.h"

#include "support/Symbols.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace covpath::pass {
namespace {

constexpr size_t maxLength = 100;
constexpr unsigned maxDepth = 16;

struct Spelling {
  std::string text; ///< Empty if it failed.
  const DIType *type = nullptr;
  bool needsParentheses = false;

  std::string operand() const {
    return needsParentheses ? "(" + text + ")" : text;
  }
};

/// What a pointer points to, or an array holds.
const DIType *elementType(const DIType *type) {
  type = stripAliases(type);
  if (const auto *pointer = dyn_cast_or_null<DIDerivedType>(type))
    return pointer->getBaseType();
  const auto *array = dyn_cast_or_null<DICompositeType>(type);
  return array ? array->getBaseType() : nullptr;
}

/// The member of `type` that `access` selects. A cast can make the type another
/// than the one accessed, so their names must agree.
const DIDerivedType *findMember(const DIType *type, const GEPOperator &access,
                                const DataLayout &layout) {
  const auto *record = dyn_cast_or_null<DICompositeType>(stripAliases(type));
  auto *accessed = cast<StructType>(access.getSourceElementType());
  APInt offset(64, 0);
  if (!record || record->getTag() == dwarf::DW_TAG_union_type ||
      !accessed->hasName() ||
      !access.accumulateConstantOffset(layout, offset) ||
      !accessed->getName().contains(record->getName().split('<').first))
    return nullptr;
  for (const DINode *element : record->getElements()) {
    const auto *member = dyn_cast<DIDerivedType>(element);
    if (member && member->getTag() == dwarf::DW_TAG_member &&
        !member->isBitField() && !member->isStaticMember() &&
        offset * 8 == member->getOffsetInBits())
      return member;
  }
  return nullptr;
}

class Speller {
public:
  explicit Speller(const DataLayout &layout) : layout(layout) {}

  Spelling value(Value *from, unsigned depth) {
    if (depth > maxDepth)
      return {};
    if (isa<AllocaInst, GlobalVariable, GEPOperator>(from))
      return address(from, depth);
    if (auto *constant = dyn_cast<Constant>(from))
      return {literal(*constant)};
    auto *step = dyn_cast<Instruction>(from);
    if (!step)
      return {};
    if (auto *load = dyn_cast<LoadInst>(step))
      return object(load->getPointerOperand(), depth + 1);
    if (isa<CastInst>(step) || isIntrinsic(step, Intrinsic::expect))
      return value(step->getOperand(0), depth + 1);
    if (StringRef name = calleeName(step); !name.empty())
      return {startsWith(name, "_Z") || name.contains('.')
                  ? ""
                  : (name + "(...)").str()};
    return operation(*step, depth);
  }

private:
  static std::string literal(const Constant &constant) {
    if (const auto *number = dyn_cast<ConstantInt>(&constant))
      return toString(number->getValue(), 10, number->getBitWidth() > 1);
    SmallString<32> text(isa<ConstantPointerNull>(constant) ? "NULL" : "");
    if (const auto *number = dyn_cast<ConstantFP>(&constant))
      number->getValue().toString(text, 6);
    return std::string(text);
  }

  Spelling operation(Instruction &step, unsigned depth) {
    StringRef sign = operatorText(step);
    Spelling left =
        sign.empty() ? Spelling{} : value(step.getOperand(0), depth + 1);
    if (left.text.empty())
      return {};
    if (step.getType()->isIntegerTy(1) &&
        PatternMatch::match(&step,
                            PatternMatch::m_Not(PatternMatch::m_Value())))
      return {"!" + left.operand()};
    Spelling right = value(step.getOperand(1), depth + 1);
    if (right.text.empty())
      return {};
    // A truth value that was widened and is now tested again.
    auto *widened = dyn_cast<ZExtInst>(step.getOperand(0));
    if (sign == "!=" && right.text == "0" && widened &&
        widened->getSrcTy()->isIntegerTy(1))
      return left;
    return {left.operand() + " " + sign.str() + " " + right.operand(), nullptr,
            true};
  }

  Spelling address(Value *pointer, unsigned depth) {
    Spelling target = object(pointer, depth + 1);
    return {target.text.empty() ? "" : "&" + target.operand(), nullptr, true};
  }

  /// Spells what `pointer` points to.
  Spelling object(Value *pointer, unsigned depth) {
    if (depth > maxDepth)
      return {};
    pointer = withoutCasts(pointer);
    if (auto *slot = dyn_cast<AllocaInst>(pointer)) {
      const DILocalVariable *local = variableIn(*slot);
      return local ? variable(*local) : Spelling{};
    }
    if (auto *global = dyn_cast<GlobalVariable>(pointer)) {
      SmallVector<DIGlobalVariableExpression *> descriptions;
      global->getDebugInfo(descriptions);
      if (!descriptions.empty())
        return variable(*descriptions.front()->getVariable());
      return {startsWith(global->getName(), "_Z") ? ""
                                                  : global->getName().str()};
    }
    if (auto *access = dyn_cast<GEPOperator>(pointer))
      return access->getSourceElementType()->isStructTy() &&
                     access->getNumIndices() == 2
                 ? member(*access, depth)
                 : element(*access, depth);
    Spelling base = value(pointer, depth + 1);
    if (base.text.empty())
      return {};
    const DIType *type = stripAliases(base.type);
    if (type && type->getTag() == dwarf::DW_TAG_reference_type)
      return {base.text, elementType(type)};
    return {"*" + base.operand(), elementType(type), true};
  }

  static Spelling variable(const DIVariable &description) {
    return {description.getName().str(), description.getType()};
  }

  Spelling member(GEPOperator &access, unsigned depth) {
    Spelling record = object(access.getPointerOperand(), depth + 1);
    const DIDerivedType *field = findMember(record.type, access, layout);
    if (record.text.empty() || !field || field->getName().empty())
      return {};
    std::string prefix = record.text[0] == '*' ? record.text.substr(1) + "->"
                                               : record.operand() + ".";
    return {prefix + field->getName().str(), field->getBaseType()};
  }

  Spelling element(GEPOperator &access, unsigned depth) {
    bool isArray = access.getSourceElementType()->isArrayTy();
    if (access.getNumIndices() != (isArray ? 2 : 1))
      return {};
    Spelling base = isArray ? object(access.getPointerOperand(), depth + 1)
                            : value(access.getPointerOperand(), depth + 1);
    Spelling index =
        value(access.getOperand(access.getNumIndices()), depth + 1);
    if (base.text.empty() || index.text.empty())
      return {};
    return {base.operand() + "[" + index.text + "]", elementType(base.type)};
  }

  const DataLayout &layout;
};

} // namespace

StringRef operatorText(const Instruction &instruction) {
  if (const auto *comparison = dyn_cast<CmpInst>(&instruction)) {
    StringRef name = CmpInst::getPredicateName(comparison->getPredicate());
    return StringSwitch<StringRef>(name.take_back(2))
        .Case("eq", "==")
        .Case("ne", "!=")
        .Case("lt", "<")
        .Case("le", "<=")
        .Case("gt", ">")
        .Case("ge", ">=")
        .Default("");
  }
  // Without the letter for floating, signed, unsigned, logical or arithmetic.
  StringRef name =
      isa<BinaryOperator>(instruction) ? instruction.getOpcodeName() : "";
  return StringSwitch<StringRef>(name.take_back(3))
      .Case("add", "+")
      .Case("sub", "-")
      .Case("mul", "*")
      .Case("div", "/")
      .Case("rem", "%")
      .Case("shl", "<<")
      .Case("shr", ">>")
      .Case("and", "&")
      .Case("or", "|")
      .Case("xor", "^")
      .Default("");
}

const DIType *stripAliases(const DIType *type) {
  while (const auto *alias = dyn_cast_or_null<DIDerivedType>(type)) {
    if (alias->getTag() == dwarf::DW_TAG_pointer_type ||
        alias->getTag() == dwarf::DW_TAG_reference_type)
      break;
    type = alias->getBaseType();
  }
  return type;
}

std::string spellExpression(Value &value, const DataLayout &layout) {
  std::string text = Speller(layout).value(&value, 0).text;
  return text.size() <= maxLength ? text : "";
}

} // namespace covpath::pass
