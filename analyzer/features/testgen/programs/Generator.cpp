// Writes tests for a whole program, by taking it through all the stages.

#include "testgen/programs/Generator.h"

#include "support/DebugLog.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "testgen/programs/Examples.h"
#include "testgen/programs/search/Rounds.h"
#include "testgen/programs/search/Widening.h"
#include "testgen/programs/select/Rivals.h"
#include "testgen/programs/select/Selection.h"

#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace covpath::testgen::programs {
namespace {

constexpr size_t usualMaxTests = 25, maxFaults = 20, sampleCount = 50;
/// Of the whole time. Work is counted, so that results repeat, and the rest of
/// the time is for building, choosing, and a slower machine.
constexpr double workShare = 0.5, rivalShare = 0.35, choosingShare = 0.02,
                 leastChoosingSeconds = 2.5;
/// A parser's search ends once it has gained nothing for this share.
constexpr double patienceShare = 1.0 / 3;

class ProgramGenerator {
public:
  ProgramGenerator(Pipeline &pipeline, const Coverage &coverage,
                   const Request &request, const Callbacks &callbacks)
      : pipeline(pipeline), effort(pipeline.options.effort), request(request),
        callbacks(callbacks), adviser(pipeline.options.adviser),
        result{pipeline.project, coverage},
        clockSeconds(effort.deadline ? effort.totalSeconds : effort.seconds),
        end(effort.deadline.value_or(after(clockSeconds))),
        log("program", "log") {}

  Expected<Result> run() {
    std::vector<Example> examples = COVPATH_TRY(readExamples(request.examples));
    COVPATH_TRY(build(examples));
    Harness harness = COVPATH_TRY(Harness::start(builds, rules));
    trackers.emplace(pipeline.data, pipeline.project, result.coverage,
                     builds.main.hooks);
    COVPATH_TRY(study(examples, request, pipeline.options.statement, harness,
                      rules, state));
    explorer.emplace(harness, state, effort.seed);
    rounds.emplace(*explorer, effort.seed, effort.parallel,
                   callbacks.isInterrupted);
    COVPATH_TRY(seed(examples, *explorer, pipeline.notes));
    if (examples.empty() && !state.form.fields.empty())
      result.caveats.emplace_back(
          "without --examples, the layout and the limits are guesses");
    result.before =
        coveredBy(to_vector(make_pointer_range(std::as_const(state.examples))));
    // A slow build takes none of the search's time, unless there is a total.
    end = effort.deadline.value_or(after(clockSeconds));
    COVPATH_TRY(adviser ? searchWithModel() : search(1));
    stage("proving what stays open");
    if (!callbacks.isInterrupted())
      callbacks.prove(coveredByCorpus().flip());
    COVPATH_TRY(choose());
    describe();
    return std::move(result);
  }

private:
  void stage(StringRef what) {
    log.line("{:.2f} s left, {} paths, {} classes, {} kills: {}",
             secondsUntil(end), state.corpus.count(Feature::Path),
             state.corpus.count(Feature::Class),
             state.corpus.count(Feature::Kill), what);
    callbacks.showProgress(what);
  }

  Error build(ArrayRef<Example> examples) {
    stage("building the program with its harness");
    builds.settings = {pipeline.scratch.path(""), pipeline.options.callSeconds,
                       pipeline.toolchain.confinement,
                       /*mayWriteWhereItStarts=*/false};
    builds.commonArguments = request.command;
    builds.takesAnyInput =
        request.takesAnyInput || any_of(examples, [](const Example &example) {
          const std::string &text = example.input.text;
          return text.find('\0') != std::string::npos ||
                 validUtf8(text) != text;
        });
    rules.validator = request.validator;
    return buildProgram(pipeline, pipeline.subjects.maps, effort.parallel,
                        builds, pipeline.notes);
  }

  BitVector coveredBy(ArrayRef<const Specimen *> specimens) {
    BitVector covered(result.coverage.requirements.size());
    for (const Candidate &test :
         candidatesOf(specimens, explorer->harness, *trackers))
      for (uint32_t requirement : test.requirements)
        covered.set(requirement);
    return covered;
  }

  BitVector coveredByCorpus() {
    return coveredBy(state.corpus.specimens(Feature::Path));
  }

  double searchSeconds() const {
    return (secondsUntil(end) -
            std::min(leastChoosingSeconds, clockSeconds / 4) -
            choosingShare * clockSeconds) *
           (request.rivals.empty() ? 1 : 1 - rivalShare);
  }

