// The bitcode of some maps, as a linker would see it.

#include "ir/Modules.h"

#include "support/DebugLog.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace covpath::ir {
namespace {

/// LLVM's own handler would end the process.
struct QuietHandler : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo &) override { return true; }
};

/// A function's inline definition is as good as the library's.
bool isDefinedHere(const GlobalValue &value) {
  return isa<Function>(value) ? !value.isDeclaration()
                              : !value.isDeclarationForLinker();
}

void addGlobalsIn(User &user, SmallPtrSetImpl<Constant *> &seen,
                  SetVector<GlobalValue *> &found) {
  for (llvm::Value *operand : user.operands()) {
    auto *constant = dyn_cast_or_null<Constant>(operand);
    if (auto *global = dyn_cast_or_null<GlobalValue>(constant))
      found.insert(global);
    else if (constant && !isa<ConstantData>(constant) &&
             seen.insert(constant).second)
      addGlobalsIn(*constant, seen, found);
  }
}

/// Empties a function that initialises a global of the source file itself, such
/// as one that registers a test with its framework.
void dropIfOwnInitialiser(Function &function) {
  if (!function.getName().starts_with("__cxx_global_var_init") ||
      !function.getSubprogram())
    return;
  StringRef source =
      sys::path::filename(function.getSubprogram()->getUnit()->getFilename());
  if (none_of(instructions(function), [&](const Instruction &step) {
        const DILocation *place = step.getDebugLoc();
        return place && place->getLine() != 0 &&
               sys::path::filename(place->getFilename()) == source;
      }))
    return;
  function.dropAllReferences();
  ReturnInst::Create(function.getContext(),
                     BasicBlock::Create(function.getContext(), "", &function));
}

/// Where modules define one name twice, a root wins, and otherwise the first.
Error cutDownTo(const Closure &closure, Module &module) {
  for (GlobalObject &object : module.global_objects())
    object.setComdat(nullptr);
  // Reading verifies the module, so what is not used stays valid until it goes.
  for (Function &function : module) {
    if (closure.values.contains(&function) || !function.isMaterializable())
      continue;
    function.deleteBody();
    new UnreachableInst(module.getContext(),
                        BasicBlock::Create(module.getContext(), "", &function));
  }
  COVPATH_TRY(module.materializeAll());
  for (GlobalValue &value : make_early_inc_range(module.global_values())) {
    // Reading may have replaced an old intrinsic by one that is not listed.
    if (!closure.values.contains(&value) &&
        !(isa<Function>(value) && cast<Function>(value).isIntrinsic())) {
      value.replaceAllUsesWith(PoisonValue::get(value.getType()));
      value.eraseFromParent();
    } else if (isDefinedHere(value) && !value.hasAppendingLinkage()) {
      bool isOwn = value.hasLocalLinkage() || value.getName() == "main" ||
                   value.hasAvailableExternallyLinkage();
      value.setLinkage(isOwn ? GlobalValue::InternalLinkage
                             : GlobalValue::WeakODRLinkage);
    }
  }
  if (NamedMDNode *flags = module.getModuleFlagsMetadata())
    flags->clearOperands();
  return Error::success();
}

} // namespace

Modules::Modules(const store::Data &data, std::vector<MapId> maps,
                 std::set<MapId> hosts,
                 std::map<MapId, std::string> replacements)
    : data(data), maps(std::move(maps)), hosts(std::move(hosts)),
      replacements(std::move(replacements)),
      context(std::make_unique<LLVMContext>()) {
  context->setDiagnosticHandler(std::make_unique<QuietHandler>());
}

Expected<Module *> Modules::moduleOf(MapId map) {
  std::unique_ptr<Module> &module = modules[map];
  if (!module) {
    module = COVPATH_TRY(readModule(data.maps[map], *context,
                                    /*needsTypes=*/true, replacements[map]));
    owners[module.get()] = map;
    COVPATH_TRY(edit ? edit(map, *module) : Error::success());
  }
  return module.get();
}

Expected<MapId> Modules::add(StringRef bitcode) {
  auto id = static_cast<MapId>(data.maps.size() + modules.size());
  std::unique_ptr<Module> module =
      COVPATH_TRY(parseBitcodeFile({bitcode, ""}, *context));
  for (Function &function : *module) {
    if (function.hasLinkOnceLinkage() && definitionOf(function.getName())) {
      function.deleteBody();
      function.setComdat(nullptr);
    }
  }
  owners[module.get()] = id;
  modules[id] = std::move(module);
  return id;
}

