// Which tests cover which requirements.

#include "coverage/Coverage.h"

#include "llvm/Support/Parallel.h"

using namespace llvm;

namespace covpath {

StringRef statusName(Status status) {
  return std::array{"covered", "infeasible", "excluded",
                    "open"}[static_cast<size_t>(status)];
}

StringRef whyOpenName(WhyOpen why) {
  return std::array{"not-attempted", "no-proof",    "timeout",
                    "too-big",       "unsupported", "crash"}
      [static_cast<size_t>(why)];
}

StringRef scopeName(format::Scope scope) {
  return std::array{"function", "module",
                    "program"}[static_cast<size_t>(scope)];
}

StringRef needName(format::Need need) {
  return std::array{"", "allocation-failure",
                    "io-failure"}[static_cast<size_t>(need)];
}

void Totals::count(Status status) {
  ++*std::array{&covered, &infeasible, &excluded,
                &open}[static_cast<size_t>(status)];
}

Totals &Totals::operator+=(const Totals &other) {
  covered += other.covered;
  infeasible += other.infeasible;
  excluded += other.excluded;
  open += other.open;
  return *this;
}

std::optional<unsigned> Totals::permille() const {
  if (covered + open == 0)
    return std::nullopt;
  return covered * 1000 / (covered + open);
}

bool Coverage::isExact() const {
  return damage.empty() && none_of(tests, [](const TestCoverage &test) {
           return test.lostData || test.lostOrder;
         });
}

size_t Coverage::proofsPending() const {
  return count_if(requirements, [](const Requirement &requirement) {
    return requirement.status == Status::Open &&
           requirement.whyOpen == WhyOpen::Pending;
  });
}

void markInfeasible(Coverage &coverage, FunctionId function,
                    RequirementId requirement, std::string reason) {
  COVPATH_ASSERT(coverage.requirements[requirement].status == Status::Open,
                 "only an open requirement can be infeasible");
  coverage.requirements[requirement].status = Status::Infeasible;
  coverage.requirements[requirement].reason = std::move(reason);
  for (Totals *totals :
       {&coverage.totals, &coverage.functions[function].totals}) {
    --totals->open;
    ++totals->infeasible;
  }
}

void removeIdleHosts(suite::Tests &tests, Coverage &coverage) {
  suite::Tests keptTests;
  IdVector<TestId, TestCoverage> keptEntries;
  IdVector<TestId, TestId> newIds(tests.size());
  for (TestId id : tests.ids()) {
    const TestCoverage &entry = coverage.tests[id];
    if (tests[id].kind == suite::TestKind::Host && tests[id].hasPassed() &&
        !entry.ranSelectedCode && !entry.isStale && !entry.lostData)
      continue;
    newIds[id] = keptTests.add(std::move(tests[id]));
    keptEntries.add(entry);
  }
  auto renumber = [&](auto &covered) {
    for (TestId test : std::exchange(covered.tests, {}))
      covered.tests.add(newIds[test]);
  };
  if (keptTests.size() != tests.size()) {
    parallelForEach(coverage.requirements, renumber);
    parallelForEach(coverage.lastLines, renumber);
  }
  tests = std::move(keptTests);
  coverage.tests = std::move(keptEntries);
}

IdVector<TestId, IdList<RequirementId>>
requirementsByTest(const Coverage &coverage) {
  IdVector<TestId, IdList<RequirementId>> result(coverage.tests.size());
  for (RequirementId id : coverage.requirements.ids())
    for (TestId test : coverage.requirements[id].tests)
      result[test].add(id);
  return result;
}

FunctionId functionOf(const Coverage &coverage, RequirementId requirement) {
  auto after = std::ranges::upper_bound(coverage.functions,
                                        static_cast<size_t>(requirement), {},
                                        &FunctionCoverage::firstRequirement);
  return static_cast<FunctionId>(after - coverage.functions.begin() - 1);
}

} // namespace covpath
