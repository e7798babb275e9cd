// Adds the harness's hooks to a library that has been linked with its driver.

#include "testgen/sequences/execute/Instrument.h"

#include "format/Harness.h"
#include "format/SystemPaths.h"
#include "testgen/execute/Code.h"
#include "testgen/sequences/execute/Driver.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace covpath::testgen::sequences {
namespace {

constexpr StringLiteral copyAttribute = "covpath.copy";

/// The entry, and each block that a decision leads to.
ir::NodeStarts decidedBlocks(const Function &function) {
  ir::NodeStarts starts{{&function.getEntryBlock(), 0}};
  for (const BasicBlock &block : function)
    if (block.getTerminator()->getNumSuccessors() > 1 &&
        !block.getTerminator()->isSpecialTerminator())
      for (const BasicBlock *next : successors(&block))
        starts.try_emplace(next, starts.size());
  return starts;
}

class Instrumenter {
public:
  Instrumenter(Module &module, bool followsGraphs)
      : module(module), builder(module.getContext()),
        followsGraphs(followsGraphs) {}

  Hooks run(const Interface &interface) {
    addLists(interface);
    for (Function *function : to_vector(make_pointer_range(module)))
      if (!function->isDeclaration() && !ir::isCoroutine(*function) &&
          !function->hasFnAttribute(Attribute::Naked))
        instrument(*function);
    StripDebugInfo(module);
    return std::move(hooks);
  }

private:
  void instrument(Function &function) {
    bool isOwn = isLibraryCode(function);
    std::optional<graph::CopyId> copy =
        followsGraphs && hasNodes(function) ? copyOf(function) : std::nullopt;
    for (Instruction &instruction : instructions(function))
      instruction.dropDbgRecords();
    ir::NodeStarts starts = copy ? ir::placeNodes(function) : ir::NodeStarts();
    prepareForHooks(function);
    for (Instruction *instruction :
         to_vector(make_pointer_range(instructions(function)))) {
      if (isOwn && !instruction->isEHPad() && canFault(*instruction))
        notePlace(*instruction);
      if (isOwn && followsGraphs)
        addCheck(*instruction);
      if (auto *call = dyn_cast<CallBase>(instruction))
        wrapCall(*call);
    }
    if (!isOwn && !copy)
      return;
    addVisits(function, copy ? starts : decidedBlocks(function));
    hooks.functions.push_back({function.getName().str(), copy});
  }

  void notePlace(Instruction &instruction) {
    const DebugLoc &place = instruction.getDebugLoc();
    auto [known, isNew] = placeIds.try_emplace(
        {place->getFile(), place.getLine()}, hooks.places.size());
    if (isNew)
      hooks.places.push_back({place->getFilename().str(), place.getLine()});
    builder.SetInsertPoint(&instruction);
    addPlace(builder, known->second);
  }

  void wrapCall(CallBase &call) {
    StringRef callee = ir::externalCallee(call);
    builder.SetInsertPoint(&call);
    if (ir::libcFunction(callee).is(ir::LibcFunction::Varies))
      callHook(builder, "covpath_unsteady", {});
    if (ir::libcFunction(callee).is(ir::LibcFunction::TakesDescriptor) &&
        call.arg_size() != 0 &&
        call.getArgOperand(0)->getType()->isIntegerTy(32))
      callHook(builder, "covpath_descriptor",
               {call.getArgOperand(0),
                builder.getInt32(callee.contains("write") ? 1 : 0)});
    if (callee == "__cxa_guard_release" || callee == "__cxa_guard_abort")
      callHook(builder, "covpath_static", builder.getInt32(-1));
    if (callee == "__cxa_guard_acquire" && isa<CallInst>(call)) {
      builder.SetInsertPoint(call.getNextNode());
      callHook(builder, "covpath_static", &call);
    }
    guardCall(call, /*stopsPrograms=*/true);
  }

