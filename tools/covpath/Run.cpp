// `covpath run`.

#include "Affected.h"
#include "Running.h"
#include "changes/AffectedReport.h"
#include "changes/CarryOver.h"
#include "support/Paths.h"
#include "support/Text.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

#include <climits>
#include <cmath>

using namespace llvm;

namespace covpath::tool {
namespace {

/// A shell uses the codes above this for commands that it could not run, and
/// for signals.
constexpr uint32_t lastCommandExit = 125, lastExit = 255;

Expected<std::vector<uint32_t>> parseExits(StringRef text, uint32_t lastOfAny) {
  std::vector<uint32_t> codes;
  for (StringRef part : split(text, ',')) {
    uint32_t first = 0, last = lastOfAny;
    auto [low, high] = part.split('-');
    if (part != "any" &&
        (low.trim().getAsInteger(10, first) ||
         (part.contains('-') ? high : low).trim().getAsInteger(10, last) ||
         first > last || last > lastExit))
      return failure("--ok-exit cannot be '{}'. Give codes from 0 to 255, as "
                     "in 0,2,10-12, or `any`",
                     text);
    append_range(codes, seq_inclusive(first, last));
  }
  return codes;
}

class RunCommand : public Command {
public:
  Help help() const override {
    return {"run", "Run a suite, and record each test under its own name",
            "[OPTIONS] -- PROGRAM ARGS\n"
            "       covpath run [OPTIONS] --ctest BUILD [-- CTEST_OPTIONS]\n"
            "       covpath run [OPTIONS] --inputs FOLDER -- PROGRAM ARGS @@\n"
            "       covpath run [OPTIONS] --commands FILE",
            "  covpath run -- build/unit_tests\n"
            "  covpath run --ctest build --timeout 60 --shard 1/4\n"
            "  covpath run --ctest build --affected\n"
            "  covpath run --inputs corpus --ok-exit any -- ./parser @@\n"
            "  covpath run --inputs tests --answers --white-space trailing -- "
            "./student\n"
            "  covpath run --test-function 'test_*' -- ./tests\n"};
  }

  void addOptions(po::options_description &options) override {
    options.add_options()("ctest", value(build, "BUILD"),
                          "run the tests of a CMake build folder")(
        "inputs", value(inputs, "FOLDER"),
        "make each file a test, given as @@ or else on standard input")(
        "answers", po::bool_switch(&hasAnswers),
        "make only each NAME.in a test, which must print NAME.out or NAME.ans")(
        "white-space", choice(whiteSpace, "RULE", {"exact", "trailing", "any"}),
        "how an answer's blanks may differ: exact (the default), trailing (at "
        "the ends of lines and of the text) or any")(
        "tolerance", value(tolerance, "ERROR"),
        "how far an answer's decimal numbers may be off, absolutely or "
        "relatively, as in 1e-6")("commands", value(commands, "FILE"),
                                  "make each line a test, run by /bin/sh")(
        "dir", value(folder, "FOLDER"),
        "where to record (default: COVPATH_DIR, else covpath-out)")(
        "jobs,j", value(jobs, "N"),
        "how many tests run at once (default: one for each core)")(
        "timeout", value(timeout, "SECONDS"),
        "kill a test's process group after this long (default: none, or 10 "
        "with "
        "--answers)")("shard", value(shard, "I/N"),
                      "run only part I of N, from 1")(
        "ok-exit", value(okExits, "CODES"),
        "the exit codes that pass, such as 0,2-4, or any (default: 0)")(
        "as-wrapper", po::bool_switch(&isWrapper),
        "pass on the program's output and exit code, for the harness that "
        "started covpath")(
        "test-function", value(pattern.testFunctions, "GLOB"),
        "each call of a matching function is a test; can be repeated")(
        "test-caller", value(pattern.testCallers, "FUNCTION"),
        "each function that it calls through a pointer is a test; can be "
        "repeated")("affected", po::bool_switch(&runsAffected),
                    "run only the tests that the changes since the last run "
                    "can affect, and carry over the data of the others")(
        "watch", value(watched, "FOLDER"),
        "also note which files the tests read in here, for a later --affected; "
        "can be repeated");
    addTrustOption(options, impactRequest);
  }

