// `covpath compare`.

#include "Criteria.h"
#include "Inputs.h"
#include "changes/Counterparts.h"
#include "support/Text.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace covpath::tool {
namespace {

class CompareCommand : public Command {
public:
  Help help() const override {
    return {"compare", "Show two data folders side by side",
            "FOLDER FOLDER [OPTIONS]",
            "  covpath compare unit-out system-out\n"
            "  covpath compare before-out after-out\n"
            "  covpath compare corpus-a corpus-b --criterion edge --all\n"};
  }

  void addOptions(po::options_description &options) override {
    criterionOptions.addTo(options,
                           "(default: the first three); can be repeated");
    options.add_options()("format", choice(format, "NAME", {"text", "json"}),
                          "text (the default) or json")(
        "output,o", value(output, "PATH"), "write to this file")(
        "all", po::bool_switch(&showsAll), "show every list in full");
    input.addTo(options);
  }

  std::vector<std::string> *operands() override { return &input.folders; }

  Expected<ExitStatus> run() override {
    if (input.folders.size() != 2)
      return failure("compare takes two data folders. See `covpath compare "
                     "--help`");
    for (const std::string &folder : input.folders)
      if (!sys::fs::is_directory(folder + "/" + format::imageFile.folder))
        return failure("{} is not a folder of test data. Name the folder that "
                       "COVPATH_DIR or --dir named when the tests ran",
                       folder);
    auto criteria =
        COVPATH_TRY(criterionOptions.all({"node", "edge", "edge-pair"}));
    std::vector<Inputs> inputs = COVPATH_TRY(readVersions());
    report::Comparison comparison{
        {&inputs.front().project, &inputs.back().project},
        {input.folders[0], input.folders[1]}};
    for (const Criterion &criterion : criteria) {
      auto &sides = comparison.criteria.emplace_back();
      for (size_t side : {0, 1})
        sides[side] = {COVPATH_TRY(measureFolders(inputs[side % inputs.size()],
                                                  input.folders[side],
                                                  criterion, input.tests))};
    }
    if (comparison.hasTwoVersions())
      changes::findCounterparts(comparison);
    for (auto [folder, project, side] :
         zip(input.folders, comparison.projects, comparison.criteria.front())) {
      if (!side.coverage.staleFiles.empty())
        return failure("{} holds tests of an older version of {} than its "
                       "other tests or --binary. Run them again, or leave the "
                       "file out with --exclude",
                       folder,
                       project->files[side.coverage.staleFiles.front()].shown);
      noteFlaws(*project, side.tests, side.coverage);
      if (size_t failed = suite::failedCount(side.tests))
        note(fmt::format("the coverage of {} includes that of {}", folder,
                         counted(failed, "failed test")));
    }
    COVPATH_TRY(writeOutput(output, [&](raw_ostream &out) {
      if (format == "json")
        report::writeComparisonJson(out, comparison);
      else
        report::writeComparisonText(out, comparison, showsAll);
    }));
    return ExitStatus::Done;
  }

private:
  /// One for both folders; or one for each, if their sources differ.
  Expected<std::vector<Inputs>> readVersions() const {
    std::vector<Inputs> versions;
    Inputs both = COVPATH_TRY(readInputs(input));
    if (changes::mayHoldTwoVersions(*both.data)) {
      for (const std::string &folder : input.folders) {
        InputOptions own{
            .folders = {folder}, .selection = input.selection, .isQuiet = true};
        versions.push_back(COVPATH_TRY(readInputs(own)));
      }
      if (changes::differInSource(versions[0].project, versions[1].project)) {
        if (!input.binaries.empty())
          note("--binary is of one version, so it is left out");
        return versions;
      }
    }
    versions.clear();
    versions.push_back(std::move(both));
    return versions;
  }

  InputOptions input;
  CriterionOptions criterionOptions;
  std::string format = "text", output;
  bool showsAll = false;
};

} // namespace

std::unique_ptr<Command> makeCompare() {
  return std::make_unique<CompareCommand>();
}

} // namespace covpath::tool
