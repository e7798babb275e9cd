// `covpath merge-check`.

#include "testgen/merges/MergeCheck.h"
#include "Harnessing.h"
#include "Installation.h"
#include "ModelOptions.h"
#include "Progress.h"
#include "TestOutput.h"
#include "changes/MergeReport.h"
#include "changes/MergeVersions.h"
#include "support/Text.h"
#include "vcs/Git.h"

using namespace llvm;

namespace covpath::tool {
namespace {

class MergeCheckCommand : public Command {
public:
  Help help() const override {
    return {"merge-check",
            "Find calls on which a merge loses one side's change",
            "LEFT RIGHT --build COMMAND [OPTIONS]\n"
            "       covpath merge-check MERGE_COMMIT --build COMMAND [OPTIONS]",
            "  covpath merge-check main feature --build make --header shop.h\n"
            "  covpath merge-check HEAD --build 'cmake -B build && cmake "
            "--build build'\n"
            "  covpath merge-check main feature --build make -o "
            "tests/merge_test.c\n"};
  }

  void addOptions(po::options_description &all) override {
    all.add_options()("build", value(request.build, "COMMAND"),
                      "for /bin/sh. It runs in a copy of each version, with "
                      "covpath's flags in CFLAGS and CXXFLAGS")(
        "merged", value(request.merged, "REVISION"),
        "the merge (default: the one that git makes)")(
        "format", choice(format, "NAME", {"text", "json", "markdown"}),
        "text (the default), json or markdown")(
        "output,o", value(output.path, "FILE"),
        "write each conflict as a test")(
        "total-budget", value(budget, "SECONDS"),
        "how long to search (default: until it stops gaining, and at most 60)")(
        "undirected", po::bool_switch(&isUndirected),
        "do not aim at the changes: make tests that cover all functions, and "
        "compare those");
    harness.addTo(all, options);
    model.addTo(all);
  }

  std::vector<std::string> *operands() override { return &request.revisions; }

  Expected<ExitStatus> run() override {
    COVPATH_TRY(readOptions());
    Expected<std::string> top = vcs::topOf(".");
    if (!top)
      return failure("merge-check runs in a git repository: {}",
                     toString(top.takeError()));
    process::ScratchFolder scratch =
        COVPATH_TRY(process::ScratchFolder::create());
    Progress progress;
    Notes notes;
    auto show = [&](StringRef text) { progress.show(text); };
    auto finish = [&](auto result) {
      progress.clear();
      flush(notes);
      return result;
    };
    request.showProgress = show;
    auto versions = COVPATH_TRY(
        finish(changes::buildVersions(request, *top, scratch, notes)));
    show("finding where the changes meet");
    versions::Meeting meeting = COVPATH_TRY(versions::findMeeting(versions));
    auto result = COVPATH_TRY(finish(testgen::merges::checkMerge(
        {versions, meeting, options, *top, !isUndirected, show}, notes)));
    if (result.testCount != 0) {
      COVPATH_TRY(output.save(result.tests));
      note(fmt::format("wrote {} to {}, expecting what the merge has lost",
                       counted(result.testCount, "test"), output.path));
    } else if (!output.path.empty()) {
      note(fmt::format("there is no test to write, so {} is as it was",
                       output.path));
    }
    COVPATH_TRY(output.summarize([&](raw_ostream &out) {
      (format == "json"       ? changes::writeMergeJson
       : format == "markdown" ? changes::writeMergeMarkdown
                              : changes::writeMergeText)(out, versions, result);
    }));
    return result.conflicts.empty() ? ExitStatus::Done : ExitStatus::Failed;
  }

private:
  Error readOptions() {
    size_t count = request.revisions.size();
    if (count != 2 && (count != 1 || !request.merged.empty()))
      return failure("name the two sides, or one merge commit. See `covpath "
                     "merge-check --help`");
    if (request.build.empty())
      return failure("say how the project is built, as in --build make");
    if (!budget.empty()) {
      options.effort.totalSeconds =
          COVPATH_TRY(parseSeconds("--total-budget", budget));
      if (options.effort.totalSeconds == 0)
        return failure("--total-budget must be more than 0");
    }
    options.path = output.path;
    if (!output.path.empty())
      COVPATH_TRY(output.open(/*updates=*/false));
    COVPATH_TRY(model.applyTo(options));
    COVPATH_TRY(harness.applyTo(options, /*needsConfinement=*/true));
    request.flags = COVPATH_TRY(compilerFlags());
    request.compiler = options.spareClang;
    return Error::success();
  }

  changes::MergeRequest request;
  testgen::Options options;
  HarnessOptions harness;
  ModelOptions model;
  TestOutput output;
  std::string format = "text", budget;
  bool isUndirected = false;
};

} // namespace

std::unique_ptr<Command> makeMergeCheck() {
  return std::make_unique<MergeCheckCommand>();
}

} // namespace covpath::tool
