// `covpath prune`.

#include "Criteria.h"
#include "Mutating.h"
#include "Verify.h"
#include "cover/Cover.h"
#include "prune/CaseOrder.h"
#include "prune/Costs.h"
#include "prune/KeepKills.h"
#include "query/Recorded.h"
#include "query/Saved.h"
#include "support/Text.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace covpath::tool {
namespace {

class PruneCommand : public Command {
public:
  Help help() const override {
    return {"prune", "Find the smallest set of tests that covers as much",
            "[OPTIONS]",
            "  covpath prune --mutants --verify\n"
            "  covpath prune --cost time --keep 'Regression.*' --verify\n"
            "  ./unit_tests \"$(covpath prune --format gtest)\"\n"
            "  ctest -E \"$(covpath prune --unit program --format ctest)\"\n"};
  }

  void addOptions(po::options_description &options) override {
    std::vector<std::string> formats{"text", "json", "kept", "dropped"};
    append_range(formats, prune::runnerNames());
    options.add_options()("mutants", po::bool_switch(&keepsKills),
                          "also keep every kill that `covpath mutate` finds");
    Mutating::addOptions(options, comparesOutput, isFresh);
    criterionOptions.addTo(options);
    options.add_options()("queries", value(queriesFile, "FILE"),
                          "also keep a test for each of its path queries")(
        "cost", hinted(cost, "count|time|FILE", {"count", "time"}),
        "what to make least; a file is CSV, with a name and a cost on each "
        "line (default: count)")("keep", value(pinned, "GLOB"),
                                 "never drop these tests; can be repeated")(
        "prefer", value(preferred, "GLOB"),
        "where sets cost the same, keep these; can be repeated")(
        "unit", choice(unit, "case|program", {"case", "program"}),
        "drop single tests (the default) or only whole programs")(
        "time-limit", value(timeLimit, "SECONDS"),
        "then settle for the best set found (default: 60)")(
        "verify", po::bool_switch(&verifies),
        "run the kept tests again, and compare their coverage")(
        "jobs,j", value(jobs, "N"),
        "how many tests --mutants and --verify run at once")(
        "format", choice(format, "NAME", formats),
        "text (the default), json, kept or dropped; or the argument that "
        "skips the dropped tests in gtest, catch2, doctest, boost or ctest; or "
        "skip, a list for COVPATH_SKIP")("output,o", value(output, "PATH"),
                                         "write to this file")(
        "all", po::bool_switch(&showsAll), "show every list in full")(
        "allow-stale", po::bool_switch(&allowStale),
        "go on although tests are stale, and keep those");
    input.addTo(options);
  }

  Expected<ExitStatus> run() override {
    COVPATH_TRY(readOptions());
    // The tests that --test leaves out still matter: they must not be skipped.
    std::vector<std::string> selection = std::exchange(input.tests, {});
    Inputs inputs = COVPATH_TRY(readInputs(input));
    // A test must not look redundant because its function is too complex.
    criterion.fallsBack = criterion.hasLongPaths();
    Coverage coverage = COVPATH_TRY(measureAndNote(inputs, criterion));
    if (inputs.data->hasAnonymousLoss)
      return failure(
          "prune cannot tell which test the damaged data belongs to, "
          "and might drop it. Record the suite again after `covpath "
          "clean`");
    prune::Units units = COVPATH_TRY(makeUnits(inputs.tests, selection));
    if (!allowStale && any_of(units, [&](const prune::Unit &one) {
          return any_of(one.tests, [&](TestId test) {
            return coverage.tests[test].isStale;
          });
        }))
      return refuseStale(coverage, "prune");

    noteRunsByHand(units);
    COVPATH_TRY(queriesFile.empty() ? Error::success() : addScenarios(inputs));
    prune::Pruning pruning =
        COVPATH_TRY(choose(std::move(units), inputs, coverage));
    prune::PruneResults results{
        {inputs.project, inputs.tests, coverage,
         keepsKills ? &mutation : nullptr},
        pruning,
        prune::savingsOf(inputs.tests, pruning,
                         is_contained(prune::runnerNames(), format) ? format
                                                                    : ""),
        unit == "case" ? "test" : "program",
        cost};
    input.folders = inputs.folders;
    if (verifies)
      COVPATH_TRY(verifyPruning(input, parallel, results));
    if (verifies && keepsKills)
      COVPATH_TRY(mutating.settle(prune::verifyKills(pruning, *mutating.session,
                                                     *results.verification)));
    COVPATH_TRY(write(results));
    return verifies && !results.verification->hasPassed() ? ExitStatus::Failed
                                                          : ExitStatus::Done;
  }

private:
  Expected<prune::Pruning> choose(prune::Units units, const Inputs &inputs,
                                  const Coverage &coverage) {
    if (!keepsKills && (verifies || format == prune::ownRunner))
      return prune::pruneAndTry(units, inputs.tests, coverage, settings,
                                settings.seconds);
    if (!keepsKills)
      return prune::pruneUnits(std::move(units), inputs.tests, coverage,
                               settings);
    size_t trials = COVPATH_TRY(Mutating::parseJobs(jobs));
    COVPATH_TRY(mutating.start(
        inputs, {comparesOutput, isFresh, settings.isNarrowed, trials}));
    prune::Pruning pruning;
    COVPATH_TRY(
        mutating.settle(prune::pruneKeepingKills(units, inputs.tests, coverage,
                                                 settings, *mutating.session)
                            .moveInto(pruning)));
    mutation = mutating.session->analysis();
    return pruning;
  }

