// Sets of tests, as the pages take them.

#include "html/TestSets.h"

#include "report/Json.h"

using namespace llvm;

namespace covpath::html {

void writeTestRuns(json::OStream &json, const IdList<TestId> &tests) {
  std::vector<uint32_t> runs;
  uint32_t next = 0;
  for (TestId test : tests) {
    auto id = static_cast<uint32_t>(test);
    if (runs.empty() || id != next)
      runs.insert(runs.end(), {id - next, 0});
    ++runs.back();
    next = id + 1;
  }
  json.value(json::Array(runs));
}

size_t TestSets::indexOf(ArrayRef<const IdList<TestId> *> lists) {
  if (lists.size() == 1)
    return indices.try_emplace(*lists.front(), indices.size()).first->second;
  std::vector<TestId> all;
  for (const IdList<TestId> *list : lists)
    append_range(all, *list);
  llvm::sort(all);
  IdList<TestId> joined;
  for (TestId test : all)
    joined.add(test);
  return indexOf(&joined);
}

void TestSets::write(json::OStream &json) const {
  std::vector<const IdList<TestId> *> ordered(indices.size());
  for (const auto &[tests, index] : indices)
    ordered[index] = &tests;
  report::writeList(
      json, "testSets", ordered,
      [&](const IdList<TestId> *tests) { writeTestRuns(json, *tests); });
}

StringRef stateOf(const report::LineFacts &line) {
  return line.isPartial() ? "partial" : statusName(line.status);
}

} // namespace covpath::html
