// Makes the outline of a map from its bitcode.

#include "prove/summaries/Outliner.h"

#include "format/Anchors.h"
#include "ir/Arithmetic.h"
#include "ir/Bitcode.h"
#include "prove/Prepare.h"
#include "prove/Trust.h"
#include "prove/summaries/ValueOutliner.h"

#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace covpath::prove {
namespace {

using format::mix;
using outline::Access, outline::Binding, outline::Target, outline::ValueId;

/// Of a variable's initial value, in scalars.
constexpr size_t maxInitialValues = 2048;

Binding bindingOf(const GlobalValue &global) {
  const auto *function = dyn_cast<Function>(&global);
  if (global.isDeclarationForLinker())
    return Binding::Undefined;
  if (global.hasLocalLinkage())
    return Binding::Local;
  if (!isFinal(global) || global.hasAppendingLinkage() ||
      isa<GlobalIFunc>(global) || (function && hasStandardName(*function)))
    return Binding::Replaceable;
  if (global.isWeakForLinker())
    return Binding::Shared;
  return global.hasHiddenVisibility() ? Binding::Hidden : Binding::Exported;
}

/// Hashes what the prover reads, but `CodeHasher` leaves out.
class DetailHasher {
public:
  uint64_t of(const Function &function) {
    uint64_t hash = of(function.getAttributes());
    DenseMap<const BasicBlock *, size_t> blocks;
    for (auto [index, block] : enumerate(function))
      blocks[&block] = index;
    for (const Instruction &step : instructions(function)) {
      hash = mix(hash, uint64_t{relativeLine(step)} << 16 |
                           step.getRawSubclassOptionalData() << 1 |
                           (step.isAtomic() ? 1 : 0));
      if (const auto *phi = dyn_cast<PHINode>(&step))
        for (const BasicBlock *from : phi->blocks())
          hash = mix(hash, blocks[from]);
      if (const auto *call = dyn_cast<CallBase>(&step))
        hash = mix(hash, of(call->getAttributes()));
      if (step.hasMetadataOtherThanDebugLoc())
        for (const char *kind : {format::nodeAnchor, format::edgeAnchor,
                                 format::siteAnchor, "tbaa"})
          hash = mix(hash, of(step.getMetadata(kind)));
    }
    return hash;
  }

private:
  uint64_t of(AttributeList attributes) {
    auto [entry, isNew] = known.try_emplace(attributes.getRawPointer());
    if (isNew)
      for (AttributeSet set : attributes)
        entry->second = mix(entry->second, xxHash64(set.getAsString()));
    return entry->second;
  }

  uint64_t of(const Metadata *part) {
    if (const auto *text = dyn_cast_or_null<MDString>(part))
      return xxHash64(text->getString());
    if (const auto *number = mdconst::dyn_extract_or_null<ConstantInt>(part))
      return number->getLimitedValue() + 1;
    const auto *node = dyn_cast_or_null<MDNode>(part);
    if (auto [entry, isNew] = known.try_emplace(node); !node || !isNew)
      return entry->second;
    uint64_t hash = 1;
    for (const MDOperand &operand : node->operands())
      hash = mix(hash, of(operand.get()));
    return known[node] = hash;
  }

  DenseMap<const void *, uint64_t> known;
};

class Outliner {
public:
  explicit Outliner(Module &module)
      : layout(module.getDataLayout()),
        globals(make_pointer_range(module.global_values())),
        assembly(module.getModuleInlineAsm()), values(result, globals, layout) {
    result.symbols.resize(globals.size());
  }

  Expected<outline::Outline> run() {
    for (GlobalValue *global : globals)
      if (auto *function = dyn_cast<Function>(global))
        COVPATH_TRY(ir::readBody(*function));
    for (auto [global, symbol] : zip(globals, result.symbols))
      if (auto *function = dyn_cast<Function>(global))
        addFunction(*function, symbol);
    for (const Access &access : result.accesses)
      if (access.kind < Access::Store)
        loaded.insert(access.variable);
    for (auto [index, global, symbol] : enumerate(globals, result.symbols)) {
      if (!isa<Function>(global))
        describe(*global, symbol);
      if (auto *variable = dyn_cast<GlobalVariable>(global))
        addVariable(*variable, index);
      else if (!isa<Function>(global))
        addAlias(*global, symbol);
      symbol.isExposed |= StringRef(assembly).contains(symbol.name);
    }
    return std::move(result);
  }

private:
  void describe(const GlobalValue &global, outline::Symbol &symbol) {
    symbol.name = GlobalValue::dropLLVMManglingEscape(global.getName());
    symbol.binding = bindingOf(global);
    const auto &definition = hasher.definitionOf(global);
    symbol.hash = definition.hash;
    for (const GlobalValue *used : definition.uses)
      if (std::optional<uint32_t> number = values.numberOf(*used))
        symbol.uses.push_back(*number);
  }

