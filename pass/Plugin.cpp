// The plugin's entry point: puts its two passes into clang's pipeline.

#include "Instrument.h"
#include "probes/Expand.h"

#include "llvm/Passes/PassBuilder.h"
#if __has_include("llvm/Plugins/PassPlugin.h")
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

using namespace llvm;

namespace covpath::pass {
namespace {

/// A command line may name both loaders, in either order.
bool addsMutants = false;

PreservedAnalyses preservedUnless(bool changed) {
  return changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

struct InstrumentPass : PassInfoMixin<InstrumentPass> {
  explicit InstrumentPass(bool optimizing) : optimizing(optimizing) {}
  PreservedAnalyses run(Module &module, ModuleAnalysisManager &) const {
    return preservedUnless(instrumentModule(module, optimizing, addsMutants));
  }
  static bool isRequired() { return true; }

  bool optimizing;
};

struct ExpandPass : PassInfoMixin<ExpandPass> {
  static PreservedAnalyses run(Module &module, ModuleAnalysisManager &) {
    return preservedUnless(expandMarkers(module));
  }
  static bool isRequired() { return true; }
};

void registerPasses(PassBuilder &builder) {
  builder.registerPipelineStartEPCallback(
      [](ModulePassManager &passes, OptimizationLevel level) {
        passes.addPass(InstrumentPass(level != OptimizationLevel::O0));
      });
  builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &passes, OptimizationLevel, auto...) {
        passes.addPass(ExpandPass());
      });
}

PassPluginLibraryInfo pluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "covpath", COVPATH_VERSION, registerPasses};
}

} // namespace
} // namespace covpath::pass

extern "C" [[gnu::visibility("default")]] PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return covpath::pass::pluginInfo();
}

extern "C" [[gnu::visibility("default")]] PassPluginLibraryInfo
covpathGetMutatingPluginInfo() {
  covpath::pass::addsMutants = true;
  return covpath::pass::pluginInfo();
}