  /// Where no test is known to satisfy a query, all that may are kept.
  Error addScenarios(const Inputs &inputs) {
    Coverage edges =
        criteria::measure(*inputs.data, inputs.project, inputs.tests,
                          cantFail(parseCriterion("edge")));
    query::Subject subject{*inputs.data, inputs.project, inputs.tests, edges};
    for (const query::SavedQuery &saved :
         COVPATH_TRY(query::readQueries(subject, queriesFile))) {
      query::Recorded recorded = searchTraces(subject, saved.query);
      if (recorded.tests.empty())
        note(fmt::format("warning: no test is known to satisfy [{}]{}",
                         saved.name,
                         recorded.unchecked.empty()
                             ? ""
                             : fmt::format(", so all that may are kept: {}",
                                           recorded.unchecked.front().second)));
      IdList<TestId> any;
      for (TestId test : recorded.tests)
        any.add(test);
      if (!recorded.tests.empty())
        settings.scenarios.push_back(any);
      else
        for (TestId test : make_first_range(recorded.unchecked))
          settings.scenarios.emplace_back().add(test);
    }
    return Error::success();
  }

  Error readOptions() {
    if (cost != "count" && cost != "time" && !sys::fs::exists(cost))
      return failure("--cost cannot be '{}'. Use count, time or the name of a "
                     "file that exists",
                     cost);
    if (comparesOutput && !keepsKills)
      note("--compare-output has no effect without --mutants");
    parallel = COVPATH_TRY(parseJobs(jobs));
    settings.isNarrowed = input.selection.isNarrowed();
    settings.seconds = COVPATH_TRY(parseSeconds("--time-limit", timeLimit));
    return criterionOptions.one().moveInto(criterion);
  }

  Expected<prune::Units> makeUnits(const suite::Tests &tests,
                                   ArrayRef<std::string> selection) const {
    if (tests.empty())
      return failure("no test has run, so there is nothing to prune");
    std::vector<bool> isSelected(tests.size(), true);
    if (!selection.empty())
      isSelected = COVPATH_TRY(suite::matchTests(tests, "--test", selection));
    prune::Units units = prune::makeUnits(tests, isSelected, unit == "program");
    for (auto [option, patterns, flag] :
         {std::tuple{"--keep", &pinned, &prune::Unit::isPinned},
          {"--prefer", &preferred, &prune::Unit::isPreferred}}) {
      auto matches = COVPATH_TRY(
          suite::matchTests(tests, option, *patterns, unit == "program"));
      for (prune::Unit &one : units)
        for (TestId test : one.tests)
          one.*flag |= matches[static_cast<size_t>(test)];
    }
    COVPATH_TRY(setCosts(units, tests));
    return units;
  }

