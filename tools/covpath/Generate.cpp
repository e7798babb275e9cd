// `covpath generate`.

#include "Criteria.h"
#include "Harnessing.h"
#include "Inputs.h"
#include "ModelOptions.h"
#include "Mutating.h"
#include "ProgramOptions.h"
#include "TestOutput.h"
#include "coverage/Conditions.h"
#include "mutants/Listing.h"
#include "prove/Arguments.h"
#include "support/Text.h"
#include "testgen/Summary.h"

using namespace llvm;

namespace covpath::tool {
namespace {

/// Of `--total-budget`.
constexpr double maxProofShare = 0.15;

class GenerateCommand : public Command {
public:
  Help help() const override {
    return {
        "generate", "Write tests for what is still open, by running the code",
        "FUNCTION... -o FILE [OPTIONS]\n"
        "       covpath generate --program PROGRAM -o FOLDER [OPTIONS] [-- "
        "ARGS]",
        "  covpath generate --binary exercises.o '*' -o exercises_test.c\n"
        "  covpath generate --binary build parse_date -o date_test.cpp\n"
        "  covpath generate --binary build --header cJSON.h '*' -o "
        "more_tests.c\n"
        "  covpath generate --binary find.o find --assume find=is_sorted "
        "-o find_test.c\n"
        "  covpath generate --binary exercises.o '*' -o exercises_test.c "
        "--update-answers\n"
        "  covpath generate --program ./solution --examples given -o tests\n"};
  }

  void addOptions(po::options_description &all) override {
    criterionOptions.addTo(all);
    all.add_options()("output,o", value(output.path, "FILE"),
                      "the file of tests, or with --program their folder")(
        "update-answers", po::bool_switch(&updates),
        "keep the file's inputs, and renew their answers")(
        "any-arguments", po::bool_switch(&takesAnyArguments),
        "also give a static function arguments that no caller passes")(
        "budget", value(budget, "SECONDS")->notifier([this](auto &) {
          hasBudget = true;
        }),
        "how long to work on each function, at most (default: 10)")(
        "total-budget", value(totalBudget, "SECONDS"),
        "how long the whole command should take")(
        "format", choice(format, "NAME", {"text", "json", "sarif"}),
        "of the summary: text (default), json, or sarif for the findings");
    harness.addTo(all, options);
    proofOptions.addTo(all);
    programOptions.addTo(all);
    modelOptions.addTo(all);
    input.addTo(all);
  }

  std::vector<std::string> *operands() override { return &request.patterns; }

  Expected<ExitStatus> run() override {
    COVPATH_TRY(checkOptions());
    if (programOptions.isGiven())
      return runForProgram();
    COVPATH_TRY(output.open(updates));
    // covpath.ini may set --function, which must not get more functions run.
    request.narrowing =
        std::exchange(input.selection.functions, request.patterns);
    input.selection.functionOption = "the pattern";
    Inputs inputs = COVPATH_TRY(readInputs(input));
    options.binaries = input.binaries;
    auto pipeline = COVPATH_TRY(
        testgen::Pipeline::start(*inputs.data, inputs.project, options, notes));
    return updates ? update(*pipeline) : create(*pipeline, inputs);
  }

private:
  Expected<ExitStatus> runForProgram() {
    // Recorded runs are left out, since the folder must stand by itself.
    input.binaries.insert(input.binaries.begin(), programOptions.program);
    input.readsFolders = request.wantsTables = false;
    request.patterns.clear();
    Inputs inputs = COVPATH_TRY(readInputs(input));
    options.binaries = input.binaries;
    auto pipeline = COVPATH_TRY(
        testgen::Pipeline::start(*inputs.data, inputs.project, options, notes));
    return create(*pipeline, inputs);
  }

  Error checkOptions() {
    COVPATH_TRY(programOptions.check(request.patterns, output.path));
    if (programOptions.isGiven() &&
        (updates || !options.headers.empty() || !request.shapes.empty() ||
         !request.assumptions.empty()))
      return failure("--update-answers, --header, --param and --assume are for "
                     "functions, and cannot go with --program");
    if (request.patterns.empty() && !programOptions.isGiven())
      return failure("name the functions that get tests, or '*' for all. They "
                     "will be run");
    if (output.path.empty())
      return failure("name the file of tests with -o");
    effort.seconds = COVPATH_TRY(parseSeconds("--budget", budget));
    if (effort.seconds == 0)
      return failure("--budget must be more than 0");
    criterion = COVPATH_TRY(criterionOptions.one());
    proofSettings = COVPATH_TRY(proofOptions.settings());
    if (takesAnyArguments)
      proofSettings.scope = format::Scope::Function;
    if (!totalBudget.empty()) {
      effort.totalSeconds =
          COVPATH_TRY(parseSeconds("--total-budget", totalBudget));
      if (effort.totalSeconds == 0)
        return failure("--total-budget must be more than 0");
      effort.deadline = after(effort.totalSeconds);
      if (!hasBudget && programOptions.isGiven())
        effort.seconds = effort.totalSeconds;
    }
    if (updates && format != "text")
      return failure("--update-answers has no summary in {}",
                     StringRef(format).upper());
    options.path = output.path;
    COVPATH_TRY(modelOptions.applyTo(options));
    return harness.applyTo(options,
                           /*needsConfinement=*/!options.headers.empty() ||
                               programOptions.isGiven());
  }

