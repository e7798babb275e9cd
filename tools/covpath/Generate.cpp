// `covpath generate`.

#include "Compiler.h"
#include "Criteria.h"
#include "Inputs.h"
#include "Installation.h"
#include "ModelOptions.h"
#include "Mutating.h"
#include "ProgramOptions.h"
#include "TestOutput.h"
#include "mutants/Listing.h"
#include "prove/Arguments.h"
#include "support/Text.h"
#include "testgen/Summary.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace covpath::tool {
namespace {

/// Of `--total-budget`.
constexpr double maxProofShare = 0.15;

/// Split as a shell would.
std::vector<std::string> flagWords(ArrayRef<std::string> texts) {
  std::vector<std::string> words;
  for (const std::string &text : texts)
    append_range(words, shellWords(text));
  return words;
}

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
        "framework", choice(framework, "NAME", {"gtest", "c"}),
        "gtest, or c for none (default: c for a .c file, else gtest)")(
        "header", value(options.headers, "FILE"),
        "the library's interface: tests are sequences of calls to what it "
        "declares")("update-answers", po::bool_switch(&updates),
                    "keep the file's inputs, and renew their answers")(
        "param", value(request.shapes, "FUNCTION:NAME=SHAPE"),
        "what a pointer leads to: one, string, string[N], [N] or [PARAMETER], "
        "with out in front if it is no input")(
        "assume", value(request.assumptions, "FUNCTION=PREDICATE"),
        "a function of the same parameters that says which inputs are legal")(
        "any-arguments", po::bool_switch(&takesAnyArguments),
        "also give a static function arguments that no caller passes")(
        "budget", value(budget, "SECONDS"),
        "how long to work on each function, at most (default: 10)")(
        "total-budget", value(totalBudget, "SECONDS"),
        "how long the whole command should take")(
        "unconfined", po::bool_switch(&isUnconfined),
        "let the code reach your files, the network and other processes")(
        "format", choice(format, "NAME", {"text", "json"}),
        "of the summary: text (default) or json")(
        "seed", value(seed, "N"), "for the random choices (default: 1)")(
        "timeout", value(timeout, "SECONDS"),
        "a call that takes longer counts as hanging (default: 1)")(
        "jobs,j", value(jobs, "N"),
        "how many functions to work on at once (default: one for each core)")(
        "cc", value(compiler, "COMMAND"),
        "the clang to link with (default: the one that compiled the code)")(
        "cflags", value(compileFlags, "FLAGS"),
        "what the sources need, as in --cflags='-Iinclude -DFAST'")(
        "link", value(linkFlags, "FLAGS"),
        "code that is not instrumented, as in --link=-lz");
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
    request.isForC = sys::path::extension(output.path) == ".c";
    if (request.isForC && framework == "gtest")
      return failure(
          "GoogleTest is C++, but {} is a file of C. End its name in .cpp",
          output.path);
    if (StringRef(seed).getAsInteger(10, effort.seed))
      return failure("--seed cannot be '{}'. Give a whole number", seed);
    effort.seconds = COVPATH_TRY(parseSeconds("--budget", budget));
    options.callSeconds = COVPATH_TRY(parseSeconds("--timeout", timeout));
    if (effort.seconds == 0 || options.callSeconds == 0)
      return failure("--{} must be more than 0",
                     options.callSeconds == 0 ? "timeout" : "budget");
    criterion = COVPATH_TRY(criterionOptions.one());
    proofSettings = COVPATH_TRY(proofOptions.settings());
    if (takesAnyArguments)
      proofSettings.scope = format::Scope::Function;
    effort.parallel = COVPATH_TRY(parseJobs(jobs));
    if (!totalBudget.empty()) {
      effort.totalSeconds =
          COVPATH_TRY(parseSeconds("--total-budget", totalBudget));
      if (effort.totalSeconds == 0)
        return failure("--total-budget must be more than 0");
      effort.deadline = after(effort.totalSeconds);
    }
    request.wantsTables = options.headers.empty();
    if (!request.wantsTables &&
        !(request.shapes.empty() && request.assumptions.empty()))
      return failure(
          "--param and --assume are for tables, and --header writes none");
    if (updates && format == "json")
      return failure("--update-answers has no summary in JSON");
    options.path = output.path;
    options.prefersGoogleTest = framework != "c";
    options.toolchain = {commandWords(compiler), flagWords(compileFlags),
                         flagWords(linkFlags)};
    options.spareClang = installedClang();
    options.toolchain.library =
        COVPATH_TRY(findLibrary("covpath/libharness.a"));
    COVPATH_TRY(modelOptions.applyTo(options));
    return isUnconfined ? Error::success() : confine();
  }

  /// Tables were written before there was confinement, so they go on without.
  Error confine() {
    process::Confinement confinement{
        COVPATH_TRY(findLibrary("covpath/confine"))};
    Error error = confinement.check();
    if (!error) {
      options.toolchain.confinement = confinement;
      return Error::success();
    }
    std::string cause = fmt::format("this system cannot keep the code from "
                                    "your files, the network and other "
                                    "processes ({})",
                                    toString(std::move(error)));
    if (!options.headers.empty() || programOptions.isGiven())
      return failure("{}. To run it all the same, add --unconfined", cause);
    note(fmt::format(
        "warning: {}. So the functions run with your rights, and no "
        "sequences of calls are written unless you add --unconfined",
        cause));
    options.maySequence = false;
    return Error::success();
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

  void proveSome(const Inputs &inputs, const BitVector &wanted,
                 Coverage &coverage) const {
    std::vector<Requirement *> hidden;
    for (auto [index, requirement] : enumerate(coverage.requirements))
      if (!wanted[index] && requirement.status == Status::Open)
        hidden.emplace_back(&requirement)->status = Status::Excluded;
    proveAndNote(inputs, timedSettings(), coverage);
    for (Requirement *requirement : hidden)
      requirement->status = Status::Open;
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
    Progress progress;
    auto prove = [&](const BitVector &wanted) {
      progress.clear();
      flush(notes);
      if (!proofOptions.isOff)
        proveSome(inputs, wanted, coverage);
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
      status = COVPATH_TRY(
          programOptions.deliver(result, output.path, format == "json"));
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
  std::string framework, budget = "10", seed = "1", timeout = "1", jobs,
                         compiler, totalBudget, format = "text";
  std::vector<std::string> compileFlags, linkFlags;
  bool updates = false, isUnconfined = false, takesAnyArguments = false;

  Criterion criterion;
  prove::Settings proofSettings;
  Notes notes;
};

} // namespace

std::unique_ptr<Command> makeGenerate() {
  return std::make_unique<GenerateCommand>();
}

} // namespace covpath::tool
