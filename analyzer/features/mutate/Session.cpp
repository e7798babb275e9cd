// A mutation analysis of a project: surveys, then hunts and controls in turn.

#include "mutate/Session.h"

#include "mutants/Listing.h"
#include "mutate/Conclusions.h"
#include "mutate/Controls.h"
#include "mutate/Forks.h"
#include "mutate/Hunts.h"
#include "mutate/Surveys.h"

using namespace llvm;
using covpath::Clock;

namespace covpath::mutate {
namespace {

/// So that little is lost if covpath is killed outright.
constexpr auto saveInterval = std::chrono::seconds(30);

class OpenSession : public Session {
public:
  OpenSession(Study opened, std::string folder, Settings settings,
              mutants::Analysis listing)
      : study(std::move(opened)), folder(std::move(folder)),
        settings(std::move(settings)), listing(std::move(listing)) {
    adoptSurveys(study);
    study.index();
  }

  const mutants::Mutants &mutants() const override { return study.mutants; }

  Error killMutants() override {
    if (study.mutants.empty())
      return Error::success();
    COVPATH_TRY(saving([&]() -> Error {
      COVPATH_TRY(surveyTests(study, *pool, listing.caveats));
      // An output that varies would seem to kill every mutant.
      if (study.ledger.comparesOutput && hasNews)
        COVPATH_TRY(controls.screen(*pool));
      return Error::success();
    }));
    if (hasSaved)
      study.index();
    return settle([&] { return queriesFor(study.mutants.ids(), nullptr, 1); });
  }

  Error findIdleTests() override {
    size_t perTest = 1;
    COVPATH_TRY(settle([&] {
      return queriesForIdle(
          std::exchange(perTest, SaturatingAdd(perTest, perTest)));
    }));
    // A test may have turned out to be flaky, and its kills void.
    return settle([&] { return queriesFor(study.mutants.ids(), nullptr, 1); });
  }

  mutants::Analysis analysis() const override {
    mutants::Analysis result = conclude(study, settings.isNarrowed);
    append_range(result.caveats, listing.caveats);
    result.functionsWithout = listing.functionsWithout;
    if (settings.shardCount > 1)
      result.idleTests.reset();
    return result;
  }

  Row rowOf(MutantId mutant) const override {
    Row row;
    for (TargetId id : study.infecting[mutant])
      std::array{&row.untried, &row.killers,
                 &row.spared}[study.entryOf(mutant, id)]
          ->push_back(testOf(id));
    return row;
  }

  std::vector<std::pair<TestId, TestId>> companions() const override {
    std::vector<std::pair<TestId, TestId>> pairs;
    for (TargetId id : study.targets.ids())
      if (study.isTrusted(id))
        for (TestId other : study.targets[id].tests)
          if (other != testOf(id))
            pairs.emplace_back(testOf(id), other);
    return pairs;
  }

  Error findKillers(ArrayRef<MutantId> ids, const TestSet &among,
                    size_t wanted) override {
    return settle([&] { return queriesFor(ids, &among, wanted); });
  }

  /// A test that spares a mutant once counts as sparing it.
  Error recheck(ArrayRef<MutantId> ids, const TestSet &among) override {
    std::vector<Query> queries;
    for (MutantId mutant : ids) {
      Query query{mutant, {}, 1};
      for (TargetId id : study.infecting[mutant])
        if (among[testOf(id)] && study.entryOf(mutant, id) == Study::Kills)
          query.candidates.push_back(id);
      if (!query.candidates.empty())
        queries.push_back(std::move(query));
    }
    return settle([&] { return std::exchange(queries, {}); });
  }

private:
  /// The test that stands for a target: one that cannot run without the others.
  TestId testOf(TargetId id) const {
    for (TargetId part : study.targets[id].parts)
      if (study.surveys[part] &&
          study.surveys[part]->trust == format::Trust::Fails)
        return study.targets[part].tests.front();
    return study.targets[id].tests.front();
  }

  std::vector<Query> queriesFor(ArrayRef<MutantId> ids, const TestSet *among,
                                size_t wanted) const {
    std::vector<Query> queries;
    for (MutantId mutant : ids) {
      Query query{mutant, {}, wanted};
      for (TargetId id : study.infecting[mutant]) {
        if (among && !(*among)[testOf(id)])
          continue;
        Study::Entry entry = study.entryOf(mutant, id);
        if (entry == Study::Untried)
          query.candidates.push_back(id);
        else if (entry == Study::Kills && --query.wanted == 0)
          break;
      }
      if (query.wanted != 0 && !query.candidates.empty())
        queries.push_back(std::move(query));
    }
    return queries;
  }

