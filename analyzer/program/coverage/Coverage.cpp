// Which tests cover which requirements.

#include "coverage/Coverage.h"

#include "llvm/Support/Parallel.h"

using namespace llvm;

namespace covpath {
namespace {

/// The others must have run none of the selected code.
void keepTests(Coverage &coverage, ArrayRef<TestId> kept) {
  IdVector<TestId, TestId> newIds(coverage.tests.size());
  IdVector<TestId, TestCoverage> entries;
  for (TestId id : kept)
    newIds[id] = entries.add(coverage.tests[id]);
  coverage.tests = std::move(entries);
  auto renumber = [&](auto &covered) {
    for (TestId test : std::exchange(covered.tests, {}))
      covered.tests.add(newIds[test]);
  };
  auto renumberExample = [&](auto &part) {
    if (part.example)
      part.example = newIds[*part.example];
  };
  parallelForEach(coverage.requirements, renumber);
  parallelForEach(coverage.lastLines, renumber);
  parallelForEach(coverage.functions, [&](FunctionCoverage &function) {
    for_each(function.lines, renumber);
    for (NodeCoverage &node : function.nodes) {
      renumberExample(node);
      for_each(node.edges, renumberExample);
    }
  });
  if (coverage.vectors)
    keepTests(*coverage.vectors, kept);
}

} // namespace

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

bool FunctionCoverage::mayHaveRun(const Requirement &requirement) const {
  return lostOrder && requirement.status == Status::Open &&
         all_of(requirement.path,
                [&](NodeId node) { return nodes[node].example.has_value(); });
}

void Coverage::recount() {
  totals = {};
  for (FunctionId id : functions.ids()) {
    Totals &own = functions[id].totals = {};
    for (const Requirement &requirement : requirementsOf(id))
      own.count(requirement.status);
    totals += own;
  }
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

void whileOnlyOpen(Coverage &coverage, const BitVector &wanted,
                   function_ref<void()> work) {
  std::vector<Requirement *> hidden;
  for (auto [index, requirement] : enumerate(coverage.requirements))
    if (!wanted[index] && requirement.status == Status::Open)
      hidden.emplace_back(&requirement)->status = Status::Excluded;
  work();
  for (Requirement *requirement : hidden)
    requirement->status = Status::Open;
  coverage.recount();
}

void removeIdleHosts(suite::Tests &tests, Coverage &coverage) {
  std::vector<TestId> kept;
  for (TestId id : tests.ids())
    if (const TestCoverage &entry = coverage.tests[id];
        tests[id].kind != suite::TestKind::Host || !tests[id].hasPassed() ||
        entry.ranSelectedCode || entry.isStale || entry.lostData)
      kept.push_back(id);
  if (kept.size() == tests.size())
    return;
  suite::Tests keptTests;
  for (TestId id : kept)
    keptTests.add(std::move(tests[id]));
  tests = std::move(keptTests);
  keepTests(coverage, kept);
}

IdVector<TestId, IdList<RequirementId>>
requirementsByTest(const Coverage &coverage) {
  std::vector<std::pair<size_t, IdList<TestId>::Iterator>> unread;
  for (auto [id, requirement] : enumerate(coverage.requirements))
    if (!requirement.tests.empty())
      unread.emplace_back(id, requirement.tests.begin());
  // It finishes 64 tests at a time, from squares of 64 requirements each.
  IdVector<TestId, IdList<RequirementId>> result;
  while (result.size() < coverage.tests.size()) {
    std::array<IdList<RequirementId>, wordBits> lists;
    for (auto next = unread.begin(); next != unread.end();) {
      size_t first = alignDown(next->first, wordBits);
      BitMatrix square{};
      for (; next != unread.end() && next->first < first + wordBits; ++next)
        square[next->first - first] =
            next->second.takeBits(static_cast<TestId>(result.size()));
      if (square == BitMatrix{})
        continue;
      transpose(square);
      for (auto [list, bits] : zip(lists, square))
        list.addBits(static_cast<RequirementId>(first), bits);
    }
    // A copy has no spare room.
    for (const IdList<RequirementId> &list :
         ArrayRef(lists).take_front(coverage.tests.size() - result.size()))
      result.add(list);
  }
  return result;
}

FunctionId functionOf(const Coverage &coverage, RequirementId requirement) {
  auto after = std::ranges::upper_bound(coverage.functions,
                                        static_cast<size_t>(requirement), {},
                                        &FunctionCoverage::firstRequirement);
  return static_cast<FunctionId>(after - coverage.functions.begin() - 1);
}

} // namespace covpath
