// Hashes a map's definitions, and each node of its measured functions.

#include "versions/Digest.h"

#include "format/CodeHash.h"
#include "graph/Names.h"
#include "ir/Bitcode.h"
#include "ir/Functions.h"
#include "support/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;
using covpath::format::CodeHasher;

namespace covpath::versions {
namespace {

/// The most lines that one use of a test's macro is taken to span.
constexpr uint64_t maxMacroLines = 50;

/// A test's macros hand `__LINE__` to the framework, which only prints it. It
/// follows `__FILE__`, or for Unity is the last number that follows a pointer.
void forgetLineNumber(CallBase &call) {
  StringRef callee = call.getCalledOperand()->getName();
  const DILocation *place = call.getDebugLoc();
  if (!place || !isFrameworkSymbol(callee))
    return;
  for (unsigned index = call.arg_size(); index-- > 1;) {
    const Value *before = call.getArgOperand(index - 1);
    const auto *number = dyn_cast<ConstantInt>(call.getArgOperand(index));
    if (!number || !before->getType()->isPointerTy())
      continue;
    StringRef file;
    bool isLine = callee.starts_with("Unity")
                      ? isa<Constant>(before)
                      : callee.contains("12CodeLocationC") ||
                            (getConstantStringInfo(before, file) &&
                             commonEnding(file, place->getFilename()) != 0);
    if (isLine && number->getLimitedValue() - place->getLine() < maxMacroLines)
      call.setArgOperand(index, PoisonValue::get(number->getType()));
    if (isLine || callee.starts_with("Unity"))
      return;
  }
}

/// Clang numbers these in the order in which it meets them.
bool hasPassingName(const GlobalValue &value) {
  return value.hasLocalLinkage() &&
         (value.getName().starts_with("__cxx_global_") ||
          value.getName().starts_with("_GLOBAL__") ||
          value.getName().starts_with("."));
}

bool registersTest(const Function &initialiser) {
  return any_of(instructions(initialiser), [](const Instruction &step) {
    const auto *call = dyn_cast<CallBase>(&step);
    StringRef callee = call ? call->getCalledOperand()->getName() : "";
    return callee.contains("23MakeAndRegisterTestInfo") ||
           callee.starts_with("_ZN5Catch7AutoReg") ||
           callee.starts_with("_ZN7doctest6detail7regTest") ||
           callee.contains("24auto_test_unit_registrar");
  });
}

class Digester {
public:
  explicit Digester(Module &module)
      : module(module), hasher(module.getDataLayout()) {}

  Expected<Digest> run(const store::Map &map) {
    for (GlobalValue &value : module.global_values()) {
      if (hasPassingName(value))
        value.setLinkage(GlobalValue::PrivateLinkage);
      ids[&value] = digest.symbols.add({value.getName().str()});
    }
    for (const GlobalValue &value : module.global_values())
      addSymbol(value);
    for (StringRef name : {"llvm.global_ctors", "llvm.global_dtors"})
      if (const GlobalVariable *list = module.getNamedGlobal(name))
        for (const Value *entry : list->getInitializer()->operand_values())
          if (const auto *fields = dyn_cast<ConstantStruct>(entry))
            if (const auto *function = dyn_cast<Function>(
                    fields->getOperand(1)->stripPointerCasts()))
              addStarter(
                  *function,
                  fields->getOperand(0)->getUniqueInteger().getZExtValue());
    for (const format::Function &stored : map.module.functions)
      addFunction(*COVPATH_TRY(ir::findFunction(module, stored.symbol)),
                  stored);
    if (!module.getModuleInlineAsm().empty())
      digest.assembly = xxHash64(module.getModuleInlineAsm());
    for (const DICompileUnit *unit : module.debug_compile_units())
      digest.compiler = unit->getProducer();
    if (auto flags = ir::compileFlagsOf(module, format::codeFlags))
      digest.flags = flags->empty() ? "none" : join(*flags, " ");
    return std::move(digest);
  }

private:
  std::vector<SymbolId> idsOf(const CodeHasher::Definition &code) const {
    std::vector<SymbolId> all;
    for (const GlobalValue *used : code.uses)
      all.push_back(ids.lookup(used));
    return all;
  }

  void addSymbol(const GlobalValue &value) {
    SymbolId id = ids[&value];
    Symbol &symbol = digest.symbols[id];
    symbol.scope =
        value.hasPrivateLinkage() || value.hasAppendingLinkage()
            ? Symbol::Unnamed
        : value.hasLocalLinkage() ? Symbol::File
        : value.hasLinkOnceLinkage() || value.hasAvailableExternallyLinkage()
            ? Symbol::Inline
            : Symbol::Program;
    symbol.isVariable = isa<GlobalVariable>(value);
    if (symbol.scope != Symbol::Unnamed)
      digest.byName[symbol.name] = id;
    if (value.isDeclaration() || value.hasAppendingLinkage())
      return;
    const CodeHasher::Definition &code = hasher.definitionOf(value);
    symbol.hash = code.hash;
    if (const auto *variable = dyn_cast<GlobalVariable>(&value))
      CodeHasher::fold(symbol.hash, variable->isConstant() ? 1 : 0);
    symbol.uses = idsOf(code);
    if (symbol.isVariable && value.hasSection() &&
        value.getSection() != "llvm.metadata")
      digest.starters.push_back(id);
  }

  /// One function of clang's calls all the initialisers of a file.
  void addStarter(const Function &function, uint64_t priority) {
    if (function.getName().starts_with("_GLOBAL__")) {
      for (const GlobalValue *used : hasher.definitionOf(function).uses)
        if (const auto *callee = dyn_cast<Function>(used))
          addStarter(*callee, priority);
    } else if (registersTest(function)) {
      digest.registrations.push_back(ids[&function]);
    } else {
      digest.starters.push_back(ids[&function]);
      digest.priorities.push_back(priority);
    }
  }

