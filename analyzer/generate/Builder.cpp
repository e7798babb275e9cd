// Builds the programs that run the functions under test.

#include "generate/Builder.h"

#include "harness/Hooks.h"
#include "run/Processes.h"
#include "support/Text.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using covpath::harness::Modules;
using covpath::harness::Program;
using covpath::store::MapId;

namespace covpath::generate {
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
  Builder(const Workshop &workshop, Selection &selection, Notes &notes)
      : workshop(workshop), selection(selection), notes(notes) {}

  Expected<Programs> build() {
    Programs programs;
    for (Names missing; !selection.subjects.empty();) {
      if (Error error = survey())
        return error;
      if (Error error = make(programs.main, {}).moveInto(missing))
        return error;
      if (missing.empty())
        break;
      size_t before = selection.subjects.size();
      selection.refuse(workshop.project, [&](const Subject &subject) {
        return lackOf(subject, missing);
      });
      if (selection.subjects.size() == before)
        return failure(
            "cannot link the functions into a program: {} is missing. Give "
            "its library with --link",
            demangle(*missing.begin()));
    }
    if (selection.subjects.empty())
      return programs;
    if (Error error = addChecked(programs))
      return error;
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
    Modules modules(workshop.data, selection.maps, selection.hosts);
    Names data;
    std::set<graph::FunctionId> setters;
    isCxx.clear();
    for (Subject &subject : selection.subjects) {
      Expected<harness::Closure> closure =
          modules.closureOf(subject.entry.symbols());
      if (!closure)
        return closure.takeError();
      subject.externals = closure->externals;
      if (any_of(closure->values, setsGlobal))
        setters.insert(subject.function);
      for (const GlobalValue *value : closure->values) {
        if (isa<GlobalVariable>(value) &&
            closure->externals.contains(value->getName().str()))
          data.insert(value->getName().str());
        isCxx[modules.mapOf(*value)] = signature::isCxx(*value->getParent());
      }
    }
    // Their tests come last, where they cannot change the others' answers.
    std::ranges::stable_sort(selection.subjects, {},
                             [&](const Subject &subject) {
                               return setters.contains(subject.function);
                             });
    if (!data.empty())
      tables = harness::findTables(workshop.binaries, data);
    return Error::success();
  }

  /// With `replacements`, it is the program that UBSan checks.
  Expected<Names> make(Program &program,
                       std::map<MapId, std::string> replacements) {
    bool isMain = replacements.empty();
    std::vector<harness::Entry> entries;
    entries.reserve(selection.subjects.size());
    for (const Subject &subject : selection.subjects)
      entries.push_back(subject.entry);
    Expected<harness::Code> code =
        makeCode(Modules(workshop.data, selection.maps, selection.hosts,
                         std::move(replacements)),
                 entries, tables);
    if (!code)
      return code.takeError();
    // A module must go before its context.
    program.code.module.reset();
    program = {std::move(*code),
               workshop.scratch.path(isMain ? "main" : "checked")};
    return workshop.toolchain.build(
        *addHooks(program.code, isMain), isMain,
        is_contained(make_second_range(isCxx), true), program.path);
  }

  void noteUnchecked(const std::string &what, const std::string &why) {
    notes.push_back(fmt::format("UBSan does not watch {}, so less undefined "
                                "behaviour is found there: {}. If it "
                                "needs flags, give them with --cflags",
                                what, why));
  }

  Error addChecked(Programs &programs) {
    std::map<MapId, std::string> replacements;
    for (auto [map, isInCxx] : isCxx) {
      Expected<const Sources::Compiled &> compiled =
          workshop.sources.compile(map, isInCxx);
      if (!compiled)
        return compiled.takeError();
      if (compiled->bitcode.empty())
        noteUnchecked(
            workshop.project.files[workshop.project.files.find(map, 0)].shown,
            compiled->complaint);
      else
        replacements[map] = compiled->bitcode;
    }
    if (replacements.empty())
      return Error::success();
    Expected<Names> missing =
        make(programs.checked.emplace(), std::move(replacements));
    if (!missing && missing.errorIsA<run::Interrupted>())
      return missing.takeError();
    if (missing && missing->empty())
      return Error::success();
    noteUnchecked("the code",
                  missing ? "compiled again, it needs " +
                                demangle(*missing->begin())
                          : "compiled again, " + toString(missing.takeError()));
    programs.checked.reset();
    return Error::success();
  }

  const Workshop &workshop;
  Selection &selection;
  Notes &notes;
  std::map<MapId, bool> isCxx; ///< For each map that is used.
  harness::Tables tables;
};

} // namespace

Expected<Programs> buildPrograms(const Workshop &workshop, Selection &selection,
                                 Notes &notes) {
  return Builder(workshop, selection, notes).build();
}

} // namespace covpath::generate