  /// Gives each test without a kill some mutants, those that die most easily.
  std::vector<Query> queriesForIdle(size_t perTest) const {
    IdVector<TargetId, size_t> quota(study.targets.size(), perTest);
    std::vector<std::pair<double, MutantId>> byEase;
    for (MutantId mutant : study.mutants.ids()) {
      auto fate = study.ledger.fates.find(study.mutants[mutant].id);
      if (fate == study.ledger.fates.end() || fate->second.killers.empty())
        continue;
      for (TargetId id : study.infecting[mutant])
        if (fate->second.killers.contains(study.surveys[id]->fingerprint))
          quota[id] = 0;
      byEase.emplace_back(
          -static_cast<double>(fate->second.killers.size()) /
              static_cast<double>(fate->second.spared.size() + 1),
          mutant);
    }
    llvm::sort(byEase);
    std::vector<Query> queries;
    for (MutantId mutant : make_second_range(byEase)) {
      Query query{mutant, {}, SIZE_MAX};
      for (TargetId id : study.infecting[mutant])
        if (quota[id] != 0 && study.entryOf(mutant, id) == Study::Untried) {
          --quota[id];
          query.candidates.push_back(id);
        }
      if (!query.candidates.empty())
        queries.push_back(std::move(query));
    }
    return queries;
  }

  /// Hunts until `ask` has no more queries, and no kill is in doubt.
  Error settle(function_ref<std::vector<Query>()> ask) {
    return saving([&]() -> Error {
      for (;;) {
        for (auto queries = ask(); !queries.empty(); queries = ask()) {
          COVPATH_TRY(chooseForkingTests(study, *pool, queries));
          COVPATH_TRY(hunt(study, *pool, std::move(queries)));
        }
        if (!COVPATH_TRY(controls.settleDoubts(*pool)))
          return Error::success();
        study.index();
      }
    });
  }

  Error saving(function_ref<Error()> runTrials) {
    if (!pool) {
      process::ScratchFolder scratch =
          COVPATH_TRY(process::ScratchFolder::create());
      pool.emplace(study.targets, std::move(scratch), settings.parallel,
                   study.ledger.comparesOutput);
      pool->onTick = [this] {
        hasNews = true;
        if (!study.activity.empty())
          settings.onProgress(study.activity);
        return Clock::now() < lastSaved + saveInterval ? Error::success()
                                                       : save();
      };
    }
    Error error = runTrials();
    return joinErrors(std::move(error), hasNews ? save() : Error::success());
  }

  Error save() {
    process::DeferredStop untilSaved;
    hasNews = false;
    hasSaved = true;
    lastSaved = Clock::now();
    return study.ledger.write(folder, settings.shardCount == 1
                                          ? 0
                                          : settings.shardCount << 32 |
                                                (settings.shardIndex + 1));
  }

  Study study;
  std::string folder;
  Settings settings;
  mutants::Analysis listing; ///< Its mutants have moved to the study.
  Controls controls{study};
  std::optional<TrialPool> pool;
  Clock::time_point lastSaved = Clock::now();
  bool hasNews = false, hasSaved = false;
};

} // namespace

Expected<std::unique_ptr<Session>>
Session::open(const store::Data &data, const graph::Project &project,
              const suite::Tests &tests, ArrayRef<std::string> folders,
              Settings settings, Notes &notes) {
  Study study{data, project};
  COVPATH_TRY(study.ledger.read(data, folders, settings.comparesOutput, notes));
  if (settings.isFresh) {
    study.ledger.surveys.clear();
    study.ledger.fates.clear();
  }
  mutants::Analysis listing = mutants::listMutants(data, project);
  for (auto [index, mutant] : enumerate(std::exchange(listing.mutants, {})))
    if (index % settings.shardCount == settings.shardIndex)
      study.mutants.add(std::move(mutant));
  study.targets = listTargets(data, tests, study.ledger.comparesOutput);
  return std::make_unique<OpenSession>(std::move(study),
                                       folders.empty() ? "" : folders.front(),
                                       std::move(settings), std::move(listing));
}

} // namespace covpath::mutate
