// What the tests of a library should do.

#include "testgen/sequences/select/Goals.h"

using namespace llvm;

namespace covpath::testgen::sequences {

Goals::Goals(const Context &context, const Coverage &coverage,
             const Library &library, Wanted wanted)
    : coverage(coverage), library(library), wanted(std::move(wanted)) {
  for (auto [index, hooked] : enumerate(library.main.hooks.functions)) {
    hasBranches.push_back(!hooked.copy &&
                          this->wanted.hasBranches(hooked.symbol));
    if (!hooked.copy)
      continue;
    std::optional<FunctionId> id =
        context.project.copies[hooked.copy->map][hooked.copy->index].function;
    if (id && !coverage.requirementsOf(*id).empty())
      trackers.try_emplace(index, context.data, context.project, coverage,
                           Subject{{}, *id, *hooked.copy}, index);
  }
}

GoalList Goals::metBy(const Runner &runner, const Sequence &calls) {
  std::map<uint32_t, std::vector<wire::Visit>> byFunction;
  for (const wire::Visit &visit : runner.visits())
    if (visit.function < hasBranches.size())
      byFunction[visit.function].push_back(visit);
  GoalList met;
  for (const auto &[function, visits] : byFunction) {
    if (auto found = trackers.find(function); found != trackers.end()) {
      const Tracker &tracker = found->second;
      auto first =
          static_cast<uint32_t>(coverage.idOf(tracker.requirements.front()));
      BitVector covered = tracker.coveredBy(visits);
      for (uint32_t index : covered.set_bits())
        if (wanted.requirements[first + index])
          met.push_back(Goal::of(Goal::Cover, first + index));
    } else if (hasBranches[function]) {
      for (const wire::Visit &visit : visits)
        if (visit.node != 0 && visit.node < wire::Visit::afterSetjmp)
          met.push_back(Goal::of(
              Goal::Branch, Goal::which(format::mix(function, visit.node))));
    }
  }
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