  std::vector<std::string> *operands() override {
    return &pattern.launch.arguments;
  }

  Expected<ExitStatus> run() override {
    COVPATH_TRY(readOptions());
    Notes notes;
    Expected<run::Suite> suite = list(notes);
    flush(notes);
    if (!suite)
      return suite.takeError();
    if (jobs.empty() && suite->parallel != 0)
      parallel = suite->parallel;
    for (auto [index, job] : enumerate(suite->jobs))
      job.position = index;
    run::Recorder recorder(*suite, absolutePath(folder));
    COVPATH_TRY(recorder.open(notes));
    flush(notes);
    if (!suite->build.empty())
      watched.push_back(suite->build);
    std::vector<format::Job> jobs =
        runsAffected ? COVPATH_TRY(affected(*suite, recorder)) : suite->jobs;
    return record(run::shardOf(jobs, shardIndex, shardCount), recorder);
  }

private:
  /// It also carries over the data of the others.
  Expected<std::vector<format::Job>> affected(const run::Suite &suite,
                                              run::Recorder &recorder) {
    Notes notes;
    impactRequest.folders = {recorder.path()};
    changes::Impact impact =
        COVPATH_TRY(changes::findImpact(impactRequest, notes));
    changes::Selection selection = changes::selectTests(impact, suite.jobs);
    flush(notes);
    note(changes::affectedSummary(selection));
    COVPATH_TRY(changes::carryOver(impact, selection, recorder));
    return run::withNeeds(suite.jobs, selection.choose(suite.jobs));
  }

  Error readOptions() {
    if (!build.empty() + !inputs.empty() + !commands.empty() > 1)
      return failure("give only one of --ctest, --inputs and --commands");
    bool hasProgram = !pattern.launch.arguments.empty();
    if (!commands.empty() && hasProgram)
      return failure("--commands takes its commands from the file, so '{}' is "
                     "one too many",
                     pattern.launch.arguments.front());
    if (build.empty() && commands.empty() && !hasProgram)
      return failure("name the program to run after `--`{}. See `covpath run "
                     "--help`",
                     inputs.empty() ? ", or give --ctest or --commands" : "");
    if (isWrapper && !(build + inputs + commands).empty())
      return failure(
          "--as-wrapper stands for one program, so it cannot go with "
          "--ctest, --inputs or --commands");
    if (isWrapper && runsAffected)
      return failure(
          "--as-wrapper must run its program, so it cannot go with --affected");
    for (const std::string &one : watched)
      if (!sys::fs::is_directory(one))
        return failure("--watch {}: there is no such folder", one);
    COVPATH_TRY(readLeniency());
    // Meson and Automake take this code for a skipped test.
    if (isWrapper)
      pattern.expectation.skipExits = {77};
    std::tie(shardIndex, shardCount) = COVPATH_TRY(parseShard(shard));
    for (const auto *globs : {&pattern.testFunctions, &pattern.testCallers})
      if (join(*globs, "\n").size() >= PATH_MAX)
        return failure("the names of test functions take more than {} bytes. "
                       "Use a glob",
                       PATH_MAX - 1);
    parallel = COVPATH_TRY(parseJobs(jobs));
    double seconds = 0;
    seconds = COVPATH_TRY(parseSeconds("--timeout", timeout));
    pattern.expectation.timeoutMicroseconds = std::ceil(seconds * 1e6);
    pattern.launch.directory = absolutePath(".");
    if (folder.empty())
      folder = sys::Process::GetEnv("COVPATH_DIR").value_or("");
    if (folder.empty())
      folder = format::defaultFolder;
    return parseExits(okExits, commands.empty() ? lastExit : lastCommandExit)
        .moveInto(pattern.expectation.okExits);
  }

  Error readLeniency() {
    if (hasAnswers && inputs.empty())
      return failure(
          "--answers needs the folder of tests. Give it with --inputs");
    if (timeout.empty())
      timeout = hasAnswers ? "10" : "0";
    leniency.whiteSpace = whiteSpace == "any"        ? run::Leniency::Any
                          : whiteSpace == "trailing" ? run::Leniency::Trailing
                                                     : run::Leniency::Exact;
    if (!to_float(tolerance, leniency.tolerance) ||
        !std::isfinite(leniency.tolerance) || leniency.tolerance < 0)
      return failure("--tolerance cannot be '{}'. Give a number such as 0.01 "
                     "or 1e-6",
                     tolerance);
    return Error::success();
  }

