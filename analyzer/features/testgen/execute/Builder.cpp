// Builds the programs that run the functions under test.

#include "testgen/execute/Builder.h"

#include "support/Text.h"
#include "testgen/subject/Signatures.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace covpath::testgen {
namespace {

using Names = std::set<std::string>;

bool setsGlobal(const GlobalValue *value) {
  const auto *function = dyn_cast<Function>(value);
  return function &&
         any_of(instructions(*function), [](const Instruction &step) {
           const auto *store = dyn_cast<StoreInst>(&step);
           return store && isa<GlobalVariable>(
                               getUnderlyingObject(store->getPointerOperand()));
         });
}

class Builder {
public:
  Builder(const Context &context, Subjects &subjects, Notes &notes)
      : context(context), subjects(subjects), notes(notes) {}

  Expected<Programs> build() {
    Programs programs;
    for (Names missing; !subjects.chosen.empty();) {
      COVPATH_TRY(survey());
      missing = COVPATH_TRY(make(programs.main, {}));
      if (missing.empty())
        break;
      size_t before = subjects.chosen.size();
      subjects.refuse(context.project, [&](const Subject &subject) {
        return lackOf(subject, missing);
      });
      if (subjects.chosen.size() == before)
        return failure(
            "cannot link the functions into a program: {} is missing. Give "
            "its library with --link",
            demangle(*missing.begin()));
    }
    if (subjects.chosen.empty())
      return programs;
    COVPATH_TRY(addChecked(programs));
    return programs;
  }

private:
  static std::string lackOf(const Subject &subject, const Names &missing) {
    std::vector<std::string> lacking;
    for (const std::string &name : subject.externals)
      if (missing.contains(name))
        lacking.push_back(demangle(name));
    if (lacking.empty())
      return "";
    return fmt::format(
        "it needs {}. Name the code that defines {} with --binary, or else "
        "its library with --link",
        shortList(lacking), lacking.size() == 1 ? "it" : "them");
  }

  /// Finds what the subjects use.
  Error survey() {
    ir::Modules modules(context.data, subjects.maps, subjects.hosts);
    Names data;
    std::set<FunctionId> setters;
    isCxx.clear();
    for (Subject &subject : subjects.chosen) {
      ir::Closure closure = COVPATH_TRY(modules.closureOf(subject.roots()));
      subject.externals = closure.externals;
      if (any_of(closure.values, setsGlobal))
        setters.insert(subject.function);
      for (const GlobalValue *value : closure.values) {
        if (isa<GlobalVariable>(value) &&
            closure.externals.contains(value->getName().str()))
          data.insert(value->getName().str());
        isCxx[modules.mapOf(*value)] = isCxxModule(*value->getParent());
      }
    }
    // Their tests come last, where they cannot change the others' answers.
    std::ranges::stable_sort(subjects.chosen, {}, [&](const Subject &subject) {
      return setters.contains(subject.function);
    });
    if (!data.empty())
      symbols = findDataSymbols(context.binaries, data);
    return Error::success();
  }

  /// With `replacements`, it is the program that UBSan checks.
  Expected<Names> make(Program &program,
                       std::map<MapId, std::string> replacements) {
    bool isMain = replacements.empty();
    ir::Modules modules(context.data, subjects.maps, subjects.hosts,
                        std::move(replacements));
    if (isMain && context.focus)
      context.focus->mark(modules);
    Code code = COVPATH_TRY(
        makeCode(std::move(modules), subjects.chosen, symbols,
                 isMain && context.watched == Watched::NodesAndOperands));
    // A module must go before its context.
    program.code.module.reset();
    program = {std::move(code),
               context.scratch.path(isMain ? "main" : "checked")};
    return context.toolchain.build(
        *addHooks(program.code, isMain),
        isMain ? MemoryChecks::Asan : MemoryChecks::None,
        is_contained(make_second_range(isCxx), true), program.path);
  }

  void noteUnchecked(const std::string &what, const std::string &why) {
    notes.push_back(uncheckedNote(what, why));
  }

  Error addChecked(Programs &programs) {
    if (!context.isChecked)
      return Error::success();
    std::map<MapId, std::string> replacements;
    for (auto [map, isInCxx] : isCxx) {
      const auto *compiled = COVPATH_TRY(context.sources.compile(map, isInCxx));
      if (compiled->bitcode.empty())
        noteUnchecked(
            context.project.files[context.project.files.find(map, 0)].shown,
            compiled->complaint);
      else
        replacements[map] = compiled->bitcode;
    }
    if (replacements.empty())
      return Error::success();
    Expected<Names> missing =
        make(programs.checked.emplace(), std::move(replacements));
    if (missing && missing->empty())
      return Error::success();
    noteUnchecked("the code",
                  missing ? "compiled again, it needs " +
                                demangle(*missing->begin())
                          : "compiled again, " + toString(missing.takeError()));
    programs.checked.reset();
    return Error::success();
  }

  const Context &context;
  Subjects &subjects;
  Notes &notes;
  std::map<MapId, bool> isCxx; ///< For each map that is used.
  DataSymbols symbols;
};

} // namespace

Expected<Programs> buildPrograms(const Context &context, Subjects &subjects,
                                 Notes &notes) {
  return Builder(context, subjects, notes).build();
}

} // namespace covpath::testgen
