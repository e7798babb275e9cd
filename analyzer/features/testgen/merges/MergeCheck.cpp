// Takes a merge's four versions through both searches.

#include "testgen/merges/MergeCheck.h"

#include "criteria/Measure.h"
#include "support/Paths.h"
#include "testgen/merges/OwnTests.h"
#include "testgen/merges/SequenceHunt.h"
#include "testgen/merges/TableHunt.h"
#include "testgen/sequences/emit/Section.h"
#include "versions/Digest.h"

#include "llvm/ADT/StringExtras.h"

#include <filesystem>

using namespace llvm;
namespace fs = std::filesystem;

namespace covpath::testgen::merges {
namespace {

/// Without `--total-budget`, the searches end by then.
constexpr double usualSeconds = 60;
/// Both sides' stories fit into what a model is shown of a statement.
constexpr size_t maxStoryBytes = 2800;

/// A function that a prototype alone lets a test call.
bool needsNoTypes(const Signature &signature) {
  return !signature.isLocal && !signature.holds([](const DataType &type) {
    return !is_contained({DataType::Void, DataType::Bool, DataType::Char,
                          DataType::Integer, DataType::Float,
                          DataType::Pointer},
                         type.kind);
  }) && !StringRef(signature.name).contains(':');
}

class Checker {
public:
  Checker(const Task &task, Notes &notes)
      : task(task), study{task.versions,
                          task.meeting,
                          task.isDirected,
                          task.options.effort.totalSeconds > 0
                              ? task.options.effort.totalSeconds
                              : usualSeconds,
                          task.showProgress,
                          notes} {}

  Expected<versions::MergeResult> run() {
    versions::MergeResult &result = study.result;
    result.changed = task.meeting.changed;
    result.lines = task.meeting.lines;
    for (const auto &[symbol, reason] : task.meeting.partial)
      result.notExamined[versions::shownName(symbol)] = reason;
    compareOwnTests(study, task.options.toolchain.confinement);
    result.canMeet = !task.isDirected || task.meeting.isPossible();
    if (!result.canMeet) {
      result.canMeet = !result.conflicts.empty();
      return std::move(result);
    }
    for (Role role : roles)
      COVPATH_TRY(start(role));
    const Pipeline &merged = *study.pipelines[Merged];
    study.coverage = criteria::measure(merged.data, merged.project, {},
                                       cantFail(parseCriterion("edge-pair")));
    COVPATH_TRY(buildLibraries());
    keepSharedSubjects(study,
                       [&](StringRef symbol) { return isPublic(symbol); });
    Clock::time_point end = after(study.seconds);
    std::vector<SubjectTable> tables = COVPATH_TRY(huntWithTables(study));
    study.seconds = std::max(study.seconds / 2, secondsUntil(end));
    std::vector<sequences::NamedTest> tests;
    if (libraries)
      tests = COVPATH_TRY(huntWithSequences(study, *libraries));
    listTheRest();
    COVPATH_TRY(writeTests(tables, tests));
    return std::move(result);
  }

private:
  /// Where a file of the work tree lies in a version.
  fs::path placeIn(Role role, const std::string &path) const {
    fs::path relative =
        fs::weakly_canonical(fs::absolute(path)).lexically_relative(task.top);
    return task.versions[role].folder /
           (relative.empty() || *relative.begin() == ".."
                ? fs::path(path).filename()
                : relative);
  }

  Error start(Role role) {
    const versions::Version &version = task.versions[role];
    Options &options = study.options[role] = task.options;
    options.binaries = {version.folder};
    options.request.patterns = {"*"};
    options.request.wantsTables = true;
    options.path = placeIn(role, options.path.empty() || options.path == "-"
                                     ? "conflicts"
                                     : options.path);
    // Without tests to write, the harness is in the code's own language.
    options.prefersGoogleTest &= !task.options.path.empty();
    options.headers.clear();
    for (const std::string &name : task.options.headers) {
      auto exists = [&](Role other) {
        return fs::is_regular_file(placeIn(other, name));
      };
      if (exists(role) || none_of(roles, exists))
        options.headers.push_back(exists(role) ? placeIn(role, name).string()
                                               : name);
    }
    if (Adviser *adviser = options.adviser; adviser && role == Merged) {
      adviser->statement =
          "Two changes were merged. Find inputs that run through both.\n";
      for (Role side : versions::sides)
        adviser->statement +=
            "\n" + task.versions[side].story.substr(0, maxStoryBytes);
    }
    study.pipelines[role] = COVPATH_TRY(
        Pipeline::start(*version.data, *version.project, options, quiet));
    study.pipelines[role]->isChecked = false;
    return Error::success();
  }