  Expected<run::Suite> list(Notes &notes) const {
    if (!build.empty())
      return run::listCTest(build, pattern, notes);
    if (hasAnswers)
      return run::listAnswered(inputs, pattern, leniency);
    if (!inputs.empty())
      return run::listInputs(inputs, pattern, absolutePath(folder));
    if (!commands.empty())
      return run::listCommands(commands, pattern, notes);
    return run::listProgram(pattern, notes);
  }

  Expected<ExitStatus> record(ArrayRef<format::Job> chosen,
                              run::Recorder &recorder) const {
    size_t atOnce = std::clamp<size_t>(chosen.size(), 1, parallel);
    note(fmt::format("running {}{}, into {}", counted(chosen.size(), "test"),
                     atOnce > 1 ? fmt::format(", {} at a time", atOnce) : "",
                     folder));
    Running running(recorder, outs());
    running.passesOutputOn = isWrapper;
    for (const std::string &one : watched)
      running.watchedFolders.insert(absolutePath(one));
    Error stop = running.run(chosen, parallel);
    Notes notes;
    Expected<run::Recorder::Summary> summary = recorder.close(!stop, notes);
    flush(notes);
    if (stop) {
      consumeError(summary.takeError());
      note(fmt::format("{} of {} finished, and their data is kept",
                       running.tally.total, counted(chosen.size(), "test")));
      return stop;
    }
    if (!summary)
      return summary.takeError();
    if (isWrapper) {
      COVPATH_TRY(remark(*summary, chosen.size()));
      // A case that skips itself has an exit code that its program would not.
      bool isSplit = chosen.size() > 1;
      return static_cast<ExitStatus>(
          isSplit ? std::min<int>(running.tally.failed, 1) : running.exitCode);
    }
    run::Tally cases;
    COVPATH_TRY(writeOutput("", [&](raw_ostream &out) {
      for (const format::CaseResult &result : summary->cases) {
        cases.add(result.outcome);
        if (result.outcome > format::TestOutcome::Skipped)
          out << run::outcomeText(result.outcome) << ": "
              << printable(result.name) << '\n';
      }
      out << running.tally.text("test") << '\n';
      if (cases.total != 0)
        out << cases.text("case") << '\n';
    }));
    COVPATH_TRY(remark(*summary, chosen.size()));
    if (running.tally.failed != 0 && atOnce > 1 && !hasAnswers)
      note("if these tests share files or ports, run them one at a time with "
           "-j 1");
    return running.tally.failed + cases.failed == 0 ? ExitStatus::Done
                                                    : ExitStatus::Failed;
  }

  Error remark(const run::Recorder::Summary &summary, size_t count) const {
    if (!summary.retired.empty())
      note(fmt::format("retired {} that the suite no longer has ({})",
                       counted(summary.retired.size(), "test"),
                       shortList(summary.retired)));
    // A program that is only graded needs no plugin.
    if (count != 0 && summary.recorded == 0 && !hasAnswers)
      note("warning: no test recorded anything. Compile with the flags that "
           "`covpath flags` prints");
    format::Texts globs = pattern.testFunctions;
    append_range(globs, pattern.testCallers);
    if (count != 0 && !globs.empty() && !summary.hasFunctionCases)
      return failure("no function that ran is a test by {}, so each program "
                     "counts as one test. `covpath report --all --include '*'` "
                     "lists the functions",
                     shortList(globs));
    return Error::success();
  }

  std::string build, inputs, commands, folder, jobs;
  std::string whiteSpace = "exact", tolerance = "0";
  run::Leniency leniency;
  std::string timeout, shard = "1/1", okExits = "0";
  format::Job pattern;
  std::vector<std::string> watched;
  changes::ImpactRequest impactRequest;
  bool isWrapper = false, hasAnswers = false, runsAffected = false;
  size_t parallel = 1, shardIndex = 0, shardCount = 1;
};

} // namespace

std::unique_ptr<Command> makeRun() { return std::make_unique<RunCommand>(); }

} // namespace covpath::tool
