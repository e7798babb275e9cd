// Prunes a suite so that it still kills every mutant that it killed.
//
// To try each test on each mutant would take too long. So at first any test
// that could affect a mutant is taken to kill it. Where the tests that this
// keeps do not, all others are tried on that mutant, and the cover is solved
// again. Each of these problems asks no more than the real one, so their bounds
// hold for it.

#include "prune/KeepKills.h"

#include "prune/CaseOrder.h"

using namespace llvm;
using covpath::mutants::KillMatrix;
using covpath::mutants::MutantId;

namespace covpath::prune {
namespace {

using Rows = std::vector<IdList<TestId>>;

KillMatrix::TestSet keptIn(const Pruning &pruning) {
  KillMatrix::TestSet isKept(pruning.isDropped.size());
  for (UnitId id : pruning.where(true))
    for (TestId test : pruning.units[id].tests)
      isKept[test] = 1;
  return isKept;
}

/// Those that a test of `among` is known to kill, or else the others.
std::vector<MutantId> killedBy(const KillMatrix &matrix,
                               std::vector<MutantId> ids,
                               const KillMatrix::TestSet &among,
                               bool isKilled) {
  std::erase_if(ids, [&](MutantId id) {
    return any_of(matrix.rowOf(id).killers,
                  [&](TestId test) { return among[test] != 0; }) != isKilled;
  });
  return ids;
}

/// A row is narrowed only once it is complete. The last problem is then also
/// the first of the next pruning, which so comes to the same answer.
Rows rowsOf(const KillMatrix &matrix, ArrayRef<MutantId> killed,
            const KillMatrix::TestSet &isSelected) {
  Rows rows;
  for (MutantId id : killed) {
    auto [tests, untried, spared] = matrix.rowOf(id);
    if (any_of(untried, [&](TestId test) { return isSelected[test] != 0; }))
      append_range(tests, concat<TestId>(untried, spared));
    llvm::sort(tests);
    IdList<TestId> &row = rows.emplace_back();
    for (TestId test : tests)
      row.add(test);
  }
  return rows;
}

void explainKills(const KillMatrix &matrix, Pruning &pruning) {
  IdVector<TestId, std::optional<UnitId>> keeperOf(pruning.isDropped.size());
  for (UnitId id : pruning.where(true))
    for (TestId test : pruning.units[id].tests)
      keeperOf[test] = id;
  for (MutantId id : *pruning.kills) {
    std::set<UnitId> keepers;
    for (TestId test : matrix.rowOf(id).killers)
      if (keeperOf[test])
        keepers.insert(*keeperOf[test]);
    if (keepers.size() == 1)
      pruning.units[*keepers.begin()].killsAlone.push_back(id);
  }
}

/// Finds a second killer in another kept unit, wherever there is one.
Error findRivals(KillMatrix &matrix, const Pruning &pruning) {
  Pruning explained = pruning;
  explainKills(matrix, explained);
  for (const Unit &unit : explained.units) {
    if (unit.killsAlone.empty())
      continue;
    KillMatrix::TestSet others = keptIn(pruning);
    for (TestId test : unit.tests)
      others[test] = 0;
    COVPATH_TRY(matrix.findKillers(unit.killsAlone, others, 1));
  }
  return Error::success();
}

} // namespace

Expected<Pruning> pruneKeepingKills(const Units &units,
                                    const suite::Tests &tests,
                                    const Coverage &coverage, Settings settings,
                                    KillMatrix &matrix) {
  KillMatrix::TestSet isSelected(tests.size());
  for (const Unit &unit : units)
    for (TestId test : unit.tests)
      isSelected[test] = 1;
  std::vector<MutantId> all = matrix.mutants().ids(), killed;
  // A test may turn out to be flaky at any time, so all is worked out afresh.
  auto findRows = [&]() -> Expected<Rows> {
    COVPATH_TRY(matrix.findKillers(all, isSelected, 1));
    killed = killedBy(matrix, all, isSelected, true);
    return rowsOf(matrix, killed, isSelected);
  };
  settings.rows = COVPATH_TRY(findRows());
  for (;;) {
    settings.needs = matrix.companions();
    Pruning pruning = COVPATH_TRY(
        pruneAndTry(units, tests, coverage, settings, settings.seconds));
    pruning.kills = killed;
    KillMatrix::TestSet isKept = keptIn(pruning);
    COVPATH_TRY(matrix.findKillers(killed, isKept, 1));
    std::vector<MutantId> lost = killedBy(matrix, killed, isKept, false);
    COVPATH_TRY(lost.empty() ? findRivals(matrix, pruning)
                             : matrix.findKillers(lost, isSelected, SIZE_MAX));
    Rows rows = COVPATH_TRY(findRows());
    if (rows == settings.rows) {
      COVPATH_ASSERT(lost.empty(), "a lost kill must narrow its row");
      explainKills(matrix, pruning);
      return pruning;
    }
    settings.rows = std::move(rows);
  }
}

Error verifyKills(const Pruning &pruning, KillMatrix &matrix,
                  Verification &verification) {
  KillMatrix::TestSet isKept = keptIn(pruning);
  const KillMatrix::TestSet &isDropped = pruning.isDropped;
  COVPATH_TRY(matrix.recheck(*pruning.kills, isKept));
  COVPATH_TRY(matrix.findKillers(*pruning.kills, isKept, 1));
  std::vector<MutantId> spared =
      killedBy(matrix, *pruning.kills, isKept, false);
  COVPATH_TRY(matrix.recheck(spared, isDropped));
  COVPATH_TRY(matrix.findKillers(spared, isDropped, 1));
  verification.lostKills = killedBy(matrix, spared, isDropped, true);
  verification.unstableKills = killedBy(matrix, spared, isDropped, false);
  return Error::success();
}

} // namespace covpath::prune
