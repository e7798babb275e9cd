// Finds and checks the tests of some functions.

#include "generate/Generator.h"

#include "generate/Rehearsal.h"
#include "support/Text.h"
#include "testfile/Literals.h"

using namespace llvm;
using covpath::criteria::Status;
using covpath::harness::Outcome;

namespace covpath::generate {
namespace {

BitVector withStatus(const Tracker &tracker, Status status) {
  BitVector bits;
  for (const criteria::Requirement &requirement : tracker.requirements)
    bits.push_back(requirement.status == status);
  return bits;
}

/// What the file that is being replaced covers of one function.
struct OldCoverage {
  BitVector byTable, byFile;
};

/// A table that cannot be read may cover anything.
std::vector<OldCoverage> coverageOfOld(Bench &bench, ArrayRef<Tracker> trackers,
                                       ArrayRef<Subject> subjects,
                                       const testfile::Editor &replaced) {
  std::vector<OldCoverage> old;
  for (const Tracker &tracker : trackers)
    old.push_back({BitVector(tracker.requirements.size()),
                   BitVector(tracker.requirements.size())});
  for (auto [tracker, subject, own] : zip(trackers, subjects, old)) {
    const std::string &symbol = subject.entry.function.name;
    if (!is_contained(replaced.symbols(), symbol))
      continue;
    auto table = expectedToOptional(replaced.read(symbol, subject.signature()));
    if (!table) {
      own.byFile.set();
      continue;
    }
    for (const auto &row : table->rows) {
      bench.runner.run(tracker.entry, table->signature, row.input,
                       {.maxSteps = UINT64_MAX});
      tracker.mark(bench.runner.visits(), own.byTable);
      for (auto [other, its] : zip(trackers, old))
        other.mark(bench.runner.visits(), its.byFile);
    }
  }
  return old;
}

/// Leaves out each test that covers just what a run of the old file would.
BitVector coveredWithout(const Tracker &tracker, const OldCoverage &old) {
  std::map<suite::TestId, BitVector> byTest;
  for (auto [index, requirement] : enumerate(tracker.requirements))
    for (suite::TestId test : requirement.tests)
      byTest.try_emplace(test, tracker.requirements.size())
          .first->second.set(index);
  BitVector covered(tracker.requirements.size());
  for (const BitVector &own : make_second_range(byTest))
    if (BitVector(own).reset(old.byFile).any() ||
        BitVector(old.byTable).reset(own).any())
      covered |= own;
  return covered;
}

Failure failureOf(const Performance &one) {
  return {one.outcome.kind, testfile::callText(*one.signature, one.input),
          one.outcome.what, one.outcome.file, one.outcome.line};
}

void noteDifference(const Bench &bench, Notes &notes) {
  if (bench.sourcesDiffer)
    notes.emplace_back(
        "warning: compiled again, the source gives other answers than the "
        "binary, whose answers the tests expect. Give the flags that it was "
        "compiled with, such as -D, with --cflags");
}

/// Gives the tests their answers, and counts what they cover.
void settle(Bench &bench, ArrayRef<Tracker> trackers,
            ArrayRef<Subject> subjects, MutableArrayRef<Yield> yields) {
  std::vector<Performance> performances;
  for (auto [index, subject, yield] : enumerate(subjects, yields))
    for (const Test &test : yield.discovery.tests)
      performances.push_back(
          {static_cast<uint32_t>(index), &subject.signature(), test.input});
  std::vector<BitVector> covered = rehearse(bench, trackers, performances);
  auto next = performances.begin();
  for (auto [yield, bits] : zip(yields, covered)) {
    Discovery &discovery = yield.discovery;
    for (Test &test : std::exchange(discovery.tests, {})) {
      Performance &one = *next++;
      test.answer = one.outcome.answer;
      test.covered = one.covered;
      if (one.outcome.kind == Outcome::Answered)
        discovery.tests.push_back(std::move(test));
      else
        discovery.failures.push_back(failureOf(one));
    }
    yield.after = bits |= yield.before;
  }
}

} // namespace

void withdraw(Yield &yield, const Subject &subject, const Vetted &vetted) {
  const std::string &symbol = subject.entry.function.name;
  std::vector<Test> &tests = yield.discovery.tests;
  if (auto refusal = vetted.refusals.find(symbol);
      refusal != vetted.refusals.end()) {
    yield.refusal = refusal->second;
    tests.clear();
  }
  auto wrong = vetted.wrongRows.find(symbol);
  if (wrong == vetted.wrongRows.end())
    return;
  std::vector<Test> all = std::exchange(tests, {});
  for (auto [row, test] : enumerate(all))
    if (auto what = wrong->second.find(row); what == wrong->second.end())
      tests.push_back(std::move(test));
    else
      yield.discovery.failures.push_back(
          {Outcome::Unusable,
           testfile::callText(subject.signature(), test.input),
           "built by the file's command, " + what->second, "", 0});
  if (tests.size() == all.size()) {
    yield.refusal = "its tests report a wrong answer in no row of theirs";
    tests.clear();
  }
}

Expected<std::vector<Yield>>
generateTests(const Workshop &workshop, const criteria::Coverage &coverage,
              const Programs &programs, MutableArrayRef<Subject> subjects,
              const testfile::Editor *replaced, const Effort &effort,
              Review review, Notes &notes) {
  Expected<Bench> bench = Bench::start(programs);
  if (!bench)
    return bench.takeError();
  std::vector<Tracker> trackers;
  std::vector<BitVector> open;
  std::vector<Yield> yields(subjects.size());
  trackers.reserve(subjects.size());
  for (auto [index, subject] : enumerate(subjects))
    trackers.emplace_back(workshop.data, workshop.project, coverage,
                          subject.function, subject.copy, index);
  std::vector<OldCoverage> old;
  if (replaced && coverage.totals.covered != 0)
    old = coverageOfOld(*bench, trackers, subjects, *replaced);
  size_t reopened = 0;
  for (auto [tracker, yield] : zip(trackers, yields)) {
    BitVector covered = withStatus(tracker, Status::Covered);
    yield.before =
        old.empty() ? covered : coveredWithout(tracker, old[tracker.entry]);
    reopened += covered.reset(yield.before).count();
    open.push_back(withStatus(tracker, Status::Open) |= covered);
  }
  if (reopened != 0)
    notes.push_back(fmt::format(
        "the file that is being replaced seems to be all that covers {}, "
        "so those count as open",
        counted(reopened, "requirement")));
  Expected<std::vector<Discovery>> found =
      explore(workshop.project, programs, subjects, trackers, open, effort);
  if (!found)
    return found.takeError();

  for (auto [yield, discovery] : zip(yields, *found))
    yield.discovery = std::move(discovery);
  for (bool hasChanged = true; hasChanged;) {
    settle(*bench, trackers, subjects, yields);
    if (Error error = review(yields).moveInto(hasChanged))
      return error;
  }
  noteDifference(*bench, notes);
  return yields;
}

Expected<Renewal> renewAnswers(const Programs &programs,
                               ArrayRef<Subject> subjects,
                               testfile::Editor &editor, Notes &notes) {
  std::vector<testfile::StoredTable> tables(subjects.size());
  std::vector<Performance> performances;
  std::vector<const testfile::StoredTable::StoredRow *> rows;
  for (const std::string &symbol : editor.symbols()) {
    for (auto [index, subject, table] : enumerate(subjects, tables)) {
      if (subject.entry.function.name != symbol)
        continue;
      if (Error error =
              editor.read(symbol, subject.signature()).moveInto(table))
        return error;
      for (const auto &row : table.rows) {
        performances.push_back(
            {static_cast<uint32_t>(index), &table.signature, row.input});
        rows.push_back(&row);
      }
    }
  }
  Expected<Bench> bench = Bench::start(programs);
  if (!bench)
    return bench.takeError();
  rehearse(*bench, {}, performances);
  Renewal renewal{rows.size()};
  for (auto [one, row] : zip(performances, rows)) {
    const testfile::StoredTable &table = tables[one.entry];
    if (!one.outcome.answer.thrown.empty() &&
        std::ranges::count(table.columns, testfile::Column::Thrown,
                           &testfile::Column::role) == 0)
      one.outcome = {
          Outcome::Fault,
          fmt::format("it throws {}, for which the table has no column",
                      one.outcome.answer.thrown)};
    if (one.outcome.kind == Outcome::Answered) {
      renewal.changed +=
          editor.setAnswer(table, *row, one.outcome.answer) ? 1 : 0;
    } else {
      editor.setAside(*row, one.outcome.what);
      renewal.setAside.push_back(failureOf(one));
    }
  }
  noteDifference(*bench, notes);
  return renewal;
}

} // namespace covpath::generate
