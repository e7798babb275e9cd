// Builds the programs in which the search runs a whole program.

#include "testgen/programs/execute/Builds.h"

#include "process/Workers.h"
#include "support/Text.h"
#include "testgen/execute/MutantSwitches.h"
#include "testgen/programs/execute/Watch.h"
#include "testgen/subject/Signatures.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Constants.h"
#include "llvm/Transforms/Utils/Local.h"

#include <bit>

using namespace llvm;

namespace covpath::testgen::programs {
namespace {

/// With more decisions, and no `scanf` or `>>`, it is taken for a parser.
constexpr size_t maxExerciseDecisions = 100;
constexpr uint32_t mostMutants = 2000, featuresPerNode = 128;

/// Otherwise `cin` reads ahead, and the hooks could not tell how far it has
/// got.
void keepStreamsInStep(Module &module) {
  if (Function *switcher =
          module.getFunction("_ZNSt8ios_base15sync_with_stdioEb"))
    for (User *user : switcher->users())
      if (auto *call = dyn_cast<CallBase>(user))
        call->setArgOperand(0, ConstantInt::getTrue(module.getContext()));
}

class ProgramBuilder {
public:
  ProgramBuilder(const Context &context, ArrayRef<MapId> maps, Builds &builds)
      : context(context), maps(maps), builds(builds) {}

  Error run(size_t parallel, Notes &notes) {
    COVPATH_TRY(survey());
    ir::Modules::Linked main = COVPATH_TRY(link({}));
    inspect(*main.module);
    builds.main.hooks = addNodeHooks(*main.module, context.watched);
    builds.main.path = context.scratch.path("program");
    std::optional<ir::Modules::Linked> mutated;
    if (!builds.takesAnyInput) {
      Module &module = *mutated.emplace(COVPATH_TRY(link({}))).module;
      builds.hasFloats = addNudges(module);
      builds.mutantCount = addMutantsEverywhere(module, mostMutants);
      builds.mutated = {context.scratch.path("mutated"),
                        addNodeHooks(module, Watched::Blocks)};
    }
    builds.checked.path = context.scratch.path("checked");
    // The longest job comes first.
    auto build = [&](size_t index, process::Send<Checked> send) -> Error {
      if (index == 0)
        send(COVPATH_TRY(buildChecked()));
      if (index == 1 && builds.takesAnyInput)
        speedUp(*main.module);
      return index == 0 ? Error::success()
             : index == 1
                 ? compile(*main.module, MemoryChecks::Bare, builds.main)
                 : compile(*mutated->module, MemoryChecks::Bare,
                           builds.mutated);
    };
    std::string cause;
    process::runTasks<Checked>(
        mutated ? 3 : 2, {0, parallel}, build,
        [&](size_t, const process::TaskResult<Checked> &task) {
          for (const Checked &checked : task.replies) {
            builds.checked.hooks.places = checked.places;
            append_range(notes, checked.notes);
          }
          cause = task.failure.empty() ? cause : task.failure;
          return cause.empty();
        });
    return cause.empty() ? Error::success() : failure("{}", cause);
  }

private:
  struct Checked {
    std::vector<Hooks::Place> places;
    Notes notes;

    static void fields(auto &self, auto &io) { io(self.places, self.notes); }
  };

  Error survey() {
    auto host = find_if(
        maps, [&](MapId map) { return hasMain(context.data.maps[map]); });
    if (host == maps.end())
      return failure("the `main` of {} was not compiled with the flags that "
                     "`covpath flags` prints",
                     context.binaries.front());
    root = {*host, "main"};
    ir::Modules modules(context.data, maps);
    ir::Closure closure = COVPATH_TRY(modules.closureOf(root));
    builds.externals = closure.externals;
    std::set<std::string> data;
    for (const GlobalValue *value : closure.values) {
      isCxx |= sources[modules.mapOf(*value)] =
          isCxxModule(*value->getParent());
      if (isa<GlobalVariable>(value) &&
          closure.externals.contains(value->getName().str()))
        data.insert(value->getName().str());
    }
    // A program has its own copy of such a variable, which is not yet set.
    std::erase_if(data, [](StringRef name) {
      return ir::libcFunction(name).traits != 0 || name.starts_with("_");
    });
    symbols = findDataSymbols(context.binaries, data);
    return Error::success();
  }

