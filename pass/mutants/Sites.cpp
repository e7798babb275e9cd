// Finds the places at which a module's functions can be mutated.

#include "mutants/Sites.h"

#include "format/Mutations.h"
#include "graph/Expression.h"
#include "link/TestHooks.h"
#include "mutants/Fingerprints.h"
#include "support/Symbols.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

#include <map>

using namespace llvm;
using covpath::format::Mutation;
using covpath::format::Site;
using covpath::format::SiteKind;

namespace covpath::pass {
namespace {

using Mutations = std::vector<Mutation>;

bool isScalar(const Type &type) {
  return type.isIntegerTy() || type.isFloatingPointTy() || type.isPointerTy();
}

bool isWidenedTruth(const Value *value) {
  const auto *widened = dyn_cast<ZExtInst>(value);
  return widened && widened->getSrcTy()->isIntegerTy(1);
}

/// Two replacements of an ordering, together with a constant outcome, subsume
/// the others. The IR does not say whether the operands of `==` and `*` are
/// signed, so neither becomes an operator that would need to know.
Mutations replacementsOf(StringRef sign) {
  using enum Mutation;
  static const std::map<StringRef, Mutations> table{
      {"<", {LessOrEqual, NotEqual}},
      {"<=", {Less, Equal}},
      {">", {GreaterOrEqual, NotEqual}},
      {">=", {Greater, Equal}},
      {"==", {NotEqual}},
      {"!=", {Equal}},
      {"+", {Subtract}},
      {"-", {Add}},
      {"*", {Add}},
      {"/", {Multiply}},
      {"%", {Divide}},
      {"<<", {ShiftRight}},
      {">>", {ShiftLeft}},
      {"&", {Or}},
      {"|", {And}},
      {"^", {Or}}};
  return table.at(sign);
}

/// Adds the changes of `value`, if it is a number, whose result `isAllowed`.
void addConstant(Site &site, const Value *value,
                 function_ref<bool(const APInt &)> isAllowed = nullptr) {
  using enum Mutation;
  if (const auto *real = dyn_cast<ConstantFP>(value)) {
    site.isFloat = true;
    append_range(site.mutations, Mutations{PlusOne, MinusOne});
    if (!real->isZero() && !real->isExactlyValue(1) &&
        !real->isExactlyValue(-1))
      site.mutations.push_back(Zero);
  }
  const auto *integer = dyn_cast<ConstantInt>(value);
  if (!integer || integer->getBitWidth() > 64)
    return;
  const APInt &number = integer->getValue();
  site.constant = number.getZExtValue();
  site.width = number.getBitWidth();
  auto offer = [&](Mutation mutation, const APInt &result, bool isWanted) {
    if (isWanted && (!isAllowed || isAllowed(result)))
      site.mutations.push_back(mutation);
  };
  // A byte that holds 0 or 1 may be a bool, which has no other value.
  bool mayBeBool = site.width <= 8 && site.constant <= 1;
  offer(PlusOne, number + 1,
        mayBeBool ? number.isZero()
                  : !number.isAllOnes() && !number.isMaxSignedValue());
  offer(MinusOne, number - 1,
        !mayBeBool && !number.isOne() && !number.isMinSignedValue());
  offer(Zero, APInt(site.width, 0), !number.isZero());
}

/// An element of a global array that starts with values of its own.
bool readsTable(const LoadInst &load) {
  const auto *table =
      dyn_cast<GlobalVariable>(getUnderlyingObject(load.getPointerOperand()));
  if (!table || !load.isSimple() || !load.getType()->isIntegerTy() ||
      !table->getValueType()->isAggregateType() ||
      !(table->hasInitializer() ? !table->getInitializer()->isNullValue()
                                : table->isConstant()))
    return false;
  // These make a bool or a bit-field of what was read.
  return none_of(load.users(), [&](const User *user) {
    const auto *step = cast<Instruction>(user);
    return !isa<ZExtInst, SExtInst, CallBase, StoreInst>(step) &&
           isSamePlace(step->getDebugLoc(), load.getDebugLoc());
  });
}

/// A call that the source spells out, as far as the IR shows.
bool isWrittenCall(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call && !call->isInlineAsm() &&
         (!isa<IntrinsicInst>(call) || isa<MemIntrinsic>(call)) &&
         !isConstructorOrDestructor(calleeName(call));
}

/// Clang folds the uses of a constant that is set to a constant, so to change
/// what is stored would change nothing.
bool mayBeConstant(const AllocaInst &slot) {
  const DILocalVariable *variable = variableIn(slot);
  if (!variable)
    return true;
  for (const DIType *type = variable->getType(); type != stripAliases(type);
       type = cast<DIDerivedType>(type)->getBaseType())
    if (type->getTag() == dwarf::DW_TAG_const_type)
      return true;
  return false;
}

bool takesImmediate(const CallBase &call) {
  const auto *code = dyn_cast<InlineAsm>(call.getCalledOperand());
  return code && any_of(code->ParseConstraints(), [](const auto &constraint) {
           return any_of(constraint.Codes, [](StringRef letter) {
             return StringRef("ineIJKLMNOZ").contains(letter);
           });
         });
}

/// Such code compiles only if the optimiser sees certain values as constants.
bool needsConstants(const Function &function) {
  return any_of(instructions(function), [](const Instruction &instruction) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    return call &&
           (takesImmediate(*call) || call->hasFnAttr("dontcall-error") ||
            call->hasFnAttr("dontcall-warn"));
  });
}

class SiteFinder {
public:
  SiteFinder(Function &function, const Plan &plan, SourceFiles &files,
             std::vector<Site> &sites, std::vector<SiteCode> &code)
      : function(function), plan(plan), files(files), sites(sites), code(code) {
  }

