// `covpath report`.

#include "Criteria.h"
#include "Gate.h"
#include "Mutating.h"
#include "Sites.h"
#include "report/LineView.h"
#include "report/MutantText.h"
#include "report/Sarif.h"
#include "report/Summary.h"
#include "support/Text.h"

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
            "  covpath report --function is_prime --criterion prime-path\n"
            "  covpath report --criterion mcdc --justifications reasons.txt\n"
            "  covpath report --format html -o coverage\n"
            "  covpath report --diff origin/main... --format markdown "
            "--fail-under 80\n"
            "  covpath report --binary build --format lcov -o coverage.info\n"};
  }

  void addOptions(po::options_description &options) override {
    criterionOptions.addTo(options, "(default: edge-pair); html takes several");
    options.add_options()(
        "format",
        choice(
            format, "NAME",
            {"text", "json", "markdown", "html", "lcov", "cobertura", "sarif"}),
        "text (the default), json, markdown, html, lcov, cobertura or sarif")(
        "output,o", value(output, "PATH"),
        "write to this file; for html, a folder (default: covpath-report)")(
        "all", po::bool_switch(&everything),
        "list every function, test and open requirement, however many");
    input.addDiffTo(options);
    proofs.addTo(options);
    gate.addTo(options, "coverage is lower; proofs then have no budget");
    input.addTo(options);
  }

  Expected<ExitStatus> run() override {
    COVPATH_TRY(readOptions());
    Inputs inputs = COVPATH_TRY(readInputs(input));
    std::vector<Coverage> coverages = COVPATH_TRY(measureAll(
        inputs, criteria, chosenIndex,
        [&](Coverage &coverage, bool isChosen) -> Error {
          COVPATH_TRY(isChosen ? gate.admit(coverage) : Error::success());
          prove(inputs, coverage, isChosen);
          return Error::success();
        }));
    if (site || format == "markdown" || format == "sarif")
      mutation =
          COVPATH_TRY(storedAnalysis(inputs, input.selection.isNarrowed()));
    if (mutation && !proofs.isOff)
      proveAndNote(inputs, {.budget = 0}, *mutation);
    COVPATH_TRY(write(inputs, coverages));
    ExitStatus status = ExitStatus::Done;
    for (const Coverage &coverage : coverages)
      if (isGated(coverage))
        status = std::max(status, gate.judge(coverage));
    return status;
  }