  void addAlias(const GlobalValue &alias, outline::Symbol &symbol) {
    symbol.kind = outline::Symbol::Alias;
    symbol.isOpaque =
        !isa<GlobalAlias>(alias) || !isa<Function>(alias.getOperand(0));
    for (uint32_t used : symbol.uses) {
      result.symbols[used].isExposed = true;
      result.symbols[used].isOpaque |= isa<GlobalVariable>(globals[used]);
    }
  }

  void addVariable(const GlobalVariable &variable, uint32_t number) {
    outline::Symbol &symbol = result.symbols[number];
    symbol.kind = variable.isConstant() ? outline::Symbol::Constant
                                        : outline::Symbol::Variable;
    symbol.isOpaque |= variable.hasSection() || variable.isThreadLocal() ||
                       variable.isExternallyInitialized();
    if (!variable.hasInitializer())
      return;
    size_t first = result.accesses.size();
    bool mayBeRead = !variable.hasLocalLinkage() || loaded.contains(number);
    if (mayBeRead && addInitialValue(*variable.getInitializer(), number, 0,
                                     first + maxInitialValues))
      return;
    result.accesses.resize(first);
    result.accesses.push_back({Access::Store, number});
    values.escape(*variable.getInitializer());
  }

  /// Returns false if that makes too many accesses.
  bool addInitialValue(const Constant &value, uint32_t variable,
                       uint64_t offset, size_t limit) {
    Type *type = value.getType();
    if (!type->isAggregateType() || value.isNullValue() ||
        isa<UndefValue>(value)) {
      if (uint64_t size = layout.getTypeStoreSize(type))
        result.accesses.push_back(
            {value.isNullValue() ? Access::Clear : Access::Store,
             variable,
             {offset, 0, size},
             values.of(value)});
      return result.accesses.size() <= limit;
    }
    auto *record = dyn_cast<StructType>(type);
    for (unsigned index = 0;; ++index) {
      const Constant *part = value.getAggregateElement(index);
      if (!part)
        return index != 0;
      uint64_t at =
          record ? layout.getStructLayout(record)->getElementOffset(index)
                 : layout.getTypeAllocSize(part->getType()) * index;
      if (!addInitialValue(*part, variable, offset + at, limit))
        return false;
    }
  }

  void addFunction(Function &function, outline::Symbol &symbol) {
    describe(function, symbol);
    symbol.type = signatureHash(*function.getFunctionType(), hasher);
    symbol.hash = mix(mix(symbol.hash, symbol.type), details.of(function));
    symbol.isOpaque = ir::isCoroutine(function) ||
                      function.hasFnAttribute(Attribute::Naked) ||
                      (function.hasLocalLinkage() ? hasStandardName(function)
                                                  : isMisdeclared(function));
    symbol.isExposed |= function.hasSection();
    if (function.empty())
      return;
    if (const Function *size = sizeBeside(function))
      symbol.uses.push_back(*values.numberOf(*size));
    symbol.size = function.getInstructionCount();
    // What a local holds across `setjmp` would be forgotten without escaping.
    if (none_of(instructions(function), ir::returnsTwice))
      prepare(function);
    values.enter(function);
    for (const Argument &argument : function.args())
      symbol.parameters.push_back(values.of(argument));
    symbol.result = values.add();
    for (const Instruction &step : instructions(function))
      addInstruction(step, symbol);
    llvm::sort(symbol.writes);
    symbol.writes.erase(llvm::unique(symbol.writes), symbol.writes.end());
  }

  Target targetOf(const Value &pointer, uint64_t size) const {
    if (!pointer.getType()->isPointerTy())
      return {Target::Other};
    auto [base, extent] = splitAddress(pointer, size, layout);
    if (extent.stride != 0 || size == 0 || isa<PHINode, SelectInst>(base))
      extent = {};
    SmallVector<const Value *, 2> objects;
    getUnderlyingObjects(base, objects, nullptr, 0);
    erase_if(objects, IsaPred<AllocaInst, ConstantPointerNull>);
    if (objects.size() != 1)
      return {objects.empty() ? Target::Local : Target::Other};
    if (objects.front() != base)
      extent = {};
    if (const auto *parameter = dyn_cast<Argument>(objects.front()))
      return {Target::Parameter, parameter->getArgNo(), extent};
    if (const auto *variable = dyn_cast<GlobalVariable>(objects.front()))
      return {Target::Variable, *values.numberOf(*variable)};
    return {Target::Other};
  }

