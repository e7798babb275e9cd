// `covpath prove`.

#include "Criteria.h"
#include "Inputs.h"
#include "report/ProofReport.h"

using namespace llvm;

namespace covpath::tool {
namespace {

class ProveCommand : public Command {
public:
  Help help() const override {
    return {"prove", "Finish the proofs of which requirements can never run",
            "[OPTIONS]",
            "  covpath prove\n"
            "  covpath prove --function is_prime --criterion edge\n"
            "  covpath prove --audit --format json\n"};
  }

  void addOptions(po::options_description &options) override {
    criterionOptions.addTo(options);
    options.add_options()(
        "audit", po::bool_switch(&settings.audits),
        "also try to prove the covered requirements infeasible, and exit with "
        "1 if that ever succeeds")("format",
                                   choice(format, "NAME", {"text", "json"}),
                                   "text (the default) or json")(
        "output,o", value(output, "PATH"), "write to this file")(
        "jobs,j", value(jobs, "N"),
        "how many provers run at once (default: one for each core)");
    input.addTo(options);
  }

  Expected<ExitStatus> run() override {
    Expected<criteria::Criterion> criterion = criterionOptions.one();
    if (!criterion)
      return criterion.takeError();
    if (Error error = parseJobs(jobs).moveInto(settings.parallel))
      return error;
    Expected<Inputs> inputs = readInputs(input);
    if (!inputs)
      return inputs.takeError();
    criteria::Coverage coverage;
    if (Error error = measureAndNote(*inputs, *criterion).moveInto(coverage))
      return error;
    report::Audit audit = proveAndNote(*inputs, settings, coverage);
    bool isSound = audit->empty();
    if (!settings.audits)
      audit.reset();
    report::Results results{inputs->project, inputs->tests, coverage};
    if (Error error = writeOutput(output, [&](raw_ostream &out) {
          if (format == "json")
            report::writeProofJson(out, results, audit);
          else
            report::writeProofText(out, results, audit);
        }))
      return error;
    return isSound ? ExitStatus::Done : ExitStatus::Failed;
  }

private:
  InputOptions input;
  prove::Settings settings;
  CriterionOptions criterionOptions;
  std::string format = "text", output, jobs;
};

} // namespace

std::unique_ptr<Command> makeProve() {
  return std::make_unique<ProveCommand>();
}

} // namespace covpath::tool
