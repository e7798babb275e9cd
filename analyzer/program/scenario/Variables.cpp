// Finds variables, constants and fields by their names.

#include "scenario/Variables.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::dwarf;

namespace covpath::scenario {
namespace {

using Scope = std::map<std::string, Variables::Variable>;

/// Those of one scope; or of none, if it is null. A name that is taken stays
/// so.
void addGlobals(Module &module, const DIScope *scope, Scope &found) {
  auto isWanted = [&](const DIScope *own) {
    return isa_and_nonnull<DILocalScope>(own) ? own == scope : !scope;
  };
  for (GlobalVariable &global : module.globals()) {
    SmallVector<DIGlobalVariableExpression *, 1> entries;
    global.getDebugInfo(entries);
    for (const DIGlobalVariableExpression *entry : entries)
      if (const DIGlobalVariable *variable = entry->getVariable();
          isWanted(variable->getScope()))
        found.try_emplace(variable->getName().str(), variable->getType(),
                          &global);
  }
  for (const DICompileUnit *unit : module.debug_compile_units()) {
    for (const DIGlobalVariableExpression *entry : unit->getGlobalVariables())
      if (const DIGlobalVariable *variable = entry->getVariable();
          isWanted(variable->getScope()) &&
          entry->getExpression()->isConstant())
        found.try_emplace(variable->getName().str(), variable->getType(),
                          nullptr, entry->getExpression()->getElement(1));
    for (const DICompositeType *type : unit->getEnumTypes())
      for (const DINode *element : type->getElements())
        if (const auto *item = dyn_cast<DIEnumerator>(element);
            item && isWanted(type->getScope()))
          found.try_emplace(item->getName().str(), type, nullptr,
                            item->getValue().sextOrTrunc(64).getZExtValue());
  }
}

} // namespace

const DIType *bareType(const DIType *type) {
  while (type &&
         is_contained({DW_TAG_typedef, DW_TAG_const_type, DW_TAG_volatile_type,
                       DW_TAG_restrict_type, DW_TAG_atomic_type},
                      type->getTag()))
    type = cast<DIDerivedType>(type)->getBaseType();
  return type;
}

std::map<std::string, Member> membersOf(const DIType *record) {
  std::map<std::string, Member> members, inherited;
  const auto *composite = dyn_cast_or_null<DICompositeType>(bareType(record));
  for (const DINode *element :
       composite ? composite->getElements() : DINodeArray()) {
    const auto *field = dyn_cast<DIDerivedType>(element);
    if (!field || field->isStaticMember() || field->isVirtual() ||
        field->isArtificial() ||
        !is_contained({DW_TAG_member, DW_TAG_inheritance}, field->getTag()))
      continue;
    if (!field->getName().empty())
      members.try_emplace(field->getName().str(), field,
                          field->getOffsetInBits());
    else
      for (const auto &[name, inner] : membersOf(field->getBaseType()))
        inherited.try_emplace(name, inner.field,
                              inner.offset + field->getOffsetInBits());
  }
  members.merge(inherited);
  return members;
}

Variables::Variables(Function &function) : function(function) {
  auto add = [&](const DILocalVariable *variable, Value *address,
                 const DIExpression *expression) {
    if (expression->getNumElements() == 0 &&
        isa_and_nonnull<AllocaInst, Argument>(address))
      locals.emplace_back(variable, address);
  };
  for (Instruction &instruction : instructions(function)) {
    for (DbgVariableRecord &record :
         filterDbgVars(instruction.getDbgRecordRange()))
      if (!record.isDbgValue())
        add(record.getVariable(), record.getAddress(), record.getExpression());
    if (const auto *call = dyn_cast<DbgDeclareInst>(&instruction))
      add(call->getVariable(), call->getAddress(), call->getExpression());
  }
}

Scope Variables::at(const Instruction &position, bool seesOwnLine) const {
  Scope found;
  const DILocation *place = position.getDebugLoc();
  const DIScope *scope = place ? place->getScope() : function.getSubprogram();
  for (; isa_and_nonnull<DILocalScope>(scope); scope = scope->getScope()) {
    for (auto [variable, address] : locals)
      if (variable->getScope() == scope &&
          (variable->isParameter() ||
           (place &&
            variable->getLine() < place->getLine() + (seesOwnLine ? 1 : 0))))
        found.try_emplace(variable->getName().str(), variable->getType(),
                          address);
    addGlobals(*function.getParent(), scope, found);
  }
  addGlobals(*function.getParent(), nullptr, found);
  return found;
}

} // namespace covpath::scenario
