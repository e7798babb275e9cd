// What `covpath report --format html` and `covpath serve` share.

#include "Sites.h"

#include "prune/SiteData.h"

using namespace llvm;

namespace covpath::tool {

std::vector<std::string> siteCriteria(ArrayRef<std::string> asked) {
  std::vector<std::string> names{"node", "edge", "edge-pair"};
  append_range(names,
               asked.empty()
                   ? std::vector<std::string>{"prime-path", "def-use", "mcdc"}
                   : asked.vec());
  return names;
}

prove::Settings forLesserCriterion(prove::Settings settings) {
  settings.budget = settings.budget.value_or(0) / 8;
  // Each report would spend that again, for little gain.
  settings.maxLongPathsTried = 1000;
  return settings;
}

Expected<std::vector<Coverage>>
measureAll(Inputs &inputs, ArrayRef<Criterion> criteria, size_t chosen,
           function_ref<Error(Coverage &, bool)> finish) {
  std::vector<Coverage> coverages(criteria.size());
  coverages[chosen] = COVPATH_TRY(measureAndNote(inputs, criteria[chosen]));
  COVPATH_TRY(finish(coverages[chosen], true));
  for (auto [index, criterion, coverage] : enumerate(criteria, coverages)) {
    if (index == chosen)
      continue;
    coverage = measure(inputs, inputs.tests, criterion);
    COVPATH_TRY(finish(coverage, false));
  }
  return coverages;
}

Error writeWholeSite(html::SiteFolder &folder, html::Contents contents,
                     size_t parallel) {
  auto writePruning = [&](json::OStream &json, const Coverage &coverage) {
    prune::writeSiteData(json, contents.tests, coverage, contents.edgePairs(),
                         contents.isNarrowed);
  };
  contents.writePruning = writePruning;
  return html::writeSite(folder, contents, parallel);
}

} // namespace covpath::tool
