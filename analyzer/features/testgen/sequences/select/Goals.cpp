// What the tests of a library should do.

#include "testgen/sequences/select/Goals.h"

using namespace llvm;

namespace covpath::testgen::sequences {

Goals::Goals(const Context &context, const Coverage &coverage,
             const Library &library, Wanted wanted)
    : trackers(context.data, context.project, coverage, library.main.hooks,
               context.focus),
      library(library), wanted(std::move(wanted)) {
  for (const Hooks::Function &hooked : library.main.hooks.functions)
    hasBranches.push_back(!hooked.copy &&
                          this->wanted.hasBranches(hooked.symbol));
}

GoalList Goals::metBy(const Runner &runner, const Sequence &calls) {
  GoalList met;
  for (uint32_t requirement : trackers.coveredBy(runner.visits()))
    if (wanted.requirements[requirement])
      met.push_back(Goal::of(Goal::Cover, requirement));
  for (const wire::Visit &visit : runner.visits())
    if (visit.function < hasBranches.size() && hasBranches[visit.function] &&
        visit.node != 0 && visit.node < wire::Visit::afterSetjmp)
      met.push_back(Goal::of(
          Goal::Branch, Goal::which(format::mix(visit.function, visit.node))));
  for (const Call &call : calls)
    if (const Operation &operation = library.interface.operations[call.id()];
        operation.role == Operation::Public &&
        wanted.functions[operation.function])
      met.push_back(Goal::of(Goal::Call, operation.function));
  std::ranges::sort(met);
  met.erase(std::ranges::unique(met).begin(), met.end());
  return met;
}

} // namespace covpath::testgen::sequences