  /// Takes its share of the time that is left.
  Error search(double share) {
    stage("searching");
    Clock::time_point deadline = after(share * searchSeconds());
    double seconds =
        share * effort.seconds * (request.rivals.empty() ? 1 : 1 - rivalShare);
    return builds.takesAnyInput
               ? rounds->untilStalled(workOf(patienceShare * effort.seconds),
                                      {workOf(seconds), deadline})
               : rounds->withinForm({workOf(workShare * seconds), deadline});
  }

  /// Waiting for the model takes none of the search's time, unless there is a
  /// total.
  Expected<Texts> ask(const BitVector *covered) {
    stage("asking the model");
    Question question{"the whole standard input of the program, as one string",
                      json::Object{{"type", "string"}},
                      pipeline.project.functions.ids()};
    std::vector<const Specimen *> known = state.corpus.specimens(Feature::Path);
    for (const Specimen *specimen :
         ArrayRef(known).take_front(Question::maxKnown))
      question.known.emplace_back(
          validUtf8(StringRef(specimen->input.text).take_front(300)));
    if (covered)
      question.open = openIn(result.coverage, question.functions, *covered);
    double left = secondsUntil(end);
    json::Array replies = COVPATH_TRY(adviser->ask(
        pipeline.project, result.coverage, question, pipeline.notes));
    end = effort.deadline.value_or(after(left));
    Texts inputs;
    for (const json::Value &reply : replies) {
      ++result.tally->inputs;
      if (std::optional<StringRef> text = reply.getAsString())
        inputs.push_back(text->str());
      else
        ++result.tally->illegal;
    }
    return inputs;
  }

  Error offerAll(ArrayRef<std::string> texts, BitVector &byModel) {
    Widener widener(*explorer);
    for (const std::string &text : texts) {
      Explorer::Verdict verdict = COVPATH_TRY(widener.offer(
          {state.seeds.front().input.arguments, text}, Origin::Model));
      if (const auto *specimen = std::get_if<Specimen>(&verdict))
        byModel |= coveredBy(specimen);
      else
        ++result.tally->illegal;
    }
    return Error::success();
  }

  /// The search has its turn first, so that the summary can say what each adds.
  Error searchWithModel() {
    ModelTally &tally = result.tally.emplace();
    Texts first = COVPATH_TRY(ask(nullptr));
    COVPATH_TRY(search(0.75));

    tally.searchAlone = coveredByCorpus().count();
    BitVector byModel(result.coverage.requirements.size());
    COVPATH_TRY(offerAll(first, byModel));
    BitVector soFar = coveredByCorpus();
    callbacks.prove(BitVector(soFar).flip());
    if (!openIn(result.coverage, pipeline.project.functions.ids(), soFar)
             .empty() &&
        !callbacks.isInterrupted())
      COVPATH_TRY(offerAll(COVPATH_TRY(ask(&soFar)), byModel));
    tally.modelAlone = byModel.count();
    COVPATH_TRY(search(builds.takesAnyInput ? 1 : 0.25));
    tally.both = coveredByCorpus().count();
    return Error::success();
  }

  /// The harness runs a copy, so the user's own binary has the last word.
  Error dropWhatDiffers(std::vector<Candidate> &tests) {
    size_t before = tests.size();
    for (Candidate &test : std::exchange(tests, {}))
      if (COVPATH_TRY(
              explorer->harness.outside.run(request.command, test.input))
              .gives(test.output))
        tests.push_back(std::move(test));
    if (tests.size() != before)
      result.caveats.push_back(
          fmt::format("{} left out, for which the program itself gives another "
                      "answer than its copy in the harness",
                      counted(before - tests.size(), "test")));
    return Error::success();
  }

  /// The corpus has only the simplest inputs, on which a wrong solution is the
  /// likeliest to be right by chance. So some tests are ordinary ones.
  Expected<std::vector<Specimen>> drawSamples() {
    std::vector<Specimen> samples;
    for (size_t tries = 0;
         tries < 8 * sampleCount && samples.size() < sampleCount &&
         !builds.takesAnyInput && (Clock::now() < end || !effort.deadline);
         ++tries)
      if (std::optional<Specimen> sample = COVPATH_TRY(explorer->drawSample()))
        samples.push_back(std::move(*sample));
    return samples;
  }

  Expected<Choice> chooseAmong(const std::vector<Candidate> &candidates) {
    if (builds.takesAnyInput && !request.maxTests)
      return chooseFewest(candidates);
    Clock::time_point deadline = after(std::max(secondsUntil(end) - 0.7, 0.3));
    Choice choice = COVPATH_TRY(
        chooseStrongest(candidates, request.maxTests.value_or(usualMaxTests),
                        *explorer, *trackers, deadline));
    wasLate |= Clock::now() >= deadline;
    return choice;
  }

