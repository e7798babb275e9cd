// What writing tests and updating them share.

#include "testgen/Pipeline.h"

#include "cpu/Processors.h"
#include "source/Language.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace covpath::testgen {
namespace {

/// The clang that compiled the map, if it is installed; else `spare`. Fails if
/// this machine cannot run the map's code.
Expected<std::string> compilerOf(const store::Data &data, MapId map,
                                 const std::string &spare) {
  LLVMContext context;
  std::unique_ptr<Module> module =
      COVPATH_TRY(ir::readModule(data.maps[map], context));
  if (StringRef processor =
          Triple::getArchTypeName(Triple(module->getTargetTriple()).getArch());
      processor != StringRef(cpu::host.name))
    return failure("{} is built for {}, and covpath must run its code here. "
                   "Build it for this machine, or use covpath on that one",
                   sys::path::filename(data.maps[map].source()), processor);
  COVPATH_TRY(module->materializeMetadata());
  StringRef version;
  for (const DICompileUnit *unit : module->debug_compile_units())
    version = unit->getProducer().split("clang version ").second;
  std::string name = "clang-" + version.take_while(isDigit).str();
  return sys::findProgramByName(name) ? name : spare;
}

} // namespace

Expected<std::unique_ptr<Pipeline>>
Pipeline::start(const store::Data &data, const graph::Project &project,
                const Options &options, Notes &notes) {
  process::ScratchFolder scratch =
      COVPATH_TRY(process::ScratchFolder::create());
  std::unique_ptr<Pipeline> pipeline(
      new Pipeline(data, project, options, std::move(scratch), notes));
  pipeline->subjects =
      COVPATH_TRY(chooseSubjects(data, project, options.request));
  Flags &compiler = pipeline->toolchain.compiler;
  const Subjects &subjects = pipeline->subjects;
  if (subjects.maps.empty())
    return pipeline;
  std::string clang = COVPATH_TRY(
      compilerOf(data,
                 subjects.chosen.empty() ? subjects.maps.front()
                                         : subjects.chosen.front().copy.map,
                 options.spareClang));
  if (compiler.empty())
    compiler.push_back(clang);
  return pipeline;
}

Error Pipeline::build() {
  programs = COVPATH_TRY(buildPrograms(*this, subjects, notes));
  programs.settings = {scratch.path(""), options.callSeconds,
                       toolchain.confinement};
  return Error::success();
}

Style Pipeline::style() const {
  bool usesGoogleTest = options.prefersGoogleTest && !options.request.isForC;
  return {usesGoogleTest,
          usesGoogleTest || source::isCxxSource(options.path) ||
              any_of(subjects.chosen,
                     [](const Subject &subject) {
                       return subject.signature.isCxx;
                     }) ||
              (!options.request.isForC && !options.headers.empty() &&
               any_of(subjects.maps, [&](MapId map) {
                 return source::isCxxSource(
                     data.maps[map].module.files.front().path);
               }))};
}

std::vector<SubjectTable> Pipeline::tablesIn(const Editor &file) const {
  std::vector<SubjectTable> tables;
  for (const std::string &symbol : file.symbols())
    for (const Subject &subject : subjects.chosen)
      if (subject.symbol.name == symbol)
        tables.push_back({&subject, {symbol, subject.signature}});
  return tables;
}

void Pipeline::noteRefusals() {
  for (const Refusal &refusal : subjects.refusals)
    notes.push_back(
        fmt::format("refusing {}: {}", refusal.function, refusal.reason));
}

Error Pipeline::refuseAll() {
  noteRefusals();
  return failure("none of the functions can get tests");
}

void Pipeline::noteIfSourcesDiffer(const Harness &harness) {
  if (harness.sourcesDiffer)
    notes.emplace_back(
        "warning: compiled again, the source gives other answers than the "
        "binary, whose answers the tests expect. Give the flags that it was "
        "compiled with, such as -D, with --cflags");
}

} // namespace covpath::testgen
