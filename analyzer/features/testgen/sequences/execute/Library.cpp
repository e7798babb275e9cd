// Builds the programs that run sequences of a library's calls.

#include "testgen/sequences/execute/Library.h"

#include "process/Workers.h"
#include "support/Text.h"
#include "testgen/execute/MutantSwitches.h"
#include "testgen/sequences/execute/Driver.h"
#include "testgen/sequences/execute/Lists.h"
#include "testgen/subject/Signatures.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Constants.h"

#include <list>

using namespace llvm;

namespace covpath::testgen::sequences {
namespace {

/// The forms of `new` and `delete` in `replacedNew`.
constexpr StringLiteral replacedSymbols[] = {"_Znwm",
                                             "_Znam",
                                             "_ZnwmRKSt9nothrow_t",
                                             "_ZnamRKSt9nothrow_t",
                                             "_ZdlPv",
                                             "_ZdaPv",
                                             "_ZdlPvm",
                                             "_ZdaPvm"};

class LibraryBuilder {
public:
  LibraryBuilder(const Context &context, const BuildPlan &plan,
                 Library &library, Notes &notes)
      : context(context), plan(plan), library(library),
        interface(library.interface), notes(notes) {}

  Error build() {
    driver =
        COVPATH_TRY(compileDriver(interface, context.toolchain, plan.flags));
    COVPATH_TRY(survey());
    Module &main = *COVPATH_TRY(link(library.main, "main", driver, {}));
    plan.inspect(main);
    library.main.hooks = addHooks(main, interface, context.watched);
    if (!plan.mutants.empty()) {
      Module &module =
          *COVPATH_TRY(link(library.mutated, "mutated", driver, {}));
      library.mutants = addMutants(module, context.data, plan.mutants);
      library.mutated.hooks = addHooks(module, interface, Watched::Blocks);
    }
    COVPATH_TRY(context.isChecked ? addChecked() : Error::success());
    return compileAll();
  }

private:
  ir::Modules modulesWith(std::map<MapId, std::string> replacements) const {
    return {context.data, plan.subjects.maps, plan.subjects.hosts,
            std::move(replacements)};
  }

  bool isProgram(MapId map) const {
    return hasMain(context.data.maps[map]) || plan.subjects.hosts.contains(map);
  }

  std::vector<ir::Symbol> rootsIn(ir::Modules &modules, MapId id) const {
    std::vector<ir::Symbol> roots{{id, "covpath_invoke"}};
    for (OperationId one : interface.operations.ids())
      if (interface.operations[one].isAvailable)
        roots.push_back({id, thunkName(one)});
    for (StringRef symbol : replacedSymbols) {
      Expected<Function *> function = modules.function({id, symbol.str()});
      if (errorToBool(function.takeError()))
        continue;
      (*function)->addFnAttr(exportedAttribute);
      roots.push_back({id, symbol.str()});
    }
    return roots;
  }

  /// Asks the linker which of the symbols it cannot find.
  Expected<std::set<std::string>> findMissing(const ir::Closure &closure) {
    LLVMContext own;
    Module probe("probe", own);
    probe.setTargetTriple(
        closure.values.front()->getParent()->getTargetTriple());
    std::vector<Constant *> addresses;
    for (const GlobalValue *value : closure.values)
      if (std::string name = value->getName().str();
          closure.externals.contains(name) && !symbols.contains(name) &&
          !value->isThreadLocal() && !value->hasExternalWeakLinkage())
        addresses.push_back(
            probe.getOrInsertGlobal(name, llvm::Type::getInt8Ty(own)));
    auto *type = ArrayType::get(PointerType::get(own, 0), addresses.size());
    cast<GlobalVariable>(probe.getOrInsertGlobal("covpath_globals", type))
        ->setInitializer(ConstantArray::get(type, addresses));
    std::set<std::string> missing = COVPATH_TRY(context.toolchain.build(
        probe, MemoryChecks::None, isCxx, context.scratch.path("probe")));
    std::erase_if(missing,
                  [](StringRef name) { return name.starts_with("covpath_"); });
    return missing;
  }

  void refuseUsers(const Value &value, const std::string &reason,
                   SmallPtrSetImpl<const Value *> &seen) {
    if (!seen.insert(&value).second)
      return;
    uint32_t id = 0;
    if (StringRef name = value.getName();
        name.consume_front("covpath_thunk_") && to_integer(name, id))
      interface.refuse(OperationId{id}, reason);
    for (const User *user : value.users()) {
      const auto *instruction = dyn_cast<Instruction>(user);
      refuseUsers(instruction ? *instruction->getFunction() : *user, reason,
                  seen);
    }
  }