private:
  bool isByLine() const { return format == "lcov" || format == "cobertura"; }

  bool isGated(const Coverage &coverage) const {
    const std::string &name = coverage.criterion.name;
    return gate.isSet() && (name == criteria[chosenIndex].name ||
                            is_contained(criterionOptions.names, name));
  }

  Error readOptions() {
    COVPATH_TRY(input.readDiff());
    COVPATH_TRY(gate.readOptions());
    input.selection.listsUnused = true;
    proving = COVPATH_TRY(proofs.settings());
    if (format == "html")
      COVPATH_TRY(
          html::SiteFolder::choose(output.empty() ? "covpath-report" : output)
              .moveInto(site));
    return chooseCriteria();
  }

  /// Those that the format needs come first.
  Error chooseCriteria() {
    CriterionOptions wanted = criterionOptions;
    if (site) {
      wanted.names = siteCriteria(criterionOptions.names);
    } else if (Error error = criterionOptions.one().takeError()) {
      return error;
    }
    std::string chosen = criterionOptions.names.empty()
                             ? "edge-pair"
                             : criterionOptions.names.front();
    if (isByLine() && !gate.isSet() &&
        !(format == "lcov" && chosen.starts_with("mcdc")))
      chosen = "edge";
    if (isByLine())
      wanted.names = {"edge", chosen};
    criteria = COVPATH_TRY(wanted.all(chosen));

    for (Criterion &criterion : criteria)
      criterion.listsTestsOfLines = site && criterion.name == "edge";
    chosenIndex = std::ranges::find(criteria, chosen, &Criterion::name) -
                  criteria.begin();
    return Error::success();
  }

  void prove(const Inputs &inputs, Coverage &coverage, bool isChosen) const {
    prove::Settings settings = proving;
    if (isGated(coverage))
      settings.budget.reset();
    else if (!isChosen && site)
      settings = forLesserCriterion(settings);
    if (!proofs.isOff)
      proveAndNote(inputs, settings, coverage);
  }

  Error write(const Inputs &inputs, ArrayRef<Coverage> coverages) {
    if (site)
      return writeSite(inputs, coverages, *site);
    report::Results results{inputs.project, inputs.tests, coverages.front()};
    if (isByLine())
      return writeByLine(results, coverages.back());
    if (format == "sarif")
      return writeSarif(results);
    return writeOutput(output, [&](raw_ostream &out) {
      if (format == "json")
        report::writeJson(out, results);
      else if (format == "markdown")
        report::writeMarkdown(out, results, detail());
      else
        report::writeText(out, results, detail());
      if (mutation)
        report::writeMutantsMarkdown(out << '\n', inputs.project, *mutation,
                                     detail());
    });
  }

  Error writeSite(const Inputs &inputs, ArrayRef<Coverage> coverages,
                  html::SiteFolder &folder) const {
    html::Contents contents{inputs.project,
                            inputs.tests,
                            coverages,
                            chosenIndex,
                            input.selection.isNarrowed(),
                            mutation ? &*mutation : nullptr};
    COVPATH_TRY(writeWholeSite(folder, contents, proving.parallel));
    note("wrote " + folder.page());
    return Error::success();
  }

  Error writeSarif(const report::Results &results) const {
    std::vector<report::Alert> alerts = report::alertsOn(results);
    Notes caveats = report::caveatsOf(results.coverage, results.tests);
    append_range(caveats, report::flawsOf(results.coverage));
    if (mutation) {
      append_range(alerts, report::alertsOn(results.project, *mutation));
      append_range(caveats, report::caveatsOf(*mutation));
    }
    return writeOutput(output, [&](raw_ostream &out) {
      report::writeSarif(out, results.project, alerts, caveats);
    });
  }

  Error writeByLine(const report::Results &results,
                    const Coverage &chosen) const {
    size_t lineless = count_if(results.project.functions,
                               [](const graph::Function &function) {
                                 return function.location.line == 0;
                               });
    if (lineless != 0 && lineless == results.project.functions.size())
      return failure("--format {} needs line information. Compile with -g",
                     format);
    bool hasConditions = format == "lcov" && chosen.criterion.isMcdc();
    Notes notes = report::caveatsOf(hasConditions ? chosen : results.coverage,
                                    results.tests);
    if (size_t count = lineless + results.project.skipped.size())
      notes.push_back(fmt::format(
          "warning: this leaves out {} with no lines or no measurement, which "
          "--format text shows",
          counted(count, "function")));
    std::vector<report::FileView> files = report::viewByLine(results);
    report::keepWhatCounts(files);
    Error error = writeOutput(output, [&](raw_ostream &out) {
      if (format == "lcov")
        report::writeLcov(out, files, hasConditions ? &chosen : nullptr, notes);
      else
        report::writeCobertura(out, files, results);
    });
    flush(notes);
    return error;
  }

  report::Detail detail() const {
    if (everything)
      return report::Detail::All;
    return input.selection.functions.empty() ? report::Detail::Brief
                                             : report::Detail::AllOpen;
  }

  InputOptions input;
  CriterionOptions criterionOptions;
  ProofOptions proofs;
  Gate gate;
  std::string format = "text", output;
  bool everything = false;

  std::vector<Criterion> criteria;
  size_t chosenIndex = 0; ///< The one that the user asked for first.
  prove::Settings proving;
  std::optional<html::SiteFolder> site;
  std::optional<mutants::Analysis> mutation; ///< For HTML, Markdown and SARIF.
};

} // namespace

std::unique_ptr<Command> makeReport() {
  return std::make_unique<ReportCommand>();
}

} // namespace covpath::tool
