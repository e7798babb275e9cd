// Turns a module into a program.

#include "testgen/execute/Toolchain.h"

#include "process/Child.h"
#include "support/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Verifier.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/IPO/Internalize.h"
#include "llvm/Transforms/Instrumentation/AddressSanitizer.h"

using namespace llvm;

namespace covpath::testgen {
namespace {

constexpr double compilerSeconds = 600;

Expected<std::unique_ptr<TargetMachine>> machineFor(const Module &module) {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  InitializeNativeTargetAsmParser();
  std::string problem;
  const Target *target =
      TargetRegistry::lookupTarget(module.getTargetTriple(), problem);
  if (!target)
    return failure("cannot compile for this machine: {}", problem);
  TargetOptions options;
  options.UseInitArray = true;
  return std::unique_ptr<TargetMachine>(
      target->createTargetMachine(module.getTargetTriple(), "", "", options,
                                  Reloc::PIC_, {}, CodeGenOptLevel::None));
}

/// What it takes to run LLVM's passes.
struct Passes {
  explicit Passes(TargetMachine *machine) : builder(machine) {
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(cycles);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, cycles, modules);
  }

  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager cycles;
  ModuleAnalysisManager modules;
  PassBuilder builder;
};

/// What clang does at -O0, and then ASan's instrumentation.
void lower(Module &module, TargetMachine &machine, MemoryChecks checks) {
  Passes own(&machine);
  ModulePassManager passes =
      own.builder.buildO0DefaultPipeline(OptimizationLevel::O0);
  if (checks > MemoryChecks::None) {
    for (Function &function : module)
      if (!function.isDeclaration())
        function.addFnAttr(Attribute::SanitizeAddress);
    AddressSanitizerOptions options;
    options.UseAfterScope = true;
    // Only a later call of a sequence can meet the frame of an earlier one.
    options.UseAfterReturn = checks == MemoryChecks::Recovering
                                 ? AsanDetectStackUseAfterReturnMode::Always
                                 : AsanDetectStackUseAfterReturnMode::Never;
    options.InstrumentationWithCallsThreshold = 0;
    passes.addPass(AddressSanitizerPass(options, /*UseGlobalGC=*/false,
                                        /*UseOdrIndicator=*/false));
  }
  passes.run(module, own.modules);
  if (checks != MemoryChecks::Recovering)
    return;
  for (StringRef access : {"load", "store"})
    for (int size : {1, 2, 4, 8})
      if (Function *check =
              module.getFunction(fmt::format("__asan_{}{}", access, size)))
        check->replaceAllUsesWith(
            module
                .getOrInsertFunction(fmt::format("covpath_access{}", size),
                                     check->getFunctionType())
                .getCallee());
}

Error writeObject(Module &module, MemoryChecks checks,
                  const std::string &path) {
  std::string problem;
  raw_string_ostream problems(problem);
  if (verifyModule(module, &problems))
    return failure("the code is not valid once it has hooks: {}", problem);
  std::unique_ptr<TargetMachine> machine = COVPATH_TRY(machineFor(module));
  module.setDataLayout(machine->createDataLayout());
  lower(module, *machine, checks);
  SmallString<0> bytes;
  raw_svector_ostream out(bytes);
  legacy::PassManager passes;
  machine->addPassesToEmitFile(passes, out, nullptr,
                               CodeGenFileType::ObjectFile);
  passes.run(module);
  if (std::error_code error = writeFile(path, bytes))
    return failure("cannot write {}: {}", path, error.message());
  return Error::success();
}

/// In the words of GNU ld, gold, lld or mold.
std::set<std::string> undefinedSymbols(StringRef printed) {
  static const Regex pattern(
      "undefined (reference to [`']|(hidden )?symbol: )([^' ]+)");
  std::set<std::string> names;
  SmallVector<StringRef> groups;
  for (StringRef line : split(printed, '\n'))
    if (pattern.match(line, &groups))
      names.insert(groups[3].str());
  return names;
}

} // namespace

void dropUnfitStandards(Flags &flags, bool isCxx) {
  std::erase_if(flags, [&](StringRef flag) {
    return flag.starts_with("-std=") &&
           (flag.contains("++") != isCxx ||
            is_contained({"89", "90", "98", "03"}, flag.take_back(2)));
  });
}

void runPasses(Module &module, StringRef pipeline) {
  Passes own(nullptr);
  ModulePassManager passes;
  cantFail(own.builder.parsePassPipeline(passes, pipeline));
  passes.run(module, own.modules);
}

Flags Toolchain::linkWords() const {
  Flags arguments, runPaths;
  for (StringRef flag : linkFlags) {
    bool isShared = flag.contains(".so") && sys::fs::exists(flag);
    arguments.push_back(isShared ? absolutePath(flag) : flag.str());
    if (isShared || flag.consume_front("-L"))
      append_range(runPaths,
                   std::array<std::string, 4>{
                       "-Xlinker", "-rpath", "-Xlinker",
                       isShared ? sys::path::parent_path(arguments.back()).str()
                                : absolutePath(flag)});
  }
  append_range(arguments, runPaths);
  arguments.emplace_back("-lm");
  return arguments;
}

void Toolchain::internalize(Module &module) const {
  if (linkFlags.empty())
    internalizeModule(module, [](const GlobalValue &value) {
      const auto *function = dyn_cast<Function>(&value);
      return value.getName().starts_with("covpath_") ||
             (function && function->hasFnAttribute(exportedAttribute));
    });
}

Expected<std::string> Toolchain::run(ArrayRef<std::string> arguments,
                                     std::string *printed) const {
  format::Launch launch{compiler, "", {"LC_ALL=C"}};
  append_range(launch.arguments, arguments);
  process::Completion clang =
      COVPATH_TRY(process::run(launch, compilerSeconds));
  if (printed)
    *printed = clang.output;
  if (clang.succeeded())
    return "";
  for (StringRef line : split(clang.output, '\n'))
    if (line.contains("error") || line.contains("cannot "))
      return line.str();
  return fmt::format("{} ended with {}", compiler.front(), clang.text());
}

Expected<std::set<std::string>>
Toolchain::build(Module &module, MemoryChecks checks, bool isCxx,
                 const std::string &path) const {
  internalize(module);
  COVPATH_TRY(writeObject(module, checks, path + ".o"));
  std::vector<std::string> arguments{"-fsanitize=address,undefined",
                                     "-no-pie",
                                     "-Wl,--no-demangle,-S,-z,now",
                                     "-o",
                                     path,
                                     path + ".o",
                                     library};
  // Otherwise the linker would take the harness's `malloc`, which needs ASan.
  if (checks == MemoryChecks::Bare)
    arguments.front() = "-lc";
  if (isCxx)
    arguments.insert(arguments.begin(), "--driver-mode=g++");
  append_range(arguments, linkWords());
  std::string printed;
  std::string complaint = COVPATH_TRY(run(arguments, &printed));
  std::set<std::string> missing = undefinedSymbols(printed);
  if (complaint.empty() || !missing.empty())
    return missing;
  if (StringRef(printed).contains("libclang_rt"))
    return failure(
        "{} has no sanitizer runtimes, under which the functions must "
        "run. Install them (on Debian, libclang-rt-N-dev for clang N), "
        "or name another clang with --cc",
        compiler.front());
  return failure("cannot link the functions into a program: {}", complaint);
}

} // namespace covpath::testgen
