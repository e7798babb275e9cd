// `covpath affected`.

#include "Affected.h"

#include "changes/AffectedReport.h"
#include "changes/Relisting.h"
#include "prune/Skips.h"
#include "store/Folders.h"
#include "support/Text.h"

using namespace llvm;

namespace covpath::tool {
namespace {

class AffectedCommand : public Command {
public:
  Help help() const override {
    return {
        "affected", "List the tests that a new build can affect", "[OPTIONS]",
        "  covpath affected --binary build\n"
        "  build/tests \"$(covpath affected --binary build --format gtest)\"\n"
        "  ctest --test-dir build -E \"$(covpath affected --format ctest)\"\n"};
  }

  void addOptions(po::options_description &options) override {
    options.add_options()(
        "binary", value(request.binaries, "PATH"),
        "the new build's folder, programs or libraries (default: those that "
        "`covpath run` saw the tests use); can be repeated")(
        "dir", value(request.folders, "FOLDER"),
        "a data folder (default: COVPATH_DIR, else every "
        "covpath-out below this directory)")(
        "format",
        choice(
            format, "NAME",
            {"text", "json", "gtest", "catch2", "doctest", "boost", "ctest"}),
        "text (the default), json, or the argument that makes gtest, catch2, "
        "doctest, boost or `ctest -E` skip the other tests")(
        "output,o", value(output, "PATH"), "write to this file")(
        "all", po::bool_switch(&showsAll), "show every list in full");
    addTrustOption(options, request);
  }

  Expected<ExitStatus> run() override {
    request.folders = COVPATH_TRY(store::chooseFolders(request.folders));
    Notes notes;
    changes::Impact impact = COVPATH_TRY(changes::findImpact(request, notes));
    if (impact.data->recordings.empty() && impact.data->runs.empty())
      return failure("no test data to compare the build with. Record the suite "
                     "with `covpath run`, or name its data folder with --dir");
    if (request.binaries.empty() && impact.dependencies.empty())
      return failure("the data does not say where its programs lie. Name the "
                     "new build with --binary");
    changes::Selection selection =
        changes::selectTests(impact, changes::listAgain(impact, notes));
    std::string argument;
    if (format != "text" && format != "json") {
      prune::Pruning skipped;
      for (const changes::Reasons &reasons : selection.reasons)
        skipped.isDropped.add(reasons.empty() ? 1 : 0);
      argument = COVPATH_TRY(prune::skipArgument(format, selection.tests,
                                                 skipped, notes, "unaffected"));
    }
    flush(notes);
    COVPATH_TRY(writeOutput(output, [&](raw_ostream &out) {
      if (format == "text")
        changes::writeAffectedText(out, selection, showsAll);
      else if (format == "json")
        changes::writeAffectedJson(out, selection);
      else
        out << argument << '\n';
    }));
    return ExitStatus::Done;
  }

private:
  changes::ImpactRequest request;
  std::string format = "text", output;
  bool showsAll = false;
};

} // namespace

void addTrustOption(po::options_description &options,
                    changes::ImpactRequest &request) {
  options.add_options()(
      "assume-unchanged", value(request.trusted, "GLOB"),
      "data files, libraries and sources without probes whose changes select "
      "no test; can be repeated");
}

std::unique_ptr<Command> makeAffected() {
  return std::make_unique<AffectedCommand>();
}

} // namespace covpath::tool