  void run() {
    const std::vector<SourceNode> &nodes = plan.graph.nodes;
    for (node = 0; node < nodes.size(); ++node) {
      for (const Item &item : nodes[node].items)
        if (isa<StoreInst>(item.at) || isWrittenCall(*item.at))
          ++effectsAt[placeOf(*item.at)];
      if (plan.description.nodes[node].decision.kind ==
          format::DecisionKind::Branch) {
        Instruction *decision = nodes[node].items.back().at;
        nodeOfDecision[decision] = node;
        tested.insert(format::conditionUse(*decision)->get());
      }
    }
    for (node = 0; node < nodes.size(); ++node)
      if (!plan.description.nodes[node].isExcluded)
        for (const Item &item : nodes[node].items)
          visit(*item.at);
  }

private:
  format::Place placeOf(const Instruction &at) {
    return files.placeOf(at.getDebugLoc());
  }

  Site siteAt(const Instruction &at, SiteKind kind, Mutations mutations = {}) {
    return {kind, node, placeOf(at), std::move(mutations)};
  }

  void add(SiteCode where, Site site) {
    if (site.mutations.empty() || site.place.line == 0)
      return;
    sites.push_back(std::move(site));
    code.push_back(where);
  }

  void visit(Instruction &at) {
    if (nodeOfDecision.count(&at) != 0)
      visitCondition(at);
    else if (auto *choice = dyn_cast<SwitchInst>(&at))
      visitSwitch(*choice);
    else if (isa<BinaryOperator, UnaryOperator, CmpInst>(at))
      visitOperator(at);
    else if (auto *address = dyn_cast<GetElementPtrInst>(&at))
      visitOffset(*address);
    else if (auto *load = dyn_cast<LoadInst>(&at); load && readsTable(*load))
      visitTableRead(*load);
    else if (auto *store = dyn_cast<StoreInst>(&at))
      visitStore(*store);
    else if (isa<ReturnInst>(at) && at.getNumOperands() == 1)
      visitReturn(at);
    else if (isIntrinsic(&at, Intrinsic::fmuladd) && isScalar(*at.getType()))
      add({&at}, siteAt(at, SiteKind::MultiplyAdd,
                        {Mutation::Negate, Mutation::NegateProduct}));
    else if (isWrittenCall(at))
      visitCall(cast<CallBase>(at));
  }

  void visitCondition(Instruction &decision) {
    Site site = siteAt(decision, SiteKind::Condition,
                       {Mutation::True, Mutation::False, Mutation::Negate});
    site.place = plan.description.nodes[node].decision.place;
    add({&decision}, site);
    site.kind = SiteKind::Connective;
    site.mutations = {Mutation::Swap};
    if (auto *branch = dyn_cast<BranchInst>(&decision);
        branch && branch->isConditional())
      for (bool goesOn : {true, false})
        visitConnective(*branch, goesOn, site);
  }

