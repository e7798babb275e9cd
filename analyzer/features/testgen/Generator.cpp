// Writes a file of tests: a table for each function that can have one, and
// sequences of public calls for what those leave open.

#include "testgen/Generator.h"

#include "support/Text.h"
#include "testgen/Summary.h"
#include "testgen/Tables.h"
#include "testgen/sequences/emit/Section.h"
#include "testgen/sequences/select/Goals.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace covpath::testgen {
namespace {

/// Of `--total-budget`, if sequences follow, and if none do.
constexpr double sharedTableShare = 0.25, wholeTableShare = 0.7;

Error buildTables(Pipeline &pipeline, const Coverage &coverage) {
  Subjects &subjects = pipeline.subjects;
  subjects.refuse(pipeline.project, [&](const Subject &subject) {
    return coverage.functions[subject.function].isSkipped
               ? fmt::format("it has more {} requirements than --max-paths",
                             coverage.criterion.name)
               : "";
  });
  if (pipeline.style().isCxx)
    COVPATH_TRY(refuseUnfitForCxx(pipeline, subjects));
  refuseClashingTypes(pipeline, subjects);
  return pipeline.build();
}

void shareBudget(Pipeline &pipeline, bool hasSequences) {
  Effort &effort = pipeline.tableEffort;
  if (!effort.deadline)
    return;
  double total = std::max(secondsUntil(*effort.deadline), 1.0) *
                 (hasSequences ? sharedTableShare : wholeTableShare);
  size_t turns = divideCeil(pipeline.subjects.chosen.size(), effort.parallel);
  effort.seconds = std::min(effort.seconds, total / static_cast<double>(turns));
}

/// What the recorded tests cover, but for runs of the file that is replaced.
BitVector coveredBefore(const Pipeline &pipeline, const suite::Tests &tests,
                        const Coverage &coverage, const Editor *replaced) {
  BitVector isOld(tests.size());
  if (replaced &&
      replaced->text.contents().contains(sequences::sectionMarker)) {
    Destination destination(pipeline.options.path, false);
    for (auto [index, test] : enumerate(tests))
      isOld[index] = sys::path::filename(test.program) == destination.program;
    // If the file was measured under another name, any test may be a run of it.
    if (isOld.none() && any_of(pipeline.data.maps, [&](const store::Map &map) {
          return map.module.files.front().path ==
                 destination.folder / destination.name;
        }))
      isOld.set();
    if (isOld.any())
      pipeline.notes.push_back(
          fmt::format("{} may have run the file that is being replaced, so "
                      "what only those cover "
                      "counts as open",
                      counted(isOld.count(), "recorded test")));
  }
  BitVector covered;
  for (const Requirement &requirement : coverage.requirements)
    covered.push_back(any_of(requirement.tests, [&](TestId test) {
      return !isOld[static_cast<size_t>(test)];
    }));
  return covered;
}

void addTableResults(Generation &generation) {
  for (auto [subject, result] :
       zip(generation.subjects.chosen, generation.results)) {
    size_t first =
        generation.coverage.functions[subject.function].firstRequirement;
    for (size_t index = 0; index < result.after.size(); ++index) {
      generation.before[first + index] = result.before[index];
      generation.after[first + index] = result.after[index];
    }
  }
}

Error addSequences(Pipeline &pipeline, const sequences::PublicHeaders &headers,
                   const Recipe &recipe, const Callbacks &callbacks,
                   Generation &generation) {
  std::vector<SubjectTable> tables;
  for (auto [index, subject, result] :
       enumerate(generation.subjects.chosen, generation.results))
    if (!result.tests.empty())
      tables.push_back({&subject, tableOf(generation, index)});
  const sequences::Result &result =
      generation.sequences.emplace(COVPATH_TRY(sequences::generateSequences(
          {pipeline, generation.coverage, headers, generation.after,
           COVPATH_TRY(callbacks.livingMutants()), tables, recipe,
           callbacks.showProgress, callbacks.isInterrupted})));
  if (!result.tests.empty())
    generation.text = result.text;
  if (generation.tally)
    *generation.tally += result.tally;
  for (const sequences::Test &test : result.scenarios())
    for (uint32_t goal : test.goals)
      if (sequences::Goal::kindOf(goal) == sequences::Goal::Cover)
        generation.after.set(sequences::Goal::which(goal));
  return Error::success();
}

/// Without `--header`, only for functions that can have no table. What goes
/// wrong with them then leaves the tables as they are.
class SequenceStage {
public:
  explicit SequenceStage(Pipeline &pipeline)
      : pipeline(pipeline), isAskedFor(!pipeline.options.headers.empty()) {}