  /// Finds which sources are needed, and refuses what none of them defines.
  Error survey() {
    ir::Modules modules = modulesWith({});
    MapId id = COVPATH_TRY(modules.add(driver));
    ir::Closure closure = COVPATH_TRY(modules.closureOf(rootsIn(modules, id)));
    std::set<std::string> data;
    for (const GlobalValue *value : closure.values) {
      isCxx |= isCxxModule(*value->getParent());
      if (isa<GlobalVariable>(value) &&
          closure.externals.contains(value->getName().str()))
        data.insert(value->getName().str());
    }
    symbols = findDataSymbols(context.binaries, data);
    std::set<std::string> missing = COVPATH_TRY(findMissing(closure)),
                          inPrograms;
    for (const GlobalValue *value : closure.values)
      if (MapId map = modules.mapOf(*value); map != id && isProgram(map) &&
                                             value->hasExternalLinkage() &&
                                             !value->isDeclaration())
        inPrograms.insert(value->getName().str());
    for (const GlobalValue *value : closure.values) {
      std::string name = value->getName().str();
      SmallPtrSet<const Value *, 16> seen;
      if (modules.mapOf(*value) == id && inPrograms.contains(name))
        refuseUsers(*value, "only a program defines " + demangle(name), seen);
      else if (modules.mapOf(*value) == id && missing.contains(name))
        refuseUsers(*value, "no --binary defines " + demangle(name), seen);
    }
    closure = COVPATH_TRY(modules.closureOf(rootsIn(modules, id)));
    std::vector<std::string> lacking;
    for (const std::string &name : closure.externals)
      if (missing.contains(name))
        lacking.push_back(demangle(name));
    if (!lacking.empty())
      return failure("the library needs {}. Name the code that defines that "
                     "with --binary, or else its library with --link",
                     shortList(lacking));
    for (const GlobalValue *value : closure.values) {
      MapId map = modules.mapOf(*value);
      if (map != id && !isProgram(map))
        sources[map] = isCxxModule(*value->getParent());
    }
    append_range(library.linked, make_first_range(sources));
    return Error::success();
  }

  Expected<Module *> link(Program &program, StringRef name, StringRef bitcode,
                          std::map<MapId, std::string> replacements) {
    ir::Modules modules = modulesWith(std::move(replacements));
    if (&program == &library.main && context.focus)
      context.focus->mark(modules);
    MapId id = COVPATH_TRY(modules.add(bitcode));
    std::vector<ir::Symbol> roots = rootsIn(modules, id);
    ir::Closure closure = COVPATH_TRY(modules.closureOf(roots));
    closure.maps.remove(id);
    markCopies(context.data, modules, closure.maps.getArrayRef());
    program.path = context.scratch.path(fmt::format("sequences-{}", name));
    jobs.emplace_back(&program, COVPATH_TRY(std::move(modules).link(roots)));
    Module &module = *jobs.back().second.module;
    addDataSymbols(module, symbols);
    return &module;
  }

  Error addChecked() {
    context.sources.compileAll(sources, plan.parallel);
    std::map<MapId, std::string> replacements;
    for (auto [map, isInCxx] : sources) {
      const auto *compiled = COVPATH_TRY(context.sources.compile(map, isInCxx));
      if (compiled->bitcode.empty())
        notes.push_back(uncheckedNote(
            context.project.files[context.project.files.find(map, 0)].shown,
            compiled->complaint));
      else
        replacements[map] =
            library.checkedBitcode.emplace_back(compiled->bitcode);
    }
    Flags flags = undefinedBehaviourFlags();
    append_range(flags, plan.flags);
    std::string checkedDriver =
        COVPATH_TRY(compileDriver(interface, context.toolchain, flags));
    Module &module = *COVPATH_TRY(link(library.checked, "checked",
                                       checkedDriver, std::move(replacements)));
    library.checked.hooks = addHooks(module, interface, Watched::Blocks);
    return Error::success();
  }

  Error compile(const Program &program, Module &module) const {
    context.toolchain.internalize(module);
    if (&program != &library.checked)
      speedUp(module);
    // A mutant counts as killed only where a build without ASan would notice.
    std::set<std::string> missing = COVPATH_TRY(context.toolchain.build(
        module,
        &program == &library.mutated ? MemoryChecks::None
                                     : MemoryChecks::Recovering,
        isCxx, program.path));
    if (missing.empty())
      return Error::success();
    return failure("cannot link the library into a program: {} is missing",
                   demangle(*missing.begin()));
  }

  Error compileAll() {
    std::string cause;
    process::runTasks<std::string>(
        jobs.size(), {0, plan.parallel},
        [&](size_t index, process::Send<std::string>) {
          auto &[program, linked] = *std::next(jobs.begin(), index);
          return compile(*program, *linked.module);
        },
        [&](size_t, const process::TaskResult<std::string> &task) {
          cause = task.failure.empty() ? cause : task.failure;
          return cause.empty();
        });
    return cause.empty() ? Error::success() : failure("{}", cause);
  }

  const Context &context;
  const BuildPlan &plan;
  Library &library;
  Interface &interface;
  Notes &notes;
  std::string driver;
  bool &isCxx = library.isCxx = interface.isCxx;
  DataSymbols symbols;
  std::map<MapId, bool> sources; ///< Each with whether it is C++.
  std::list<std::pair<Program *, ir::Modules::Linked>> jobs;
};

} // namespace

Error buildLibrary(const Context &context, const BuildPlan &plan,
                   Library &library, Notes &notes) {
  return LibraryBuilder(context, plan, library, notes).build();
}

} // namespace covpath::testgen::sequences
