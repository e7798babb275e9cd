// `covpath prove`.

#include "Criteria.h"
#include "Mutating.h"
#include "prove/ProofReport.h"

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
            "  covpath prove --closed-world\n"
            "  covpath prove --audit --format json\n"};
  }

  void addOptions(po::options_description &options) override {
    criterionOptions.addTo(options);
    options.add_options()(
        "audit", po::bool_switch(&audits),
        "also try to prove the covered requirements infeasible and the killed "
        "mutants equivalent, and exit with 1 if that ever succeeds")(
        "format", choice(format, "NAME", {"text", "json"}),
        "text (the default) or json")("output,o", value(output, "PATH"),
                                      "write to this file")(
        "jobs,j", value(jobs, "N"),
        "how many provers run at once (default: one for each core)");
    proofs.addScopeTo(options);
    input.addTo(options);
  }

  Expected<ExitStatus> run() override {
    Criterion criterion = COVPATH_TRY(criterionOptions.one());
    prove::Settings settings = COVPATH_TRY(proofs.settings());
    settings.budget.reset();
    settings.audits = audits;
    settings.parallel = COVPATH_TRY(parseJobs(jobs));
    Inputs inputs = COVPATH_TRY(readInputs(input));
    Coverage coverage = COVPATH_TRY(measureAndNote(inputs, criterion));
    prove::Audit audit{{proveAndNote(inputs, settings, coverage)}};
    std::optional<mutants::Analysis> mutation;
    if (settings.audits)
      mutation =
          COVPATH_TRY(storedAnalysis(inputs, input.selection.isNarrowed()));
    if (mutation) {
      audit->mutants = proveAndNote(inputs, settings, *mutation);
      audit->killedCount = mutation->totals().killed;
    }
    bool isSound = audit->requirements.empty() && audit->mutants.empty();
    if (!settings.audits)
      audit.reset();
    report::Results results{inputs.project, inputs.tests, coverage};
    COVPATH_TRY(writeOutput(output, [&](raw_ostream &out) {
      if (format == "json")
        prove::writeProofJson(out, results, audit);
      else
        prove::writeProofText(out, results, audit);
    }));
    return isSound ? ExitStatus::Done : ExitStatus::Failed;
  }

private:
  InputOptions input;
  ProofOptions proofs;
  bool audits = false;
  CriterionOptions criterionOptions;
  std::string format = "text", output, jobs;
};

} // namespace

std::unique_ptr<Command> makeProve() {
  return std::make_unique<ProveCommand>();
}

} // namespace covpath::tool
