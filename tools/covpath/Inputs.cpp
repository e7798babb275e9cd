// The options that choose which data a command reads, and the reading of it.

#include "Inputs.h"

#include "Progress.h"
#include "changes/Diff.h"
#include "justify/Apply.h"
#include "report/Summary.h"
#include "store/Folders.h"
#include "support/Text.h"

using namespace llvm;

namespace covpath::tool {
namespace {

/// A folder that is damaged throughout would otherwise fill the screen.
constexpr size_t maxDamageNotes = 20;

void noteDamage(ArrayRef<std::string> damage) {
  for (const std::string &message : damage.take_front(maxDamageNotes))
    note("warning: " + message);
  if (damage.size() > maxDamageNotes)
    note(fmt::format("warning: {} more are damaged; --format json lists them",
                     damage.size() - maxDamageNotes));
}

Error refuseWithoutVariables(const Coverage &coverage) {
  if (coverage.withoutVariables == 0 ||
      coverage.withoutVariables != coverage.functions.size())
    return Error::success();
  return failure("def-use needs the names of variables. Compile with full -g: "
                 "-gline-tables-only and -g1 leave them out");
}

Error noData(ArrayRef<std::string> folders) {
  return failure(
      "no test data {}. Compile with the flags that `covpath flags` prints "
      "and run the program, or name its data folder with --dir",
      folders.empty()
          ? fmt::format("below this directory: there is no {} folder",
                        format::defaultFolder)
          : "in " + shortList(folders));
}

} // namespace

void InputOptions::addTo(po::options_description &options) {
  po::options_description group(
      "What to read (all but --root can be repeated)");
  group.add_options()("dir", value(folders, "FOLDER"),
                      "a data folder (default: COVPATH_DIR, else every "
                      "covpath-out below this directory)")(
      "binary", value(binaries, "PATH"),
      "a program, library, object or build folder, so that code that never ran "
      "counts too")("function", value(selection.functions, "GLOB"),
                    "only these functions")("test", value(tests, "GLOB"),
                                            "only these tests")(
      "include", value(selection.include, "GLOB"),
      "only these source files; * crosses /")(
      "exclude", value(selection.exclude, "GLOB"),
      "not these source files")("justifications", value(justifications, "FILE"),
                                "reasons for leaving requirements open")(
      "root", value(selection.root, "FOLDER"),
      "show paths relative to it (default: the "
      "sources' repository or common folder)");
  options.add(group);
}

void InputOptions::addDiffTo(po::options_description &options) {
  options.add_options()(
      "diff",
      po::value<std::string>()
          ->value_name("REVISION")
          ->notifier([this](const std::string &given) { revision = given; }),
      "only what touches lines changed since this git revision; REVISION... "
      "means its merge base");
}

Error InputOptions::readDiff() {
  if (revision == "")
    return failure("--diff needs a revision, such as origin/main");
  if (revision)
    selection.findChanges = std::bind_front(changes::since, *revision);
  return Error::success();
}

Expected<Inputs> readInputs(const InputOptions &options) {
  std::vector<std::string> folders;
  if (options.readsFolders)
    folders = COVPATH_TRY(store::chooseFolders(options.folders));
  store::Data loaded = COVPATH_TRY(store::loadData(folders, options.binaries));
  auto data = std::make_unique<store::Data>(std::move(loaded));
  auto giveUp = [&](Error error) {
    noteDamage(data->damage);
    return error;
  };
  if (data->recordings.empty() && options.binaries.empty())
    return giveUp(noData(folders));
  if (!options.isQuiet && options.readsFolders)
    note(folders.empty() ? "found no data folder, so no test has run"
                         : "reading " + shortList(folders, 10));

  suite::Tests tests = suite::gatherTests(*data);
  if (Error error = suite::selectTests(tests, options.tests))
    return giveUp(std::move(error));
  Notes notes;
  Expected<graph::Project> project =
      graph::buildProject(*data, options.selection, notes);
  if (!options.isQuiet)
    flush(notes);
  if (!project)
    return giveUp(project.takeError());
  auto justifications = COVPATH_TRY(
      justify::readJustifications(*project, options.justifications));
  return Inputs{std::move(data),           std::move(*project),
                std::move(tests),          std::move(folders),
                std::move(justifications), options.selection.isNarrowed()};
}

Coverage measure(const Inputs &inputs, const suite::Tests &tests,
                 const Criterion &criterion) {
  Coverage coverage =
      criteria::measure(*inputs.data, inputs.project, tests, criterion);
  justify::applyJustifications(inputs.justifications, inputs.project, tests,
                               inputs.isNarrowed, coverage);
  return coverage;
}

Expected<Coverage> measureAndNote(Inputs &inputs, const Criterion &criterion) {
  Coverage coverage = measure(inputs, inputs.tests, criterion);
  COVPATH_TRY(refuseWithoutVariables(coverage));
  removeIdleHosts(inputs.tests, coverage);
  noteFlaws(inputs.project, inputs.tests, coverage);
  return coverage;
}

void noteFlaws(const graph::Project &project, const suite::Tests &tests,
               const Coverage &coverage) {
  noteDamage(coverage.damage);
  std::vector<std::string> stale, unwritten, files;
  for (auto [test, entry] : zip(tests, coverage.tests)) {
    if (entry.isStale)
      stale.push_back(test.name);
    if (any_of(test.recordings,
               [](const store::Recording *one) { return one->lostData; }))
      unwritten.push_back(test.name);
  }
  files.reserve(coverage.staleFiles.size());
  for (FileId file : coverage.staleFiles)
    files.push_back(project.files[file].shown);
  if (!unwritten.empty())
    note(fmt::format(
        "warning: {} could not write all data ({}), so coverage may be "
        "higher than shown",
        counted(unwritten.size(), "test"), shortList(unwritten)));
  if (!stale.empty())
    note(fmt::format(
        "{} ({}) ran an older version of {}; that part is left out. Run "
        "them again (`covpath run --affected` runs only those that need it), "
        "or start afresh with `covpath clean`",
        counted(stale.size(), "stale test"), shortList(stale),
        shortList(files)));
}

std::vector<prove::FalseProof> proveAndNote(const Inputs &inputs,
                                            prove::Settings settings,
                                            Coverage &coverage) {
  Progress progress(/*startsAtOnce=*/true);
  // A proof can only raise it.
  std::string soFar =
      fmt::format("{} coverage is at least {}", coverage.criterion.name,
                  report::percentText(coverage.totals));
  auto show = [&](size_t done, size_t total) {
    progress.show(total == 0 ? soFar + "; proving"
                             : fmt::format("{}; proving: {} of {}", soFar, done,
                                           counted(total, "path")));
  };
  settings.onProgress = show;
  Notes notes;
  std::vector<prove::FalseProof> falseProofs = prove::proveCoverage(
      *inputs.data, inputs.project, inputs.folders, settings, coverage, notes);
  progress.clear();
  flush(notes);
  if (size_t pending = coverage.proofsPending())
    note(fmt::format("the budget for proofs is spent, with {} left to try. "
                     "`covpath prove{}` finishes the job",
                     counted(pending, "open requirement"),
                     coverage.criterion.name == "edge-pair"
                         ? ""
                         : " --criterion " + coverage.criterion.name));
  return falseProofs;
}

void proveSome(const Inputs &inputs, const prove::Settings &settings,
               const BitVector &wanted, Coverage &coverage) {
  whileOnlyOpen(coverage, wanted,
                [&] { proveAndNote(inputs, settings, coverage); });
}

Expected<Measured> measureFolders(const Inputs &inputs,
                                  ArrayRef<std::string> folders,
                                  const Criterion &criterion,
                                  ArrayRef<std::string> patterns) {
  Measured side;
  side.tests = COVPATH_TRY(suite::gatherTestsIn(*inputs.data, folders));
  Filter filter(patterns);
  std::erase_if(side.tests, [&](const suite::Test &test) {
    return !filter.admits(
        {test.name, test.givenName, test.program + ":" + test.givenName});
  });
  side.coverage = measure(inputs, side.tests, criterion);
  COVPATH_TRY(refuseWithoutVariables(side.coverage));
  removeIdleHosts(side.tests, side.coverage);
  return side;
}

Error refuseStale(const Coverage &coverage, StringRef what) {
  if (coverage.staleFiles.empty())
    return Error::success();
  return failure(
      "{} cannot rely on stale tests. Run them again, or add --allow-stale",
      what);
}

} // namespace covpath::tool
