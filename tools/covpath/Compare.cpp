// `covpath compare`.

#include "Criteria.h"
#include "Inputs.h"
#include "report/Comparison.h"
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
      if (!sys::fs::is_directory(folder + "/" + format::traceFile.folder))
        return failure("{} is not a folder of test data. Name the folder that "
                       "COVPATH_DIR or --dir named when the tests ran",
                       folder);
    auto criteria =
        COVPATH_TRY(criterionOptions.all({"node", "edge", "edge-pair"}));
    Inputs inputs = COVPATH_TRY(readInputs(input));
    report::Comparison comparison{inputs.project,
                                  {input.folders[0], input.folders[1]}};
    for (const Criterion &criterion : criteria)
      COVPATH_TRY(addCriterion(criterion, inputs, comparison));
    for (auto [folder, side] :
         zip(input.folders, comparison.criteria.front())) {
      if (!side.coverage.staleFiles.empty())
        return failure(
            "{} holds tests of an older version of {}, whose requirements are "
            "not the same. Record both folders from one version, or leave the "
            "file out with --exclude",
            folder,
            inputs.project.files[side.coverage.staleFiles.front()].shown);
      noteFlaws(inputs.project, side.tests, side.coverage);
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
  Error addCriterion(const Criterion &criterion, const Inputs &inputs,
                     report::Comparison &comparison) const {
    for (auto [folder, side] :
         zip(input.folders, comparison.criteria.emplace_back()))
      side =
          COVPATH_TRY(measureFolders(inputs, folder, criterion, input.tests));
    return Error::success();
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