  /// Without those that the stored results show to be killed or equivalent.
  Expected<std::vector<mutants::Mutant>> livingMutants(const Inputs &inputs) {
    if (!mutants::hasMutants(*inputs.data))
      return std::vector<mutants::Mutant>();
    // Those results may come from the tests that are being replaced.
    std::optional<mutants::Analysis> analysis =
        output.old ? std::nullopt
                   : COVPATH_TRY(storedAnalysis(inputs, /*isNarrowed=*/true));
    if (!analysis)
      analysis = mutants::listMutants(*inputs.data, inputs.project);
    std::erase_if(analysis->mutants, [](const mutants::Mutant &mutant) {
      return is_contained(
          {mutants::MutantStatus::Killed, mutants::MutantStatus::Equivalent},
          mutant.status);
    });
    return std::move(analysis->mutants);
  }

  prove::Settings timedSettings() const {
    prove::Settings settings = proofSettings;
    if (effort.deadline)
      settings.deadline = after(std::min(maxProofShare * effort.totalSeconds,
                                         secondsUntil(*effort.deadline) - 0.5));
    return settings;
  }

  Expected<ExitStatus> update(testgen::Pipeline &pipeline) {
    Expected<testgen::Update> update = updateAnswers(pipeline, *output.old);
    flush(notes);
    if (!update)
      return update.takeError();
    COVPATH_TRY(output.save(update->text));
    COVPATH_TRY(output.summarize([&](raw_ostream &out) {
      writeUpdate(out, pipeline.project, *update);
    }));
    if (update->complaint.empty())
      return ExitStatus::Done;
    note(fmt::format("{} has the binary's answers, but does not pass: {}",
                     output.path, update->complaint));
    return ExitStatus::Failed;
  }

  Expected<ExitStatus> create(testgen::Pipeline &pipeline, Inputs &inputs) {
    Coverage coverage = COVPATH_TRY(measureAndNote(inputs, criterion));
    if (criterion.isAboutDecisions())
      pipeline.watched = testgen::Watched::NodesAndOperands;
    if (criterion.kind == Criterion::UniqueCause)
      coverage = vectorsToAimAt(coverage);
    Progress progress;
    auto prove = [&](const BitVector &wanted) {
      progress.clear();
      flush(notes);
      if (!proofOptions.isOff)
        proveSome(inputs, timedSettings(), wanted, coverage);
    };
    auto bound = [&](ArrayRef<graph::CopyId> functions) {
      if (proofOptions.isOff || takesAnyArguments)
        return std::vector<ir::ArgumentBounds>(functions.size());
      return prove::boundArguments(*inputs.data, inputs.project, inputs.folders,
                                   timedSettings(), functions);
    };
    auto show = [&](StringRef text) { progress.show(text); };
    auto living = [&] { return livingMutants(inputs); };
    // Ctrl-C ends the command at once until a search has something to save.
    std::optional<process::DeferredStop> stop;
    auto isInterrupted = [&] {
      if (!stop)
        stop.emplace();
      return errorToBool(stop->check());
    };
    testgen::Callbacks callbacks{prove, bound, living, show, isInterrupted};
    auto finish = [&](auto result) {
      progress.clear();
      flush(notes);
      return result;
    };
    ExitStatus status = ExitStatus::Done;
    if (programOptions.isGiven()) {
      auto result = COVPATH_TRY(finish(testgen::programs::generate(
          pipeline, coverage, programOptions.request, callbacks)));
      status = COVPATH_TRY(programOptions.deliver(result, output.path, format));
    } else {
      COVPATH_TRY(deliver(COVPATH_TRY(finish(
          testgen::generate(pipeline, inputs.tests, coverage,
                            output.old ? &*output.old : nullptr, callbacks)))));
    }
    COVPATH_TRY(stop ? stop->check() : Error::success());
    return status;
  }

  Error deliver(const testgen::Generation &generation) {
    std::vector<std::string> dropped =
        output.old ? output.old->symbols() : std::vector<std::string>();
    size_t rows = generation.testCount();
    for (auto [subject, result] :
         zip(generation.subjects.chosen, generation.results))
      if (!result.tests.empty())
        std::erase(dropped, subject.symbol.name);
    if (rows != 0) {
      COVPATH_TRY(output.save(generation.text));
      if (!dropped.empty())
        note(fmt::format("{} no longer has tests of {}", output.path,
                         shortList(dropped, 10)));
    }
    return output.summarize([&](raw_ostream &out) {
      if (format == "json")
        return writeGenerationJson(out, generation);
      if (format == "sarif")
        return writeGenerationSarif(out, generation);
      writeGeneration(out, generation);
      out << printable(rows == 0
                           ? fmt::format("There is no test to add, "
                                         "so {} was not written.",
                                         output.path)
                           : fmt::format("Wrote {} to {}.",
                                         counted(rows, "test"), output.path))
          << "\n";
    });
  }

  InputOptions input;
  CriterionOptions criterionOptions;
  ProofOptions proofOptions;
  ProgramOptions programOptions;
  ModelOptions modelOptions;
  testgen::Options options;
  testgen::Request &request = options.request;
  testgen::Effort &effort = options.effort;
  TestOutput output;
  HarnessOptions harness;
  bool hasBudget = false;
  std::string budget = "10", totalBudget, format = "text";
  bool updates = false, takesAnyArguments = false;

  Criterion criterion;
  prove::Settings proofSettings;
  Notes notes;
};

} // namespace

std::unique_ptr<Command> makeGenerate() {
  return std::make_unique<GenerateCommand>();
}

} // namespace covpath::tool