  /// Looks for a second condition that one outcome of `first` leads to, and
  /// that can itself lead where the other outcome does.
  void visitConnective(BranchInst &first, bool goesOn, Site site) {
    BasicBlock *block = first.getSuccessor(goesOn ? 0 : 1),
               *shortcut = first.getSuccessor(goesOn ? 1 : 0);
    while (block->getSinglePredecessor() &&
           isa<InvokeInst>(block->getTerminator()))
      block = block->getTerminator()->getSuccessor(0);
    auto *second = dyn_cast<BranchInst>(block->getTerminator());
    if (!second || !block->getSinglePredecessor() ||
        !is_contained(successors(block), shortcut))
      return;
    bool joins = second->getSuccessor(0) == shortcut;
    if (second->isUnconditional()) {
      Use *use = format::conditionUse(*second);
      auto *result = use ? dyn_cast<ConstantInt>(cast<PHINode>(use->getUser())
                                                     ->getIncomingValueForBlock(
                                                         first.getParent()))
                         : nullptr;
      if (!result)
        return;
      joins = result->isOne();
    }
    site.position = nodeOfDecision.lookup(second);
    site.count = nodeOfDecision.count(second);
    if (site.count != 0 || second->isUnconditional())
      add({&first, second, goesOn, joins}, std::move(site));
  }

  void visitSwitch(SwitchInst &choice) {
    for (const SourceEdge &edge : plan.graph.nodes[node].edges) {
      for (const Exit &exit : edge.outcome.exits) {
        if (edge.outcome.isDefault || exit.terminator != &choice)
          continue;
        Site site = siteAt(choice, SiteKind::CaseLabel, {Mutation::Drop});
        site.position = exit.successor - 1;
        site.count = choice.getNumCases();
        add({&choice}, std::move(site));
      }
    }
  }

  void visitOperator(Instruction &at) {
    using namespace PatternMatch;
    Value *left = at.getOperand(0);
    if (!isScalar(*left->getType()))
      return;
    Site site = siteAt(at, SiteKind::Unary, {Mutation::Drop});
    if (isa<UnaryOperator>(at) || match(&at, m_Neg(m_Value()))) {
      site.sign = "-";
      site.operand = at.getNumOperands() - 1;
    } else if (at.getOpcode() == Instruction::Xor &&
               match(at.getOperand(1), m_AllOnes())) {
      site.sign = at.getType()->isIntegerTy(1) ? "!" : "~";
    } else {
      site.kind = SiteKind::Operator;
      site.sign = operatorText(at).str();
      // These are a test of a truth value, and the distance of two pointers.
      if (site.sign.empty() || (isa<CmpInst>(at) && isWidenedTruth(left)) ||
          (site.sign == "-" && all_of(at.operand_values(), isA<PtrToIntInst>)))
        return;
      site.mutations = replacementsOf(site.sign);
      addOperands(at, site);
    }
    add({&at}, std::move(site));
  }

  void addOperands(Instruction &at, Site &site) {
    if (isa<CmpInst>(at) && !tested.contains(&at))
      append_range(site.mutations, Mutations{Mutation::True, Mutation::False});
    site.operand = isa<Constant>(at.getOperand(1)) ? 1 : 0;
    // A survey computes every mutant's value, so none may trap.
    addConstant(site, at.getOperand(site.operand), [&](const APInt &number) {
      if (site.operand == 0)
        return true;
      if (at.isShift())
        return number.ult(number.getBitWidth());
      return !at.isIntDivRem() || (!number.isZero() && !number.isAllOnes());
    });
  }

  void visitOffset(GetElementPtrInst &address) {
    bool isElement = address.getNumIndices() == 2 &&
                     address.getSourceElementType()->isArrayTy();
    if ((address.getNumIndices() != 1 && !isElement) ||
        !isScalar(*address.getType()))
      return;
    Site site = siteAt(address, SiteKind::Offset, {Mutation::Negate});
    site.operand = address.getNumIndices();
    addConstant(site, address.getOperand(site.operand));
    add({&address}, std::move(site));
  }

  /// C widens a narrow element before it adds to it.
  void visitTableRead(LoadInst &load) {
    Instruction *value = &load;
    if (load.getType()->getIntegerBitWidth() < 32 && load.hasOneUse() &&
        isa<ZExtInst, SExtInst>(load.user_back()))
      value = load.user_back();
    add({value},
        siteAt(load, SiteKind::TableRead,
               {Mutation::PlusOne, Mutation::MinusOne, Mutation::Zero}));
  }

