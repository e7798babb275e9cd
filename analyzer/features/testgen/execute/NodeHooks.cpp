// Adds to linked code the hooks that tell the harness which nodes run.
// Sequences of calls and whole programs are watched in this way.

#include "testgen/execute/NodeHooks.h"

#include "format/SystemPaths.h"
#include "testgen/execute/Code.h"
#include "testgen/execute/Focus.h"
#include "testgen/execute/Server.h"
#include "testgen/execute/Toolchain.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
namespace wire = covpath::format::harness;

namespace covpath::testgen {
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
  Instrumenter(Module &module, Watched watched)
      : module(module), builder(module.getContext()), watched(watched) {}

  Hooks run() {
    for (Function *function : to_vector(make_pointer_range(module)))
      if (!function->isDeclaration() && !ir::isCoroutine(*function) &&
          !function->hasFnAttribute(Attribute::Naked))
        instrument(*function);
    hookProbes(module);
    StripDebugInfo(module);
    return std::move(hooks);
  }

private:
  void instrument(Function &function) {
    bool isOwn = isOwnCode(function),
         followsGraphs = watched != Watched::Blocks;
    std::optional<graph::CopyId> copy =
        followsGraphs && hasNodes(function) ? copyOf(function) : std::nullopt;
    for (Instruction &instruction : instructions(function))
      instruction.dropDbgRecords();
    ir::NodeStarts starts =
        copy ? ir::placeNodes(function, watched == Watched::NodesAndOperands)
             : ir::NodeStarts();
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

  Module &module;
  IRBuilder<> builder;
  const Watched watched;
  Hooks hooks;
  std::map<std::pair<const DIFile *, unsigned>, uint32_t> placeIds;
};

} // namespace

std::optional<graph::CopyId> copyOf(const Function &function) {
  if (!function.hasFnAttribute(copyAttribute))
    return std::nullopt;
  uint64_t both = function.getFnAttributeAsParsedInteger(copyAttribute);
  return graph::CopyId{static_cast<MapId>(both >> 32),
                       static_cast<uint32_t>(both)};
}

bool isOwnCode(const Function &function) {
  const DISubprogram *source = function.getSubprogram();
  return source && !source->isArtificial() &&
         !source->getFilename().ends_with(driverFile) &&
         !format::isSystemPath(source->getFilename());
}

Hooks::Place Hooks::placeOfFault(const wire::Shared &shared) const {
  std::string file = textIn(shared.reply.file);
  if (shared.reply.line != 0 && !format::isSystemPath(file))
    return {file, shared.reply.line};
  return shared.place < places.size() ? places[shared.place] : Place();
}

ArrayRef<uint32_t> touchedFeatures(const wire::Shared &shared) {
  return ArrayRef(shared.sequence.touched)
      .take_front(shared.sequence.reply.touchedCount)
      .take_while([](uint32_t one) { return one < wire::featureCount; });
}

ArrayRef<uint32_t> infectedMutants(const wire::Shared &shared) {
  return ArrayRef(shared.sequence.infected)
      .take_front(shared.sequence.reply.infectedCount)
      .take_while([](uint32_t one) { return one < wire::maxMutants; });
}

void clearRun(wire::Shared &shared) {
  for (uint32_t feature : touchedFeatures(shared))
    shared.sequence.counters[feature] = 0;
  for (uint32_t mutant : infectedMutants(shared))
    shared.sequence.isInfected[mutant] = false;
  shared.reply = {};
  shared.place = 0;
  shared.sequence.reply = {.firstUnsteady = wire::none};
}

void markCopies(const store::Data &data, ir::Modules &modules,
                ArrayRef<MapId> maps) {
  for (MapId map : maps)
    for (auto [index, stored] : enumerate(data.maps[map].module.functions))
      if (Function *function = modules.declaration({map, stored.symbol}))
        function->addFnAttr(
            copyAttribute,
            std::to_string(uint64_t{static_cast<uint32_t>(map)} << 32 | index));
}

Hooks addNodeHooks(Module &module, Watched watched) {
  return Instrumenter(module, watched).run();
}

void addList(Module &module, StringRef name, std::vector<Constant *> words) {
  auto *pointer = PointerType::get(module.getContext(), 0);
  words.insert(words.end(), 2, ConstantPointerNull::get(pointer));
  auto *type = ArrayType::get(pointer, words.size());
  auto *list = new GlobalVariable(module, type, /*isConstant=*/true,
                                  GlobalValue::ExternalLinkage,
                                  ConstantArray::get(type, words));
  if (GlobalValue *declared = module.getNamedValue(name)) {
    declared->replaceAllUsesWith(list);
    declared->eraseFromParent();
  }
  list->setName(name);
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

} // namespace covpath::testgen
