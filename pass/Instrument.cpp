// Instruments a module, before any optimisation.

#include "Instrument.h"

#include "graph/Normalize.h"
#include "graph/Selection.h"
#include "link/Gates.h"
#include "link/Linkage.h"
#include "link/TestHooks.h"
#include "map/Bitcode.h"
#include "map/MapWriter.h"
#include "mutants/Switchboard.h"
#include "probes/Probes.h"
#include "support/Symbols.h"
#include "support/Target.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace covpath::pass {
namespace {

constexpr StringLiteral doneFlag = "covpath.instrumented";

/// Not a diagnostic, which `-Werror` would turn into a failed build.
void warn(const Module &module, const Twine &text) {
  errs() << "covpath: warning: " << module.getSourceFileName() << ": " << text
         << "\n";
}

/// An exception that unmeasured code catches leaves no record. While that code
/// has a frame of its own, the calls that the exception ended cannot be taken
/// for the one that goes on.
void keepCatcherOutOfLine(Function &function) {
  bool catches = false, rethrows = false;
  for (const Instruction &instruction : instructions(function)) {
    catches |= calleeName(&instruction) == "__cxa_begin_catch";
    rethrows |= calleeName(&instruction) == "__cxa_rethrow";
  }
  if (catches && !rethrows && !function.hasFnAttribute(Attribute::AlwaysInline))
    function.addFnAttr(Attribute::NoInline);
}

Expected<Plan> tryToPlan(Function &function, SourceFiles &files,
                         bool optimizing, uint32_t usedIds) {
  if (const char *reason = reasonToSkip(function))
    return reasonError(reason);
  normalize(function);
  Expected<Plan> plan = planFunction(function, files, optimizing);
  if (plan && plan->numbering.idCount() > format::maxModuleIds - usedIds)
    return reasonError("its file has more than " + Twine(format::maxModuleIds) +
                       " steps");
  return plan;
}

/// A table of pointers can lead to other modules' functions and variables, so
/// the prover must see a file even if it has nothing else.
bool definesData(const Module &module) {
  return any_of(module.globals(), [](const GlobalVariable &variable) {
    return !variable.isDeclaration();
  });
}

} // namespace

bool instrumentModule(Module &module, bool optimizing, bool addsMutants) {
  if (module.getModuleFlag(doneFlag))
    return false;
  if (!processorOf(module)) {
    warn(module, "not measured: only Linux on x86-64 and AArch64 is supported");
    return false;
  }
  SourceFiles files(module);
  SmallVector<Function *> measured, others;
  for (Function &function : module)
    (isProgrammersFunction(function, files) ? measured : others)
        .push_back(&function);
  if (measured.empty() && !definesData(module))
    return false;
  if (!measured.empty() && module.debug_compile_units().empty())
    warn(module, "no line information; add -g to see lines and conditions");

  format::Module graphs;
  std::vector<std::pair<Function *, Plan>> plans;
  for (Function *function : measured) {
    Expected<Plan> plan =
        tryToPlan(*function, files, optimizing, graphs.idCount);
    if (!plan) {
      graphs.skipped.push_back({function->getName().str(),
                                files.placeOf(*function),
                                toString(plan.takeError())});
      others.push_back(function);
      continue;
    }
    if (isImplicit(*function) && !plan->decides()) {
      others.push_back(function);
      continue;
    }
    plan->description.firstId = graphs.idCount;
    graphs.idCount += plan->numbering.idCount();
    plans.emplace_back(function, std::move(*plan));
  }
  // The module may have held nothing but implicit constructors.
  bool hasCode = !plans.empty() || !graphs.skipped.empty();
  if (!hasCode && !definesData(module))
    return true;
  std::optional<ModuleSites> sites;
  if (addsMutants)
    sites = findSites(module, plans, files);
  std::string bitcode = writeBitcode(module, plans, sites);

  FunctionTable table;
  Gates gates(addsMutants);
  std::optional<Switchboard> switchboard;
  if (sites)
    switchboard.emplace(module, *sites);
  for (auto &[function, plan] : plans) {
    plan.description.runsTests = runsTests(*function);
    table.add(plan, gates.consider(*function, plan.description.firstId));
    size_t index = graphs.functions.size();
    if (switchboard)
      switchboard->wireValues(index, *plan.graph.start);
    addProbes(*function, plan);
    if (switchboard)
      switchboard->wireJumps(index);
    graphs.functions.push_back(std::move(plan.description));
  }
  for (Function *function : others)
    keepCatcherOutOfLine(*function);

  files.addIncludedHeaders();
  graphs.files = files.files();
  graphs.files.front().isOnlyIncluded |= !hasCode;
  linkToRuntime(module,
                writeMap(graphs, sites ? &sites->schema : nullptr,
                         files.texts(), bitcode),
                table.finish(), graphs.idCount);
  if (switchboard)
    switchboard->linkToRuntime();
  gates.add(module);
  hookTestFrameworks(module);
  module.addModuleFlag(Module::Max, doneFlag, 1);
  return true;
}

} // namespace covpath::pass
