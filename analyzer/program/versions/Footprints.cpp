// Which memory each function reads and writes by itself.

#include "versions/Footprints.h"

#include "ir/Functions.h"
#include "ir/Libc.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace covpath::versions {
namespace {

/// The number after a name only tells the instances of a template apart.
std::string fieldOf(const StructType &record, uint64_t index) {
  return fmt::format("{}#{}", record.getName().rtrim(".0123456789"), index);
}

/// Empty for a local or a constant.
std::string placeOf(const Value &pointer, StringRef otherwise) {
  const Value *object = getUnderlyingObject(&pointer, 0);
  if (const auto *variable = dyn_cast<GlobalVariable>(object))
    return variable->isConstant() ? "" : variable->getName().str();
  if (isa<AllocaInst, Constant>(object))
    return "";
  for (const auto *step = dyn_cast<GEPOperator>(&pointer); step;
       step = dyn_cast<GEPOperator>(step->getPointerOperand()))
    if (const auto *record = dyn_cast<StructType>(step->getSourceElementType());
        record && record->hasName() && step->getNumIndices() > 1)
      return fieldOf(*record, cast<Constant>(step->getOperand(2))
                                  ->getUniqueInteger()
                                  .getZExtValue());
  return otherwise.str();
}

/// A variable or field whose address is handed on is then reached as any
/// memory.
void addEscape(const Value &pointer, Footprint &footprint) {
  if (std::string place = placeOf(pointer, ""); !place.empty())
    for (std::set<std::string> *places : {&footprint.reads, &footprint.writes})
      places->insert({place, anyMemory.str()});
}

void addCall(const CallBase &call, Footprint &footprint) {
  footprint.callsPointer |= call.isIndirectCall();
  StringRef external = ir::externalCallee(call);
  ir::LibcFunction known = ir::libcFunction(external);
  // Another file may define it, and then has its footprint.
  bool isLibrary = known.traits != 0 || isa<AnyMemIntrinsic>(call);
  if (known.is(ir::LibcFunction::Varies))
    for (std::set<std::string> *places : {&footprint.reads, &footprint.writes})
      places->insert(external.str());
  for (const Value *argument : call.args()) {
    if (!argument->getType()->isPointerTy())
      continue;
    std::string place = placeOf(*argument, anyMemory);
    if (!isLibrary)
      addEscape(*argument, footprint);
    if (place.empty() || external.empty())
      continue;
    footprint.reads.insert(place);
    if (!known.is(ir::LibcFunction::ReadOnly))
      footprint.writes.insert(place);
  }
}

} // namespace

void Footprints::add(const Module &module) {
  for (const Function &function : module) {
    if (function.hasAddressTaken())
      addressTaken.insert(function.getName().str());
    Footprint &own = byFunction[function.getName().str()];
    // The caller may hand such a result, or such a struct, to another function.
    if (!function.isDeclaration() && function.getReturnType()->isPointerTy())
      own.writes.insert(otherMemory.str());
    for (const Instruction &step : instructions(function)) {
      if (const auto *local = dyn_cast<AllocaInst>(&step)) {
        if (const auto *record =
                dyn_cast<StructType>(local->getAllocatedType());
            record && record->hasName())
          for (unsigned index = 0; index < record->getNumElements(); ++index)
            own.writes.insert(fieldOf(*record, index));
      } else if (const auto *load = dyn_cast<LoadInst>(&step)) {
        own.reads.insert(placeOf(*load->getPointerOperand(), otherMemory));
      } else if (const auto *store = dyn_cast<StoreInst>(&step)) {
        own.writes.insert(placeOf(*store->getPointerOperand(), otherMemory));
        if (store->getValueOperand()->getType()->isPointerTy())
          addEscape(*store->getValueOperand(), own);
      } else if (const auto *call = dyn_cast<CallBase>(&step)) {
        addCall(*call, own);
      } else if (!isa<GetElementPtrInst, CmpInst, CastInst>(step)) {
        for (const Value *operand : step.operand_values())
          if (operand->getType()->isPointerTy())
            addEscape(*operand, own);
      }
    }
    own.reads.erase("");
    own.writes.erase("");
  }
}

bool overlap(const std::set<std::string> &a, const std::set<std::string> &b) {
  auto reaches = [](const std::set<std::string> &from,
                    const std::set<std::string> &to) {
    return from.contains(anyMemory.str()) &&
           any_of(to, [](StringRef place) { return place.contains('#'); });
  };
  return reaches(a, b) || reaches(b, a) ||
         any_of(a, [&](const std::string &place) { return b.contains(place); });
}

} // namespace covpath::versions
