// Which tests cannot be kept without which others.

#include "prune/Needs.h"

#include "run/Frameworks.h"

using namespace llvm;
using covpath::suite::TestKind;

namespace covpath::prune {
namespace {

/// CTest's fixtures and DEPENDS.
void addTies(const suite::Tests &tests, std::vector<Need> &needs) {
  std::multimap<StringRef, TestId> byUnit;
  for (TestId id : tests.ids())
    for (const format::Run *run : tests[id].runs)
      byUnit.emplace(run->job.unit, id);
  for (TestId id : tests.ids())
    for (const format::Run *run : tests[id].runs)
      for (StringRef unit : run->job.ties.needs)
        for (auto [name, other] : make_range(byUnit.equal_range(unit)))
          needs.emplace_back(id, other);
}

/// A case cannot run without what its process runs round it.
void addHosts(const suite::Tests &tests, std::vector<Need> &needs) {
  auto processOf = [](const store::Recording *recording) {
    const format::TraceHeader &header = recording->info.header;
    return header.run != 0 ? header.run : header.lineage[0];
  };
  std::map<uint64_t, TestId> hosts;
  for (TestId id : tests.ids())
    if (tests[id].kind == TestKind::Host)
      for (const store::Recording *recording : tests[id].recordings)
        hosts.emplace(processOf(recording), id);
  for (TestId id : tests.ids())
    if (tests[id].kind == TestKind::Case)
      for (const store::Recording *recording : tests[id].recordings)
        if (auto host = hosts.find(processOf(recording)); host != hosts.end())
          needs.emplace_back(id, host->second);
}

void addCompanions(const suite::Tests &tests, std::vector<Need> &needs) {
  std::map<std::tuple<StringRef, StringRef, format::FrameworkId>,
           std::vector<TestId>>
      programs;
  for (TestId id : tests.ids())
    if (const format::Job *job = tests[id].job();
        job && job->framework != format::FrameworkId::None)
      programs[{job->program, job->unit, job->framework}].push_back(id);
  for (const std::vector<TestId> &cases : make_second_range(programs)) {
    append_range(needs, findLookalikes(tests, cases));
    std::multimap<StringRef, TestId> byName;
    for (TestId id : cases)
      byName.emplace(tests[id].job()->caseName, id);
    for (TestId id : cases)
      for (StringRef name : tests[id].runs.front()->alsoRan)
        for (auto [same, other] : make_range(byName.equal_range(name)))
          needs.emplace_back(id, other);
  }
}

} // namespace

std::vector<Need> findNeeds(const suite::Tests &tests) {
  std::vector<Need> needs;
  addTies(tests, needs);
  addHosts(tests, needs);
  addCompanions(tests, needs);
  return needs;
}

std::vector<Need> findLookalikes(const suite::Tests &tests,
                                 ArrayRef<TestId> cases) {
  const run::Framework &framework =
      run::frameworkOf(tests[cases.front()].job()->framework);
  auto fold = [&](StringRef text) {
    return framework.ignoresCase() ? text.lower() : text.str();
  };
  std::multimap<std::string, TestId> byName;
  for (TestId id : cases)
    byName.emplace(fold(tests[id].job()->caseName), id);
  std::vector<Need> pairs;
  for (TestId id : cases) {
    std::string glob = fold(framework.globOf(tests[id].job()->caseName));
    // Only names that start as the glob does can fit it.
    std::string prefix = glob.substr(0, glob.find_first_of("*?"));
    for (auto other = byName.lower_bound(prefix);
         other != byName.end() && other->first.starts_with(prefix); ++other)
      if (other->second != id && framework.fits(glob, other->first))
        pairs.emplace_back(other->second, id);
  }
  return pairs;
}

} // namespace covpath::prune