bool Modules::defines(MapId map, StringRef name) {
  Module *module = valueOrLog(moduleOf(map)).value_or(nullptr);
  const GlobalValue *value = module ? module->getNamedValue(name) : nullptr;
  return value && !value->isDeclarationForLinker() && !value->hasLocalLinkage();
}

GlobalValue *Modules::definitionOf(StringRef name) {
  for (MapId map : maps)
    if (defines(map, name))
      return modules[map]->getNamedValue(name);
  return nullptr;
}

Function *Modules::declaration(const Symbol &symbol) {
  Module *module = valueOrLog(moduleOf(symbol.map)).value_or(nullptr);
  return module ? module->getFunction(symbol.name) : nullptr;
}

Expected<Function *> Modules::function(const Symbol &symbol) {
  return findFunction(*COVPATH_TRY(moduleOf(symbol.map)), symbol.name);
}

Expected<Closure> Modules::closureOf(ArrayRef<Symbol> roots) {
  Closure closure;
  for (const Symbol &root : roots)
    closure.values.insert(COVPATH_TRY(function(root)));
  SmallPtrSet<Constant *, 32> seen;
  for (size_t next = 0; next < closure.values.size(); ++next) {
    GlobalValue &value = *closure.values[next];
    Module &module = *value.getParent();
    if (closure.maps.insert(owners[&module]))
      if (GlobalValue *starters = module.getNamedValue("llvm.global_ctors"))
        closure.values.insert(starters);
    auto *body = dyn_cast<Function>(&value);
    COVPATH_TRY(body ? readBody(*body) : module.materializeMetadata());
    if (body && hosts.contains(owners[&module]))
      dropIfOwnInitialiser(*body);
    addGlobalsIn(value, seen, closure.values);
    if (body)
      for (Instruction &instruction : instructions(*body))
        addGlobalsIn(instruction, seen, closure.values);
    if (isDefinedHere(value) || value.getName().starts_with("llvm."))
      continue;
    if (GlobalValue *definition = definitionOf(value.getName()))
      closure.values.insert(definition);
    else
      closure.externals.insert(value.getName().str());
  }
  return closure;
}

Expected<Closure> Modules::wholeClosureOf(ArrayRef<MapId> roots) {
  Closure closure;
  closure.maps.insert(roots.begin(), roots.end());
  for (size_t next = 0; next < closure.maps.size(); ++next) {
    Module *module = COVPATH_TRY(moduleOf(closure.maps[next]));
    for (const GlobalValue &value : module->global_values()) {
      auto defining = [&](MapId map) { return defines(map, value.getName()); };
      if (!value.isDeclarationForLinker() || any_of(closure.maps, defining))
        continue;
      if (auto found = find_if(maps, defining); found != maps.end())
        closure.maps.insert(*found);
      else
        closure.externals.insert(value.getName().str());
    }
  }
  return closure;
}

Expected<Modules::Linked> Modules::link(ArrayRef<Symbol> roots) && {
  Closure closure = COVPATH_TRY(closureOf(roots));
  std::vector<Function *> functions;
  for (const Symbol &root : roots)
    functions.push_back(cantFail(function(root)));
  for (MapId map : closure.maps)
    COVPATH_TRY(cutDownTo(closure, *modules[map]));
  std::vector<std::string> names;
  for (Function *root : functions) {
    if (root->hasLocalLinkage())
      root->setName(fmt::format("covpath.root.{}", names.size()));
    root->setLinkage(GlobalValue::ExternalLinkage);
    names.push_back(root->getName().str());
  }
  std::unique_ptr<Module> whole = std::move(modules[closure.maps.front()]);
  for (MapId map : drop_begin(closure.maps))
    if (Linker::linkModules(*whole, std::move(modules[map])))
      return failure("cannot link {} with the other files",
                     data.maps[map].module.files.front().path);
  modules.clear();
  Linked linked{std::move(context), std::move(whole)};
  for (const std::string &name : names)
    linked.roots.push_back(linked.module->getFunction(name));
  return linked;
}

} // namespace covpath::ir