  void addVisits(Function &function, const ir::NodeStarts &starts) {
    BasicBlock &entry = function.getEntryBlock();
    builder.SetInsertPoint(entry.begin());
    AllocaInst *frame = builder.CreateAlloca(builder.getInt64Ty());
    forEachVisit(
        function, starts, builder,
        [](const Value &value) { return const_cast<Value *>(&value); },
        [&](uint32_t node) {
          callHook(builder, "covpath_node",
                   {frame, builder.getInt32(hooks.functions.size()),
                    builder.getInt32(node)});
        });
    frame->moveBefore(entry, entry.begin());
    builder.SetInsertPoint(frame->getNextNode());
    callHook(builder, "covpath_frame", frame);
  }

  void addList(StringRef name, std::vector<Constant *> words) {
    words.insert(words.end(), 2, ConstantPointerNull::get(builder.getPtrTy()));
    auto *type = ArrayType::get(builder.getPtrTy(), words.size());
    auto *list = new GlobalVariable(module, type, /*isConstant=*/true,
                                    GlobalValue::ExternalLinkage,
                                    ConstantArray::get(type, words));
    if (GlobalValue *declared = module.getNamedValue(name)) {
      declared->replaceAllUsesWith(list);
      declared->eraseFromParent();
    }
    list->setName(name);
  }

  /// A static variable of C++ that is set up on first use must stay so.
  bool isState(const GlobalVariable &global) const {
    StringRef name = global.getName();
    return !global.isDeclaration() && !global.isConstant() &&
           !global.isThreadLocal() && !global.hasAppendingLinkage() &&
           !global.hasPrivateLinkage() && !name.starts_with("_ZG") &&
           !module.getNamedValue(("_ZGV" + name.substr(2)).str());
  }

  void addLists(const Interface &interface) {
    std::vector<Constant *> thunks, state;
    for (OperationId id : interface.operations.ids()) {
      Constant *thunk = module.getFunction(thunkName(id));
      thunks.push_back(thunk ? thunk
                             : ConstantPointerNull::get(builder.getPtrTy()));
    }
    for (GlobalVariable &global : module.globals()) {
      if (!isState(global))
        continue;
      state.push_back(&global);
      state.push_back(ConstantExpr::getIntToPtr(
          builder.getInt64(
              module.getDataLayout().getTypeAllocSize(global.getValueType())),
          builder.getPtrTy()));
    }
    addList("covpath_thunks", thunks);
    addList("covpath_state", state);
    // This makes the linker take the part of the harness that runs sequences.
    addList("covpath_globals",
            {cast<Constant>(module
                                .getOrInsertFunction("covpath_room",
                                                     builder.getPtrTy(),
                                                     builder.getInt64Ty())
                                .getCallee())});
  }

  Module &module;
  IRBuilder<> builder;
  const bool followsGraphs;
  Hooks hooks;
  std::map<std::pair<const DIFile *, unsigned>, uint32_t> placeIds;
};

} // namespace

void markCopy(Function &function, graph::CopyId copy) {
  function.addFnAttr(
      copyAttribute,
      std::to_string(uint64_t{static_cast<uint32_t>(copy.map)} << 32 |
                     copy.index));
}

std::optional<graph::CopyId> copyOf(const Function &function) {
  if (!function.hasFnAttribute(copyAttribute))
    return std::nullopt;
  uint64_t both = function.getFnAttributeAsParsedInteger(copyAttribute);
  return graph::CopyId{static_cast<MapId>(both >> 32),
                       static_cast<uint32_t>(both)};
}

bool isLibraryCode(const Function &function) {
  const DISubprogram *source = function.getSubprogram();
  return source && !source->isArtificial() &&
         !source->getFilename().ends_with(driverFile) &&
         !format::isSystemPath(source->getFilename());
}

Hooks addHooks(Module &module, const Interface &interface, bool followsGraphs) {
  return Instrumenter(module, followsGraphs).run(interface);
}

void speedUp(Module &module) {
  for (Function &function : module) {
    if (function.hasFnAttribute(Attribute::Naked))
      continue;
    function.removeFnAttr(Attribute::OptimizeNone);
    function.removeFnAttr(Attribute::NoInline);
    // What the hooks and the sanitizer need, an optimiser must leave alone.
    function.addFnAttr(Attribute::SanitizeAddress);
    function.addFnAttr(Attribute::NullPointerIsValid);
    function.addFnAttr("no-builtins");
  }
  runPasses(module, "cgscc(inline,function(sroa,simplifycfg)),globaldce");
}

} // namespace covpath::testgen::sequences