  Error prepare() {
    if (!isAskedFor &&
        (pipeline.subjects.refusals.empty() || pipeline.subjects.maps.empty() ||
         !pipeline.options.maySequence))
      return Error::success();
    return settle(sequences::findPublicHeaders(
                      pipeline, Destination(pipeline.options.path,
                                            pipeline.style().isCxx))
                      .moveInto(headers));
  }

  bool isDue() const { return !headers.includes.empty(); }

  Error run(const Recipe &recipe, const Callbacks &callbacks,
            Generation &generation) {
    if (!isDue() || (callbacks.isInterrupted() && !isAskedFor))
      return Error::success();
    return settle(
        addSequences(pipeline, headers, recipe, callbacks, generation));
  }

private:
  Error settle(Error error) {
    if (!error || isAskedFor)
      return error;
    pipeline.notes.push_back("no sequences of calls are written, since " +
                             toString(std::move(error)));
    return Error::success();
  }

  Pipeline &pipeline;
  const bool isAskedFor;
  sequences::PublicHeaders headers;
};

} // namespace

size_t Generation::testCount() const {
  size_t count = sequences ? sequences->tests.size() : 0;
  for (const SubjectResult &result : results)
    count += result.tests.size();
  return count;
}

Expected<Generation> generate(Pipeline &pipeline, const suite::Tests &tests,
                              const Coverage &coverage, const Editor *replaced,
                              const Callbacks &callbacks) {
  Recipe recipe = firstRecipe(pipeline.style());
  COVPATH_TRY(buildTables(pipeline, coverage));
  SequenceStage stage(pipeline);
  COVPATH_TRY(stage.prepare());
  if (pipeline.subjects.chosen.empty() && !stage.isDue())
    return pipeline.refuseAll();
  Generation generation{pipeline.project, coverage, pipeline.subjects};
  if (pipeline.options.adviser)
    generation.tally.emplace();
  generation.after = generation.before =
      coveredBefore(pipeline, tests, coverage, replaced);
  if (!pipeline.subjects.chosen.empty()) {
    BitVector own(coverage.requirements.size());
    for (const Subject &subject : pipeline.subjects.chosen) {
      const FunctionCoverage &function = coverage.functions[subject.function];
      own.set(function.firstRequirement,
              function.firstRequirement + function.requirementCount);
    }
    callbacks.prove(own);
    for (auto [subject, bounds] :
         zip(pipeline.subjects.chosen,
             callbacks.boundArguments(map_to_vector(
                 pipeline.subjects.chosen, std::mem_fn(&Subject::copy)))))
      subject.signature.bounds = bounds;
    shareBudget(pipeline, stage.isDue());
    COVPATH_TRY(
        generateTables(pipeline, replaced, callbacks, generation, recipe));
    addTableResults(generation);
  }
  COVPATH_TRY(stage.run(recipe, callbacks, generation));
  if (generation.results.empty() && !generation.sequences)
    return pipeline.refuseAll();
  // The search for sequences aims at no one requirement, so it needs no proofs.
  // Afterwards far fewer are left to try.
  generation.wasInterrupted = callbacks.isInterrupted();
  if (generation.sequences && !generation.wasInterrupted)
    callbacks.prove(BitVector(generation.after).flip());
  return generation;
}

} // namespace covpath::testgen
