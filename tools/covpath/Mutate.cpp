// `covpath mutate`.

#include "Gate.h"
#include "Mutating.h"
#include "mutate/MutateReport.h"
#include "report/MutantText.h"
#include "report/Sarif.h"

using namespace llvm;

namespace covpath::tool {
namespace {

class MutateCommand : public Command {
public:
  Help help() const override {
    return {"mutate", "Find the small faults that the tests would not notice",
            "[OPTIONS]",
            "  clang $(covpath flags --mutants) parser.c tests.c -o tests\n"
            "  covpath run -- ./tests\n"
            "  covpath mutate\n"
            "  covpath mutate --diff origin/main... --fail-under 80\n"
            "  covpath mutate --compare-output --format stryker -o "
            "mutants.json\n"};
  }

  void addOptions(po::options_description &options) override {
    Mutating::addOptions(options, comparesOutput, settings.isFresh);
    options.add_options()(
        "format",
        choice(format, "NAME",
               {"text", "json", "markdown", "sarif", "stryker"}),
        "text (the default), json, markdown, sarif, or stryker for the public "
        "mutation-testing-report JSON")("output,o", value(output, "PATH"),
                                        "write to this file")(
        "all", po::bool_switch(&showsAll),
        "list every mutant that was not killed")(
        "shard", value(shard, "I/N"), "try only part I of N, from 1")(
        "jobs,j", value(jobs, "N"),
        "how many tests run at once (default: one more than the cores)")(
        "no-prove", po::bool_switch(&skipsProofs),
        "do not look for equivalent mutants");
    input.addDiffTo(options);
    gate.addTo(options, "the mutation score is lower");
    input.addTo(options);
  }

  Expected<ExitStatus> run() override {
    COVPATH_TRY(readOptions());
    Inputs inputs = COVPATH_TRY(readInputs(input));
    Coverage coverage = COVPATH_TRY(measureAndNote(inputs, Criterion{"node"}));
    COVPATH_TRY(gate.admit(coverage));
    Mutating mutating;
    COVPATH_TRY(mutating.start(inputs, settings));
    if (settings.shardCount == 1)
      COVPATH_TRY(mutating.settle(mutating.session->findIdleTests()));
    mutants::Analysis analysis = mutating.session->analysis();
    if (!skipsProofs)
      proveAndNote(inputs, {.parallel = provers}, analysis);
    COVPATH_TRY(writeOutput(
        output, [&](raw_ostream &out) { write(out, inputs, analysis); }));
    return gate.judge(analysis);
  }

private:
  Error readOptions() {
    COVPATH_TRY(input.readDiff());
    COVPATH_TRY(gate.readOptions());
    settings.comparesOutput = comparesOutput;
    settings.isNarrowed = input.selection.isNarrowed();
    settings.parallel = COVPATH_TRY(Mutating::parseJobs(jobs));
    provers = COVPATH_TRY(parseJobs(jobs));
    std::tie(settings.shardIndex, settings.shardCount) =
        COVPATH_TRY(parseShard(shard));
    return Error::success();
  }

  void write(raw_ostream &out, const Inputs &inputs,
             const mutants::Analysis &analysis) const {
    using report::Detail;
    Detail detail = showsAll                            ? Detail::All
                    : input.selection.functions.empty() ? Detail::Brief
                                                        : Detail::AllOpen;
    if (format == "json")
      mutate::writeMutantsJson(out, *inputs.data, inputs.project, analysis);
    else if (format == "sarif")
      report::writeSarif(out, inputs.project,
                         report::alertsOn(inputs.project, analysis),
                         report::caveatsOf(analysis));
    else if (format == "stryker")
      mutate::writeStryker(out, inputs.project, analysis);
    else if (format == "markdown")
      report::writeMutantsMarkdown(out, inputs.project, analysis, detail);
    else
      mutate::writeMutantsText(out, inputs.project, analysis, detail);
  }

  InputOptions input;
  Gate gate;
  mutate::Settings settings;
  std::string format = "text", output, jobs, shard = "1/1";
  size_t provers = 1;
  bool comparesOutput = false, showsAll = false, skipsProofs = false;
};

} // namespace

std::unique_ptr<Command> makeMutate() {
  return std::make_unique<MutateCommand>();
}

} // namespace covpath::tool