  void visitStore(StoreInst &store) {
    Value *value = store.getValueOperand();
    if (!store.isSimple() || !isScalar(*value->getType()))
      return;
    // Where a function has several returns, its first local holds the result.
    auto *slot = dyn_cast<AllocaInst>(store.getPointerOperand());
    if (slot == &function.getEntryBlock().front() && !variableIn(*slot) &&
        value->getType() == function.getReturnType())
      return visitReturn(store);
    Site site = siteAt(store, SiteKind::Assignment);
    if (!isa<Instruction>(value) || value->hasOneUse())
      site.mutations = {Mutation::Drop};
    if (!slot || !mayBeConstant(*slot))
      addConstant(site, value);
    add({&store}, std::move(site));
  }

  /// A result that comes straight from a call is left alone, or that could no
  /// longer be a tail call.
  void visitReturn(Instruction &at) {
    using enum Mutation;
    Value *value = at.getOperand(0);
    const DISubprogram *subprogram = function.getSubprogram();
    if (isa<CallBase>(withoutCasts(value)) || !isScalar(*value->getType()))
      return;
    DITypeRefArray types = subprogram->getType()->getTypeArray();
    const DIType *type = types.size() != 0 ? stripAliases(types[0]) : nullptr;
    Site site = siteAt(at, SiteKind::Return);
    site.isFloat = value->getType()->isFloatingPointTy();
    if (isa<ConstantInt, ConstantFP>(value))
      addConstant(site, value);
    else if (!type || isa<ConstantPointerNull>(value))
      return;
    else if (type->getTag() == dwarf::DW_TAG_pointer_type &&
             !function.hasRetAttribute(Attribute::NonNull))
      site.mutations = {Zero};
    else if (value->getType()->isIntegerTy(1) || isWidenedTruth(value))
      site.mutations = {True, False};
    else if (isa<DIBasicType>(type) && !value->getType()->isPointerTy())
      site.mutations = {Zero, PlusOne};
    add({&at}, std::move(site));
  }

  /// All that a macro does has one place, where no edit would match the mutant.
  void visitCall(CallBase &call) {
    if (effectsAt[placeOf(call)] != 1 || call.isMustTailCall() ||
        returnsTwice(call))
      return;
    unsigned first = call.hasStructRetAttr() ? 1 : 0;
    if (call.use_empty() && !call.doesNotReturn() && first == 0) {
      Site site = siteAt(call, SiteKind::Call, {Mutation::Drop});
      site.sign = calleeName(&call).str();
      add({&call}, std::move(site));
    }
    // Inline assembly in the callee may need its argument to be a constant.
    if (call.hasFnAttr(Attribute::AlwaysInline))
      return;
    unsigned end = isa<MemIntrinsic>(call) ? 3 : call.arg_size();
    for (unsigned index = first; index < end; ++index) {
      Site site = siteAt(call, SiteKind::Argument);
      site.operand = index;
      site.position = index - first;
      site.count = end - first;
      if (!call.paramHasAttr(index, Attribute::ImmArg))
        addConstant(site, call.getArgOperand(index));
      add({&call}, std::move(site));
    }
  }

  Function &function;
  const Plan &plan;
  SourceFiles &files;
  std::vector<Site> &sites;
  std::vector<SiteCode> &code;
  uint32_t node = 0;
  std::map<format::Place, unsigned> effectsAt;
  DenseMap<const Instruction *, uint32_t> nodeOfDecision;
  DenseSet<const Value *> tested;
};

} // namespace

ModuleSites findSites(Module &module,
                      ArrayRef<std::pair<Function *, Plan>> plans,
                      SourceFiles &files) {
  Fingerprints fingerprints(to_vector(make_first_range(plans)));
  ModuleSites all{{{}, fingerprints.ofExportedData(module)}};
  all.count = plans.size();
  for (const auto &[function, plan] : plans) {
    format::MutableFunction entry{fingerprints.of(*function, /*isDeep=*/false),
                                  fingerprints.of(*function, /*isDeep=*/true),
                                  all.count};
    std::vector<SiteCode> &code = all.code.emplace_back();
    if (function->getSubprogram() && !runsTests(*function) &&
        !needsConstants(*function))
      SiteFinder(*function, plan, files, entry.sites, code).run();
    all.count += code.size();
    all.schema.functions.push_back(std::move(entry));
  }
  return all;
}

} // namespace covpath::pass
