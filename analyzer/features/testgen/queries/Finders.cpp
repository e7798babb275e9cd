// Chooses how a function is run for a query.

#include "testgen/queries/Finders.h"

#include "scenario/Points.h"
#include "testgen/queries/BaseFinder.h"

using namespace llvm;

namespace covpath::testgen::queries {

Finders::Finders(const store::Data &data, const graph::Project &project,
                 Options options, bool isInteractive, Notes &notes)
    : data(data), project(project), options(std::move(options)),
      isInteractive(isInteractive), notes(notes) {}

Expected<scenario::Finder *> Finders::indirectFinder() {
  if (indirect)
    return indirect.get();
  if (!options.maySequence)
    return failure("sequences of calls need --unconfined on this system");
  Options own = options;
  own.request.wantsTables = false;
  std::unique_ptr<BaseFinder> finder =
      makeSequenceFinder({data, project, own, notes});
  for (FunctionId id :
       isInteractive ? project.functions.ids() : std::vector<FunctionId>())
    append_range(finder->focus.probes, scenario::plainProbesOf(project, id));
  return (indirect = std::move(finder)).get();
}

Expected<bool> Finders::explore(function_ref<bool()> isCancelled) {
  if (!indirect && options.headers.empty())
    return false;
  return COVPATH_TRY(indirectFinder())->explore(isCancelled);
}

Expected<scenario::Finder *> Finders::finderFor(FunctionId function) {
  if (auto known = direct.find(function); known != direct.end())
    return known->second.get();
  Options own = options;
  own.request.only = function;
  own.request.patterns = {project.functions[function].name};
  if (!options.headers.empty() ||
      COVPATH_TRY(chooseSubjects(data, project, own.request)).chosen.empty())
    return indirectFinder();
  std::unique_ptr<BaseFinder> finder =
      makeTableFinder({data, project, own, notes});
  if (isInteractive)
    finder->focus.probes = scenario::plainProbesOf(project, function);
  return (direct[function] = std::move(finder)).get();
}

} // namespace covpath::testgen::queries
