// `covpath generate`.

#include "Compiler.h"
#include "Criteria.h"
#include "Inputs.h"
#include "Installation.h"
#include "Progress.h"
#include "TestOutput.h"
#include "report/GenerationReport.h"
#include "source/Language.h"
#include "support/Text.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using covpath::generate::Subject;
using covpath::generate::Workshop;
using covpath::generate::Yield;

namespace covpath::tool {
namespace {

/// Split as a shell would.
std::vector<std::string> flagWords(ArrayRef<std::string> texts) {
  BumpPtrAllocator memory;
  StringSaver saver(memory);
  SmallVector<const char *> words;
  for (const std::string &text : texts)
    cl::TokenizeGNUCommandLine(text, saver, words);
  return {words.begin(), words.end()};
}

class GenerateCommand : public Command {
public:
  Help help() const override {
    return {"generate",
            "Write tests for what is still open, by running the functions",
            "FUNCTION... -o FILE [OPTIONS]",
            "  covpath generate --binary exercises.o '*' -o exercises_test.c\n"
            "  covpath generate --binary build parse_date -o date_test.cpp\n"
            "  covpath generate --binary find.o find --assume find=is_sorted "
            "-o find_test.c\n"
            "  covpath generate --binary exercises.o '*' -o exercises_test.c "
            "--update-answers\n"};
  }