  void addFunction(Function &function, const format::Function &stored) {
    Symbol &symbol = digest.symbols[ids[&function]];
    symbol.function = digest.functions.size();
    FunctionDigest &own = digest.functions.emplace_back(ids[&function]);
    starts = ir::placeNodes(function);
    locals.clear();
    own.nodes.resize(stored.nodes.size());
    own.prologue = regionFrom(function.getEntryBlock(), false);
    for (const BasicBlock &block : function)
      if (auto node = starts.find(&block);
          node != starts.end() && node->second < own.nodes.size())
        own.nodes[node->second] =
            regionFrom(block, stored.nodes[node->second].marks != 0);
    uint64_t &hash = own.prologue.hash;
    CodeHasher::fold(hash, hasher.ofType(function.getFunctionType()));
    CodeHasher::fold(
        hash, xxHash64(function.getAttributes().getFnAttrs().getAsString()));
    // Where such a jump or a resumption leads, no region shows.
    if (ir::isCoroutine(function) ||
        any_of(function, std::mem_fn(&BasicBlock::hasAddressTaken)))
      CodeHasher::fold(hash, symbol.hash);
  }

  /// With marks, it matters to a trace which calls share a line.
  Region regionFrom(const BasicBlock &start, bool mindsLines) {
    Region region;
    CodeHasher::Definition code;
    DenseMap<const Value *, uint64_t> numbers;
    auto numberOf = [&](const Value *value) {
      auto [entry, isNew] = numbers.try_emplace(value, numbers.size());
      if (isNew)
        introduce(*value, region, code.hash);
      return entry->second;
    };
    SetVector<const BasicBlock *> blocks;
    blocks.insert(&start);
    unsigned line = 0;
    for (size_t next = 0; next < blocks.size(); ++next) {
      for (const Instruction &step : *blocks[next]) {
        const auto *local = dyn_cast<AllocaInst>(&step);
        if (isa<DbgInfoIntrinsic>(step) || step.isLifetimeStartOrEnd() ||
            (local && isa<Constant>(local->getArraySize())))
          continue;
        hasher.addStep(step, numberOf, code);
        if (const DebugLoc &place = step.getDebugLoc();
            mindsLines && place && isa<CallBase>(step) &&
            std::exchange(line, place.getLine()) != place.getLine())
          CodeHasher::fold(code.hash, 1);
      }
      for (const BasicBlock *to : successors(blocks[next])) {
        auto node = starts.find(to);
        CodeHasher::fold(code.hash, node == starts.end() ? 0 : 1);
        if (node == starts.end())
          blocks.insert(to);
        else
          region.exits.push_back(node->second);
      }
    }
    region.hash = code.hash;
    region.uses = idsOf(code);
    return region;
  }

  /// A local counts where it is used, so a new one changes no other node.
  void introduce(const Value &value, Region &region, uint64_t &hash) {
    if (const auto *argument = dyn_cast<Argument>(&value))
      CodeHasher::fold(hash, argument->getArgNo());
    const auto *local = dyn_cast<AllocaInst>(&value);
    if (local) {
      CodeHasher::fold(hash, hasher.ofType(local->getAllocatedType()));
      CodeHasher::fold(hash, local->getAlign().value());
      if (const auto *count = dyn_cast<ConstantInt>(local->getArraySize()))
        CodeHasher::fold(hash, count->getLimitedValue());
    }
    const auto *step = dyn_cast<Instruction>(&value);
    if (local || (step && (step->isUsedOutsideOfBlock(step->getParent()) ||
                           any_of(step->users(), IsaPred<PHINode>)))) {
      CodeHasher::fold(hash, region.locals.size());
      region.locals.push_back(
          locals.try_emplace(&value, locals.size()).first->second);
    }
  }

  Module &module;
  CodeHasher hasher;
  Digest digest;
  DenseMap<const GlobalValue *, SymbolId> ids;
  // Of the function at hand.
  ir::NodeStarts starts;
  DenseMap<const Value *, uint32_t> locals;
};

} // namespace

const Symbol *Digest::definition(StringRef name) const {
  auto found = byName.find(name);
  return found == byName.end() || symbols[found->second].hash == 0
             ? nullptr
             : &symbols[found->second];
}

Expected<Digest> digestOf(const store::Map &map,
                          function_ref<void(const Module &)> inspect) {
  LLVMContext context;
  context.setDiscardValueNames(true);
  std::unique_ptr<Module> module = COVPATH_TRY(ir::readModule(map, context));
  COVPATH_TRY(module->materializeMetadata());
  for (Function &function : *module) {
    COVPATH_TRY(ir::readBody(function));
    for (Instruction &step : instructions(function))
      if (auto *call = dyn_cast<CallBase>(&step))
        forgetLineNumber(*call);
  }
  if (inspect)
    inspect(*module);
  return Digester(*module).run(map);
}

bool isFrameworkSymbol(StringRef name) {
  if (name.consume_front("_ZN"))
    return name.ltrim('K').starts_with("7testing") ||
           name.ltrim('K').starts_with("5Catch") ||
           name.ltrim('K').starts_with("7doctest");
  return any_of(std::array{"Unity", "_assert_", "_cmocka_", "_will_return",
                           "_mock", "_expect_", "_check_expected",
                           "_function_called", "_fail", "_skip", "_test_"},
                [&](StringRef start) { return name.starts_with(start); });
}

std::string shownName(const std::string &symbol) {
  std::string name = graph::Name(symbol).qualified;
  return join(
      split(name.starts_with("_Z") ? demangle(name) : name, "[abi:cxx11]"), "");
}

} // namespace covpath::versions