  void addWrite(const Instruction &step, const Value &pointer,
                outline::Symbol &symbol) {
    const auto *store = dyn_cast<StoreInst>(&step);
    const auto *copy = dyn_cast<MemTransferInst>(&step);
    uint64_t size = 0;
    if (store)
      size = values.sizeOf(store->getValueOperand()->getType());
    else if (const auto *length =
                 dyn_cast<ConstantInt>(cast<MemIntrinsic>(step).getLength()))
      size = length->getLimitedValue(UINT32_MAX);
    symbol.copies |= !store;
    if (Target target = targetOf(pointer, size); target.kind != Target::Local)
      symbol.writes.push_back(target);
    if (copy)
      values.load(*copy->getRawSource(), 0, Access::LoadNumber);
    values.store(pointer, size, store ? store->getValueOperand() : nullptr,
                 *step.getParent());
  }

  outline::Call callOf(const CallBase &call) {
    outline::Call stored;
    const auto *callee = dyn_cast<GlobalValue>(call.getCalledOperand());
    if (std::optional<uint32_t> number =
            isa_and_nonnull<Function, GlobalAlias>(callee)
                ? values.numberOf(*callee)
                : std::nullopt)
      stored = {call.isNoBuiltin() ? outline::Call::NoBuiltin
                                   : outline::Call::Direct,
                *number};
    else
      stored = {outline::Call::Indirect, 0,
                values.of(*call.getCalledOperand())};
    stored.type = signatureHash(*call.getFunctionType(), hasher);
    for (const Use &argument : call.args()) {
      // The callee of a structure that is passed by value sees another address.
      bool isCopied = call.isByValArgument(argument.getOperandNo());
      if (isCopied)
        values.escape(*argument);
      stored.arguments.push_back(
          isCopied ? ValueId::Any : values.at(*argument, *call.getParent()));
      stored.targets.push_back(argument->getType()->isPointerTy() && !isCopied
                                   ? targetOf(*argument, 1)
                                   : Target());
    }
    stored.result = call.use_empty() ? ValueId::Any : values.of(call);
    return stored;
  }

  void addInstruction(const Instruction &step, outline::Symbol &symbol) {
    const auto *load = dyn_cast<LoadInst>(&step);
    if (const Value *pointer = plainTarget(step))
      return addWrite(step, *pointer, symbol);
    if (const CallBase *call = asFunctionCall(step))
      return symbol.calls.push_back(callOf(*call));
    if (isa<ReturnInst>(step) && step.getNumOperands() != 0)
      return values.flow(values.at(*step.getOperand(0), *step.getParent()),
                         symbol.result);
    if (isa<GetElementPtrInst, ICmpInst>(step) &&
        !step.getType()->isVectorTy()) {
      for (const Value *operand : step.operand_values())
        if (!operand->getType()->isPointerTy())
          values.escape(*operand);
      return;
    }
    if (load
            ? load->isSimple()
            : isa<PHINode, SelectInst>(step) && step.getType()->isPointerTy()) {
      values.of(step);
      return;
    }
    const auto *call = dyn_cast<CallBase>(&step);
    if (call && call->isInlineAsm())
      assembly += cast<InlineAsm>(call->getCalledOperand())->getAsmString();
    for (const Use &operand : call ? call->args() : step.operands())
      values.escape(*operand);
    symbol.setsErrno |= mayCallLibm(step);
    symbol.doesAnything |= doesAnything(step);
  }

  const DataLayout &layout;
  const SmallVector<GlobalValue *> globals;
  std::string assembly; ///< It can use any symbol by its name.
  outline::Outline result;
  ValueOutliner values;
  format::CodeHasher hasher;
  DetailHasher details;
  DenseSet<uint32_t> loaded;
};

} // namespace

Expected<outline::Outline> outlineOf(const store::Map &map) {
  LLVMContext context;
  std::unique_ptr<Module> module = COVPATH_TRY(ir::readModule(map, context));
  return Outliner(*module).run();
}

} // namespace covpath::prove