  Error choose() {
    Rivalry rivalry;
    if (!request.rivals.empty()) {
      stage("comparing the solutions");
      Budget budget{workOf(rivalShare * effort.seconds),
                    after(searchSeconds() / (1 - rivalShare))};
      rivalry = COVPATH_TRY(tellApart(request.rivals, *explorer, budget));
      wasLate |= budget.isLate();
    }
    for (auto [program, differs] : zip(request.rivals, rivalry.differs))
      result.rivals.emplace_back(program, differs);
    stage("choosing the tests");
    std::vector<const Specimen *> pool;
    std::set<std::pair<Texts, StringRef>> seen;
    auto add = [&](const Specimen *one) {
      if (seen.insert({one->input.arguments, one->input.text}).second)
        pool.push_back(one);
    };
    for_each(make_pointer_range(
                 concat<const Specimen>(state.examples, rivalry.inputs)),
             add);
    for_each(builds.takesAnyInput ? state.corpus.specimens(Feature::Path)
                                  : state.corpus.all(),
             add);
    std::vector<Specimen> samples = COVPATH_TRY(drawSamples());
    for_each(make_pointer_range(samples), add);
    std::vector<Candidate> candidates =
        candidatesOf(pool, explorer->harness, *trackers);
    auto isAmong = [](const Candidate &test, ArrayRef<Specimen> some) {
      return is_contained(map_range(some, std::mem_fn(&Specimen::input)),
                          test.input);
    };
    for (Candidate &test : candidates) {
      test.isPinned |= isAmong(test, rivalry.inputs);
      test.isSample = isAmong(test, samples);
    }
    Choice choice = COVPATH_TRY(chooseAmong(candidates));
    COVPATH_TRY(dropWhatDiffers(choice.tests));
    result.after.resize(result.coverage.requirements.size());
    for (const Candidate &test : choice.tests) {
      for (uint32_t requirement : test.requirements)
        result.after.set(requirement);
      result.tests.push_back(test);
    }
    result.killed = choice.killed.count();
    if (result.tests.size() >= request.maxTests.value_or(usualMaxTests) &&
        any_of(candidates, [&](const Candidate &test) {
          return any_of(test.requirements,
                        [&](uint32_t one) { return !result.after[one]; });
        }))
      result.caveats.emplace_back("a larger --max-tests may cover more");
    return Error::success();
  }

  /// The search allows fewer steps than a test may take, so a slow run is tried
  /// again.
  void describe() {
    result.mutants = builds.mutantCount;
    result.takesAnyInput = builds.takesAnyInput;
    if (!builds.takesAnyInput)
      result.limits = limitsOf(state.form, result.tests);
    for (const Fault &fault : make_second_range(state.corpus.faults))
      if (result.faults.size() < maxFaults &&
          (fault.kind != Observation::TooLong ||
           !explorer->harness.main.run(fault.input, {UINT64_MAX / 64})
                .hasFinished()))
        result.faults.push_back(fault);
    Texts unsteady;
    for (const std::string &name : builds.externals)
      if (ir::libcFunction(name).is(ir::LibcFunction::Varies))
        unsteady.push_back(demangle(name));
    if (!unsteady.empty())
      result.caveats.push_back(
          fmt::format("the program can call {}, so its answers may change",
                      shortList(unsteady)));
    if (callbacks.isInterrupted())
      result.caveats.emplace_back("you ended the search, so these are the "
                                  "tests that it had found by then");
    else if (wasLate || rounds->wasLate)
      result.caveats.push_back(fmt::format(
          "the clock ended the search, so {}another run may give other tests. "
          "A larger --total-budget may find more",
          rounds->hasUntriedLimits ? "the limits may be too narrow, and "
                                   : ""));
  }

  Pipeline &pipeline;
  const Effort &effort;
  const Request &request;
  const Callbacks &callbacks;
  Adviser *adviser;
  Result result;
  const double clockSeconds; ///< The work is `effort.seconds`.
  Clock::time_point end;
  DebugLog log;
  Builds builds;
  Rules rules;
  Exploration state;
  std::optional<Trackers> trackers;
  std::optional<Explorer> explorer;
  std::optional<Rounds> rounds;
  bool wasLate = false;
};

} // namespace

Expected<Result> generate(Pipeline &pipeline, const Coverage &coverage,
                          const Request &request, const Callbacks &callbacks) {
  return ProgramGenerator(pipeline, coverage, request, callbacks).run();
}

} // namespace covpath::testgen::programs