  static void noteRunsByHand(const prune::Units &units) {
    std::vector<std::string> names;
    for (const prune::Unit &one : units)
      if (one.isByHand)
        names.push_back(one.name);
    if (!names.empty() && names.size() != units.size())
      note(fmt::format("{} ran outside `covpath run` ({}), and cannot stand in "
                       "for the others",
                       counted(names.size(), "test"), shortList(names)));
  }

  /// A program costs what its tests do, unless the file names it.
  Error setCosts(prune::Units &units, const suite::Tests &tests) const {
    prune::Costs costs = COVPATH_TRY(costsByName(units, tests));
    std::vector<std::string> missing;
    uint64_t total = 0;
    for (prune::Unit &one : units) {
      bool isNamed = cost != "time" && costs.contains(one.name);
      one.cost = isNamed ? costs.at(one.name) : 0;
      for (TestId id : isNamed ? ArrayRef<TestId>() : ArrayRef(one.tests))
        if (auto found = costs.find(tests[id].name); found != costs.end())
          one.cost = SaturatingAdd(one.cost, found->second);
        else if (cost == "time" || tests[id].kind != suite::TestKind::Host)
          missing.push_back(shellWord(tests[id].name));
      total = SaturatingAdd(total, one.cost);
    }
    if (!missing.empty())
      return cost == "time"
                 ? failure("--cost time needs times, which only `covpath run` "
                           "records. There is none for {}",
                           shortList(missing))
                 : failure("{} has no cost for {}. Add a line for each test",
                           cost, shortList(missing));
    if (total > cover::maxTotalCost)
      return failure("the costs add up to more than {}. Use a larger unit",
                     cover::maxTotalCost / prune::unitCost);
    return Error::success();
  }

  Expected<prune::Costs> costsByName(const prune::Units &units,
                                     const suite::Tests &tests) const {
    prune::Costs costs;
    if (cost == "count") {
      for (const prune::Unit &one : units)
        costs[one.name] = prune::unitCost;
      return costs;
    }
    if (cost == "time") {
      for (const suite::Test &test : tests)
        if (test.microseconds)
          costs[test.name] = std::max<uint64_t>(*test.microseconds, 1);
      return costs;
    }
    StringSet<> known;
    for (const prune::Unit &one : units)
      known.insert(one.name);
    for (const suite::Test &test : tests)
      known.insert(test.name);
    Notes notes;
    Expected<prune::Costs> read = prune::readCosts(
        cost, [&](StringRef name) { return known.contains(name); }, notes);
    flush(notes);
    return read;
  }

  Error write(const prune::PruneResults &results) const {
    if (format == "text")
      return writeOutput(output, [&](raw_ostream &out) {
        prune::writePruneText(out, results, showsAll);
      });
    Notes notes = prune::pruneSummary(results);
    std::string text;
    if (format == "json") {
      raw_string_ostream out(text);
      prune::writePruneJson(out, results);
    } else if (format == "kept" || format == "dropped") {
      for (prune::UnitId id : results.pruning.where(format == "kept"))
        text += printable(results.pruning.units[id].name) + "\n";
    } else {
      text = COVPATH_TRY(prune::skipArgument(format, results.suite.tests,
                                             results.pruning, notes));
      text += '\n';
    }
    flush(notes);
    return writeOutput(output, [&](raw_ostream &out) { out << text; });
  }

  InputOptions input;
  CriterionOptions criterionOptions;
  std::string cost = "count", unit = "case";
  std::string timeLimit = "60", queriesFile, format = "text", jobs, output;
  std::vector<std::string> pinned, preferred;
  bool verifies = false, showsAll = false, allowStale = false;
  bool keepsKills = false, comparesOutput = false, isFresh = false;
  Mutating mutating;
  mutants::Analysis mutation;
  Criterion criterion;
  prune::Settings settings{};
  size_t parallel = 1;
};

} // namespace

std::unique_ptr<Command> makePrune() {
  return std::make_unique<PruneCommand>();
}

} // namespace covpath::tool