  Expected<ir::Modules::Linked>
  link(std::map<MapId, std::string> replacements) const {
    ir::Modules modules(context.data, maps, {}, std::move(replacements));
    markCopies(context.data, modules, to_vector(make_first_range(sources)));
    ir::Modules::Linked linked = COVPATH_TRY(std::move(modules).link(root));
    Module &module = *linked.module;
    linked.roots.front()->setName("covpath_main");
    addDataSymbols(module, symbols);
    keepStreamsInStep(module);
    addList(module, "covpath_thunks", {});
    // This makes the linker take the part of the harness that runs programs.
    addList(module, "covpath_globals",
            {cast<Constant>(
                module
                    .getOrInsertFunction("covpath_before_read",
                                         Type::getInt32Ty(module.getContext()))
                    .getCallee())});
    return linked;
  }

  void inspect(Module &module) {
    std::vector<const Function *> own;
    size_t nodes = 0, decisions = 0;
    for (const Function &function : module) {
      if (isOwnCode(function))
        own.push_back(&function);
      if (std::optional<graph::CopyId> copy = copyOf(function))
        for (const format::Node &node :
             context.data.maps[copy->map].module.functions[copy->index].nodes) {
          ++nodes;
          decisions += node.edges.size() > 1 ? 1 : 0;
        }
    }
    builds.dictionary = Dictionary(own, SIZE_MAX).distinct();
    builds.featureMask =
        std::min<size_t>(std::bit_ceil(nodes * featuresPerNode),
                         wire::featureCount) -
        1;
    builds.sites = watchReads(module, context.project);
    builds.takesAnyInput |=
        decisions > maxExerciseDecisions &&
        all_of(builds.sites, [](const ReadSite &site) {
          return site.empty() || site.front().kind == Conversion::Line;
        });
    builds.compares = watchCompares(module);
  }

  Expected<Checked> buildChecked() const {
    Checked checked;
    std::map<MapId, std::string> replacements;
    for (auto [map, isInCxx] : sources) {
      const auto *compiled = COVPATH_TRY(context.sources.compile(map, isInCxx));
      if (compiled->bitcode.empty())
        checked.notes.push_back(uncheckedNote(
            context.project.files[context.project.files.find(map, 0)].shown,
            compiled->complaint));
      else
        replacements[map] = compiled->bitcode;
    }
    ir::Modules::Linked linked = COVPATH_TRY(link(std::move(replacements)));
    checked.places = addNodeHooks(*linked.module, Watched::Blocks).places;
    COVPATH_TRY(compile(*linked.module, MemoryChecks::Asan, builds.checked));
    return checked;
  }

  Error compile(Module &module, MemoryChecks checks, const Build &build) const {
    Texts missing;
    for (const std::string &name : COVPATH_TRY(
             context.toolchain.build(module, checks, isCxx, build.path)))
      missing.push_back(demangle(name));
    if (missing.empty())
      return Error::success();
    return failure("the program needs {}. Name the code that defines that with "
                   "--binary, or else its library with --link",
                   shortList(missing));
  }

  const Context &context;
  std::vector<MapId> maps;
  Builds &builds;
  ir::Symbol root;
  bool isCxx = false;
  DataSymbols symbols;
  std::map<MapId, bool> sources; ///< Each with whether it is C++.
};

} // namespace

std::pair<double, double>
Compare::valuesOf(const wire::OperandPair &pair) const {
  auto valueOf = [&](uint64_t bits) {
    return isFloating ? std::bit_cast<double>(bits)
                      : static_cast<double>(static_cast<int64_t>(bits));
  };
  return {valueOf(pair.left), valueOf(pair.right)};
}

Error buildProgram(const Context &context, ArrayRef<MapId> maps,
                   size_t parallel, Builds &builds, Notes &notes) {
  return ProgramBuilder(context, maps, builds).run(parallel, notes);
}

} // namespace covpath::testgen::programs