  /// A project without headers is called through its functions' prototypes.
  std::string prototypesOf(const Pipeline &pipeline) const {
    std::string text;
    for (const Subject &subject : pipeline.subjects.chosen) {
      const Signature &signature = subject.signature;
      if (!needsNoTypes(signature) ||
          hasMain(pipeline.data.maps[subject.copy.map]))
        continue;
      std::vector<std::string> parameters;
      parameters.reserve(signature.parameters.size());
      for (const Parameter &parameter : signature.parameters)
        parameters.push_back(
            declare(parameter.type, parameter.name, signature.isCxx));
      text += fmt::format(
          "{}{};\n",
          pipeline.style().isCxx && signature.hasCLinkage ? "extern \"C\" "
                                                          : "",
          declare(
              signature.result,
              fmt::format("{}({})", signature.name,
                          parameters.empty() ? "void" : join(parameters, ", ")),
              signature.isCxx));
    }
    // A header that names __cplusplus is left to give its own linkage.
    return text.empty() ? text
                        : "#include <stdbool.h>\n#include <stddef.h>\n#include "
                          "<stdint.h>\n"
                          "#ifdef __cplusplus\n#endif\n" +
                              text;
  }

  Expected<sequences::PublicHeaders> headersOf(Role role) {
    const Pipeline &pipeline = *study.pipelines[role];
    Destination destination(pipeline.options.path, pipeline.style().isCxx);
    sequences::PublicHeaders headers =
        COVPATH_TRY(sequences::findPublicHeaders(pipeline, destination));
    std::string prototypes =
        headers.includes.empty() ? prototypesOf(pipeline) : "";
    if (prototypes.empty())
      return headers;
    std::string path = pipeline.scratch.path("prototypes.h");
    COVPATH_TRY(errorCodeToError(writeFile(path, prototypes)));
    study.options[role].headers = {path};
    ownPrototypes = prototypes;
    return sequences::findPublicHeaders(pipeline, destination);
  }

  Error buildLibraries() {
    auto build = [&]() -> Error {
      ByRole<sequences::PublicHeaders> headers;
      for (Role role : roles) {
        headers[role] = COVPATH_TRY(headersOf(role));
        if (headers[role].includes.empty())
          return failure("no header declares the project's functions. Name one "
                         "with --header");
      }
      return libraries.emplace().build(study, std::move(headers));
    };
    Error error = build();
    if (!error || !task.options.headers.empty())
      return error;
    libraries.reset();
    study.notes.push_back("only single calls are compared: " +
                          toString(std::move(error)));
    return Error::success();
  }

  bool isDeclared(StringRef symbol) const {
    return libraries && any_of(libraries->interface().functions,
                               [&](const sequences::PublicFunction &function) {
                                 return is_contained(function.symbols, symbol);
                               });
  }

  bool isPublic(StringRef symbol) const {
    return task.options.headers.empty()
               ? task.meeting.influence.contains(symbol)
               : isDeclared(symbol);
  }

  /// The search for sequences has accounted for what the headers declare.
  void listTheRest() {
    versions::MergeResult &result = study.result;
    const Pipeline &merged = *study.pipelines[Merged];
    for (const graph::Function &function : merged.project.functions) {
      if (!isPublic(function.symbol) || isDeclared(function.symbol) ||
          !study.isWanted(function.symbol))
        continue;
      auto refusal = std::ranges::find(merged.subjects.refusals, function.name,
                                       &Refusal::function);
      result.notExamined.emplace(
          versions::shownName(function.symbol),
          function.symbol == "main" ? "whole programs are not compared"
          : refusal != merged.subjects.refusals.end() ? refusal->reason
                                                      : "no test can call it");
    }
    for (const Conflict &conflict : result.conflicts)
      result.examined.insert(conflict.function);
    std::erase_if(result.notExamined, [&](const auto &entry) {
      return result.examined.contains(entry.first);
    });
  }

  Error writeTests(ArrayRef<SubjectTable> tables,
                   ArrayRef<sequences::NamedTest> tests) {
    if (task.options.path.empty() || (tables.empty() && tests.empty()))
      return Error::success();
    const Pipeline &merged = *study.pipelines[Merged];
    Style style = merged.style();
    style.isCxx |= libraries && libraries->interface().isCxx;
    Needs needs;
    if (!tests.empty()) {
      needs = libraries->headers[Merged].needs;
      needs.linked = libraries->all[Merged].linked;
      if (!ownPrototypes.empty()) {
        libraries->all[Merged].interface.includes = ownPrototypes;
        needs.includeFolders.clear();
      }
    }
    Packager packager(merged, merged.subjects,
                      Destination(merged.options.path, style.isCxx));
    TestFile file =
        COVPATH_TRY(packager.package(tables, firstRecipe(style), needs));
    if (!tests.empty())
      writeSection(libraries->interface(), tests, file);
    study.result.tests = writeTestFile(std::move(file));
    study.result.testCount = tests.size();
    for (const SubjectTable &one : tables)
      study.result.testCount += one.table.rows.size();
    return Error::success();
  }

  const Task &task;
  Notes quiet; ///< The generator's notes are about tests that are not wanted
               ///< here.
  Study study;
  std::optional<Libraries> libraries;
  std::string ownPrototypes; ///< Of the merge.
};

} // namespace

Expected<versions::MergeResult> checkMerge(const Task &task, Notes &notes) {
  return Checker(task, notes).run();
}

} // namespace covpath::testgen::merges
