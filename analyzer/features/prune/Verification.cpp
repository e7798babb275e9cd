// Checks a pruning by running the kept tests again.

#include "prune/Verification.h"

#include "coverage/Conditions.h"

using namespace llvm;

namespace covpath::prune {
namespace {

using Requirements = IdList<RequirementId>;

/// Finds a test of another run, where its name may have or lack a prefix.
class Lookup {
public:
  explicit Lookup(const Measured &side)
      : side(side),
        covers(requirementsByTest(side.coverage.vectors ? *side.coverage.vectors
                                                        : side.coverage)) {
    for (TestId id : side.tests.ids())
      ids[{side.tests[id].program, side.tests[id].givenName}] = id;
  }

  /// Null unless it ran and passed. A host that covers nothing is not listed.
  const Requirements *passed(const suite::Test &test) const {
    static const Requirements none;
    auto found = ids.find({test.program, test.givenName});
    if (found == ids.end())
      return test.kind == suite::TestKind::Host ? &none : nullptr;
    return side.tests[found->second].hasPassed() ? &covers[found->second]
                                                 : nullptr;
  }

private:
  const Measured &side;
  IdVector<TestId, Requirements> covers;
  std::map<std::pair<StringRef, StringRef>, TestId> ids;
};

size_t countMissing(const Requirements &from, const Requirements &in) {
  std::vector<RequirementId> missing;
  std::set_difference(from.begin(), from.end(), in.begin(), in.end(),
                      std::back_inserter(missing));
  return missing.size();
}

} // namespace

Expected<std::vector<format::Job>> jobsToVerify(const suite::Tests &tests,
                                                const Pruning &pruning) {
  std::multimap<StringRef, const format::Job *> byUnit;
  for (const suite::Test &test : tests)
    for (const format::Run *run : test.runs)
      byUnit.emplace(run->job.unit, &run->job);
  std::vector<const format::Job *> work;
  for (UnitId unit : pruning.where(true)) {
    for (TestId id : pruning.units[unit].tests) {

      for (const format::Run *run : tests[id].runs)
        work.push_back(&run->job);
    }
  }
  if (work.empty())
    return failure("--verify cannot run a test again that was run by hand. "
                   "Record the suite with `covpath run`");
  std::set<std::pair<StringRef, StringRef>> seen;
  std::vector<format::Job> jobs;
  for (size_t next = 0; next < work.size(); ++next) {
    const format::Job &job = *work[next];
    if (!seen.emplace(job.program, job.name).second)
      continue;
    jobs.push_back(job);
    for (StringRef unit : job.ties.needs)
      append_range(work,
                   make_second_range(make_range(byUnit.equal_range(unit))));
  }
  std::ranges::stable_sort(jobs, {}, &format::Job::position);
  return jobs;
}

Verification verify(const suite::Tests &tests, const Pruning &pruning,
                    const Measured &first, const Measured &second) {
  Verification result;
  Lookup before(first), after(second);
  const Coverage &coverage = first.coverage;
  BitVector wasCovered(
      (coverage.vectors ? *coverage.vectors : coverage).requirements.size()),
      isCovered = wasCovered;
  std::set<std::string> wholePrograms;
  for (const Unit &unit : pruning.units) {
    for (TestId id : unit.tests) {
      const suite::Test &test = tests[id];

      const Requirements *old = before.passed(test), *now = after.passed(test);
      if (!old || unit.isByHand)
        continue;
      result.tests += unit.isKept ? 1 : 0;
      for (RequirementId requirement : *old)
        wasCovered.set(static_cast<size_t>(requirement));
      if (!unit.isKept) {
        if (now && test.kind == suite::TestKind::Case)
          wholePrograms.insert(test.program);
      } else if (!now) {
        result.failed.push_back(test.name);
      } else {
        for (RequirementId requirement : *now)
          isCovered.set(static_cast<size_t>(requirement));
        if (*old != *now)
          result.unstable.push_back(
              {test.name, countMissing(*old, *now), countMissing(*now, *old)});
      }
    }
  }
  if (coverage.vectors) {
    wasCovered = conditionsCoveredBy(coverage, wasCovered);
    isCovered = conditionsCoveredBy(coverage, isCovered);
  }
  for (unsigned index : wasCovered.reset(isCovered).set_bits())
    result.lost.push_back(RequirementId{index});
  result.wholePrograms.assign(wholePrograms.begin(), wholePrograms.end());
  return result;
}

} // namespace covpath::prune