  void addOptions(po::options_description &options) override {
    criterionOptions.addTo(options);
    options.add_options()("output,o", value(output.path, "FILE"),
                          "the file of tests")(
        "framework", choice(framework, "NAME", {"gtest", "c"}),
        "gtest, or c for none (default: c for a .c file, else gtest)")(
        "update-answers", po::bool_switch(&updates),
        "keep the file's inputs, and renew their answers")(
        "param", value(request.shapes, "FUNCTION:NAME=SHAPE"),
        "what a pointer leads to: one, string, string[N], [N] or [PARAMETER], "
        "with out in front if it is no input")(
        "assume", value(request.assumptions, "FUNCTION=PREDICATE"),
        "a function of the same parameters that says which inputs are legal")(
        "budget", value(budget, "SECONDS"),
        "how long to work on each function, at most (default: 10)")(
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
    proofOptions.addTo(options);
    input.addTo(options);
  }

  std::vector<std::string> *operands() override { return &request.patterns; }

  Expected<ExitStatus> run() override {
    if (Error error = checkOptions())
      return error;
    if (Error error = output.open(updates))
      return error;
    // covpath.ini may set --function, which must not get more functions run.
    request.narrowing =
        std::exchange(input.selection.functions, request.patterns);
    input.selection.functionOption = "the pattern";
    Expected<Inputs> inputs = readInputs(input);
    if (!inputs)
      return inputs.takeError();
    if (Error error = generate::select(*inputs->data, inputs->project, request)
                          .moveInto(selection))
      return error;
    Expected<harness::Toolchain> toolchain = findToolchain(*inputs->data);
    if (!toolchain)
      return toolchain.takeError();
    Expected<ScratchFolder> scratch = ScratchFolder::create();
    if (!scratch)
      return scratch.takeError();
    generate::Sources sources(*inputs->data, inputs->project, *toolchain,
                              input.binaries);
    Workshop workshop{*inputs->data, inputs->project, *toolchain,
                      sources,       input.binaries,  *scratch};
    return updates ? update(workshop) : create(workshop, *inputs);
  }

private:
  Error checkOptions() {
    if (request.patterns.empty())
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
    if (Error error = parseSeconds("--budget", budget).moveInto(effort.seconds))
      return error;
    if (Error error = parseSeconds("--timeout", timeout).moveInto(callSeconds))
      return error;
    if (effort.seconds == 0 || callSeconds == 0)
      return failure("--{} must be more than 0",
                     callSeconds == 0 ? "timeout" : "budget");
    if (Error error = criterionOptions.one().moveInto(criterion))
      return error;
    if (Error error = proofOptions.settings().moveInto(proofSettings))
      return error;
    return parseJobs(jobs).moveInto(effort.parallel);
  }

  Expected<harness::Toolchain> findToolchain(const store::Data &data) const {
    std::string command = compiler;
    if (command.empty() && !selection.subjects.empty()) {
      harness::Modules modules(data, {});
      if (auto code = expectedToStdOptional(
              modules.closureOf(selection.subjects.front().entry.function)))
        command = generate::compilerOf(*code->values.front()->getParent());
    }
    harness::Toolchain toolchain{commandWords(command), flagWords(compileFlags),
                                 flagWords(linkFlags)};
    if (toolchain.compiler.empty())
      toolchain.compiler = {installedClang()};
    if (Error error =
            findLibrary("covpath/libharness.a").moveInto(toolchain.library))
      return error;
    return toolchain;
  }

  Expected<generate::Programs> build(const Workshop &workshop) {
    Expected<generate::Programs> programs =
        buildPrograms(workshop, selection, notes);
    flush(notes);
    if (programs)
      programs->settings = {workshop.scratch.path(""), callSeconds};
    if (!programs || !selection.subjects.empty())
      return programs;
    return refuseAll();
  }

  Error refuseAll() const {
    noteRefusals();
    return failure("none of the functions can get tests");
  }

  void noteRefusals() const {
    for (const generate::Refusal &refusal : selection.refusals)
      note(fmt::format("refusing {}: {}", refusal.function, refusal.reason));
  }

  Expected<ExitStatus> update(const Workshop &workshop) {
    std::vector<std::string> others = output.old->symbols();
    std::erase_if(selection.subjects, [&](const Subject &subject) {
      return !is_contained(others, subject.entry.function.name);
    });
    if (selection.subjects.empty()) {
      noteRefusals();
      return failure("{} has a table for none of these functions", output.path);
    }
    Expected<generate::Programs> programs = build(workshop);
    if (!programs)
      return programs.takeError();
    Expected<generate::Renewal> renewal =
        renewAnswers(*programs, selection.subjects, *output.old, notes);
    if (!renewal)
      return renewal.takeError();
    for (const Subject &subject : selection.subjects)
      std::erase(others, subject.entry.function.name);
    if (!others.empty()) {
      noteRefusals();
      notes.push_back(fmt::format("the answers of {} are left as they are",
                                  shortList(others, 10)));
    }
    flush(notes);
    std::string text = output.old->result();
    std::vector<generate::Entry> entries;
    entries.reserve(selection.subjects.size());
    for (const Subject &subject : selection.subjects)
      entries.push_back(
          {&subject, {subject.entry.function.name, subject.signature()}});
    generate::Vetter vetter(workshop, selection, style(), output.path,
                            callSeconds);
    Expected<std::string> complaint =
        vetter.vetRenewed(text, entries, renewal->rows, notes);
    flush(notes);
    if (!complaint)
      return complaint.takeError();
    if (Error error = output.save(text))
      return error;
    if (Error error = output.summarize([&](raw_ostream &out) {
          report::writeRenewal(out, workshop.project, *renewal);
        }))
      return error;
    if (vetter.lacksFramework)
      note(fmt::format("warning: GoogleTest is not installed, so {} was not "
                       "built and run",
                       output.path));
    if (complaint->empty())
      return ExitStatus::Done;
    note(fmt::format("{} has the binary's answers, but does not pass: {}",
                     output.path, *complaint));
    return ExitStatus::Failed;
  }

  testfile::Style style() const {
    bool isPlain = framework == "c" || request.isForC;
    bool namesCxx = source::isCxxSource(output.path);
    return {isPlain ? testfile::Framework::Plain
                    : testfile::Framework::GoogleTest,
            !isPlain || namesCxx ||
                any_of(selection.subjects, [](const Subject &subject) {
                  return subject.signature().isCxx;
                })};
  }

  Expected<ExitStatus> create(const Workshop &workshop, Inputs &inputs) {
    criteria::Coverage coverage;
    if (Error error = measureAndNote(inputs, criterion).moveInto(coverage))
      return error;
    selection.refuse(inputs.project, [&](const Subject &subject) {
      return coverage.functions[subject.function].isSkipped
                 ? fmt::format("it has more {} requirements than --max-paths",
                               criterion.name)
                 : "";
    });
    if (style().isCxx)
      if (Error error = refuseUnfitForCxx(workshop, selection))
        return error;
    refuseClashingTypes(workshop, selection);
    Expected<generate::Programs> programs = build(workshop);
    if (!programs)
      return programs.takeError();
    if (!proofOptions.isOff)
      proveAndNote(inputs, proofSettings, coverage);
    Progress progress;
    auto show = [&](size_t done) {
      progress.show(
          fmt::format("searching: {} of {}", done,
                      counted(selection.subjects.size(), "function")));
    };
    effort.onProgress = show;
    generate::Vetter vetter(workshop, selection, style(), output.path,
                            callSeconds);
    std::string text;
    auto review = [&](MutableArrayRef<Yield> yields) -> Expected<bool> {
      progress.show("building and running the tests");
      Expected<generate::Vetted> vetted =
          vetter.vet(entriesOf({inputs.project, coverage, selection, yields}));
      if (!vetted)
        return vetted.takeError();
      for (auto [subject, yield] : zip(selection.subjects, yields))
        withdraw(yield, subject, *vetted);
      text = vetted->text;
      return !vetted->refusals.empty() || !vetted->wrongRows.empty();
    };
    auto yields = generateTests(
        workshop, coverage, *programs, selection.subjects,
        output.old ? &*output.old : nullptr, effort, review, notes);
    progress.clear();
    flush(notes);
    if (!yields)
      return yields.takeError();
    if (vetter.lacksFramework)
      note("warning: GoogleTest is not installed, so the rows were built and "
           "run without it, and the file itself was not");

    auto next = yields->begin();
    selection.refuse(inputs.project,
                     [&](const Subject &) { return next++->refusal; });
    std::erase_if(*yields,
                  [](const Yield &yield) { return !yield.refusal.empty(); });
    if (yields->empty())
      return refuseAll();
    return deliver({inputs.project, coverage, selection, *yields}, text);
  }

  /// For the subjects that have tests.
  static std::vector<generate::Entry>
  entriesOf(const report::Generation &generation) {
    std::vector<generate::Entry> entries;
    for (auto [index, subject, yield] :
         enumerate(generation.selection.subjects, generation.yields))
      if (!yield.discovery.tests.empty())
        entries.push_back({&subject, tableOf(generation, index)});
    return entries;
  }

  Expected<ExitStatus> deliver(const report::Generation &generation,
                               const std::string &text) {
    std::vector<std::string> dropped =
        output.old ? output.old->symbols() : std::vector<std::string>();
    size_t rows = 0;
    for (const generate::Entry &entry : entriesOf(generation)) {
      std::erase(dropped, entry.table.symbol);
      rows += entry.table.rows.size();
    }
    if (rows != 0) {
      if (Error error = output.save(text))
        return error;
      if (!dropped.empty())
        note(fmt::format("{} no longer has tests of {}", output.path,
                         shortList(dropped, 10)));
    }
    if (Error error = output.summarize([&](raw_ostream &out) {
          writeGeneration(out, generation);
          out << printable(rows == 0
                               ? fmt::format("There is no test to add, so {} "
                                             "was not written.",
                                             output.path)
                               : fmt::format("Wrote {} to {}.",
                                             counted(rows, "test"),
                                             output.path))
              << "\n";
        }))
      return error;
    return ExitStatus::Done;
  }

  InputOptions input;
  CriterionOptions criterionOptions;
  ProofOptions proofOptions;
  generate::Request request;
  TestOutput output;
  std::string framework, budget = "10", seed = "1", timeout = "1", jobs,
                         compiler;
  std::vector<std::string> compileFlags, linkFlags;
  bool updates = false;

  criteria::Criterion criterion;
  prove::Settings proofSettings;
  generate::Effort effort{};
  double callSeconds = 0;
  generate::Selection selection;
  Notes notes;
};

} // namespace

std::unique_ptr<Command> makeGenerate() {
  return std::make_unique<GenerateCommand>();
}

} // namespace covpath::tool
