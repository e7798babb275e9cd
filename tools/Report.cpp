// `covpath report`.

#include "Inputs.h"
#include "report/Results.h"

using namespace llvm;

namespace covpath::tool {
namespace {

class ReportCommand : public Command {
public:
  Help help() const override {
    return {"report",
            "Show which requirements the tests cover, and which are open",
            "[OPTIONS]",
            "  covpath report\n"
            "  covpath report --function is_prime --test 'small*'\n"
            "  covpath report --criterion edge --exclude 'tests/*' "
            "--fail-under 80\n"
            "  covpath report --binary build --format json -o coverage.json\n"};
  }

  void addOptions(po::options_description &options) override {
    options.add_options()("criterion", value(criterionName, "NAME"),
                          "node, edge or edge-pair (the default)")(
        "format", value(format, "NAME"), "text (the default) or json")(
        "output,o", value(output, "PATH"), "write to this file")(
        "all", po::bool_switch(&everything),
        "list every function, test and open requirement, however many")(
        "no-prove", po::bool_switch(&skipsProofs),
        "attempt no proofs of infeasibility")(
        "prove-budget", value(budget, "N"),
        "how much work to spend on proofs, in about seconds of one core "
        "(default: 40; no limit with --fail-under)")(
        "fail-under",
        value(threshold, "PERCENT")->notifier([&](const std::string &) {
          hasGate = true;
        }),
        "exit with 1 if coverage is lower")(
        "allow-stale", po::bool_switch(&allowStale),
        "let --fail-under go on although tests are stale");
    input.addTo(options);
  }

  Expected<ExitStatus> run() override {
    Expected<criteria::Criterion> criterion =
        criteria::parseCriterion(criterionName);
    if (!criterion)
      return criterion.takeError();
    if (Error error = checkChoice("--format", format, {"text", "json"}))
      return error;
    double least = 0;
    if (hasGate && (StringRef(threshold).rtrim('%').getAsDouble(least) ||
                    !(least >= 0 && least <= 100)))
      return failure("--fail-under cannot be '{}'. Give a number from 0 to 100",
                     threshold);
    prove::Settings proving{{}, cantFail(parseJobs(""))};
    if (Error error =
            parseSeconds("--prove-budget", budget).moveInto(proving.budget))
      return error;
    if (hasGate)
      proving.budget.reset();
    Expected<Inputs> inputs = readInputs(input);
    if (!inputs)
      return inputs.takeError();
    criteria::Coverage coverage = measureAndNote(*inputs, *criterion);
    if (hasGate && !allowStale)
      if (Error error = refuseStale(coverage, "--fail-under"))
        return error;
    if (!skipsProofs)
      proveAndNote(*inputs, proving, coverage);
    report::Results results{inputs->project, inputs->tests, coverage};
    if (Error error = writeOutput(output, [&](raw_ostream &out) {
          if (format == "json")
            report::writeJson(out, results);
          else
            report::writeText(out, results, detail());
        }))
      return error;
    return gate(coverage.totals, least);
  }

private:
  report::Detail detail() const {
    if (everything)
      return report::Detail::All;
    return input.selection.functions.empty() ? report::Detail::Brief
                                             : report::Detail::AllOpen;
  }

  static ExitStatus gate(const criteria::Totals &totals, double least) {
    size_t counted = totals.covered + totals.open;
    if (counted == 0 || static_cast<double>(totals.covered * 100) /
                                static_cast<double>(counted) >=
                            least)
      return ExitStatus::Done;
    note(fmt::format("coverage is under {}%: {} of {} requirements are covered",
                     least, totals.covered, counted));
    return ExitStatus::Failed;
  }

  InputOptions input;
  std::string criterionName = "edge-pair", format = "text", output, threshold;
  std::string budget = "40";
  bool everything = false, skipsProofs = false, allowStale = false,
       hasGate = false;
};

} // namespace

std::unique_ptr<Command> makeReport() {
  return std::make_unique<ReportCommand>();
}

} // namespace covpath::tool
