// What the two kinds of finder share.

#include "testgen/queries/BaseFinder.h"

#include "criteria/Listing.h"

using namespace llvm;
using covpath::scenario::Arc;
using covpath::scenario::Arcs;

namespace covpath::testgen::queries {
namespace {

Arcs arcsAlong(ArrayRef<NodeId> path) {
  Arcs arcs;
  for (auto [from, to] : zip(path, path.drop_front()))
    arcs.emplace(from, to);
  return arcs;
}

} // namespace

Error BaseFinder::ensureBuilt(bool isStale) {
  if (isStale || (!pipeline && fault.empty())) {
    Error error = Pipeline::start(setting.data, setting.project,
                                  setting.options, setting.notes)
                      .moveInto(pipeline);
    if (!error) {
      pipeline->focus = &focus;
      error = build();
    }
    fault = toString(std::move(error));
  }
  return fault.empty() ? Error::success() : failure("{}", fault);
}

Error BaseFinder::prepare(const scenario::Query &query) {
  return ensureBuilt(focus.aimAt(query));
}

Expected<Coverage>
BaseFinder::goalsFor(const Criterion &criterion,
                     function_ref<bool(const Requirement &)> isWanted) const {
  FunctionId function = focus.query.function;
  criteria::Listing listing = criteria::listRequirements(
      setting.data, setting.project, function, criterion);
  if (listing.fault != criteria::Listing::None)
    return failure("{} has no {} requirements: {}",
                   setting.project.functions[function].name, criterion.name,
                   listing.fault == criteria::Listing::TooComplex
                       ? "there are more than --max-paths"
                       : "compile it with -g");
  Coverage coverage{criterion};
  for (Requirement &requirement : listing.requirements) {
    requirement.status =
        isWanted(requirement) ? Status::Open : Status::Excluded;
    coverage.requirements.add(std::move(requirement));
  }
  for (FunctionId id : setting.project.functions.ids())
    coverage.functions.add({id > function ? coverage.requirements.size() : 0,
                            id == function ? coverage.requirements.size() : 0});
  return coverage;
}

Coverage BaseFinder::goalsFor(const Arcs &wanted) const {
  return cantFail(
      goalsFor(cantFail(parseCriterion("edge")), [&](const Requirement &edge) {
        return edge.path.size() == 1 ||
               wanted.contains({edge.path[0], edge.path[1]});
      }));
}

Expected<Coverage>
BaseFinder::goalsFor(const Wishes &wishes,
                     ArrayRef<scenario::Witness> witnesses) const {
  auto isViable = [&](const Requirement &requirement) {
    return requirement.pair ||
           std::ranges::includes(focus.viable, arcsAlong(requirement.path));
  };
  if (wishes.criterion)
    return goalsFor(*wishes.criterion, isViable);
  if (wishes.uncovered.empty())
    return goalsFor(focus.viable);
  // A pair stands in for each edge: one that the suite lacks, if a witness has
  // run such a one.
  std::set<std::vector<NodeId>> wanted = wishes.uncovered;
  Arcs served;
  for (bool takesCovered : {false, true})
    for (const scenario::Witness &witness : witnesses)
      for (size_t start = 0; start == 0 || start + 2 < witness.path.size();
           ++start)
        if (std::vector pair =
                ArrayRef(witness.path).drop_front(start).take_front(3).vec();
            (takesCovered || wanted.contains(pair)) &&
            !std::ranges::includes(served, arcsAlong(pair))) {
          served.merge(arcsAlong(pair));
          wanted.insert(pair);
        }
  return goalsFor(
      cantFail(parseCriterion("edge-pair")), [&](const Requirement &pair) {
        return isViable(pair) &&
               (wanted.contains({pair.path.begin(), pair.path.end()}) ||
                !std::ranges::includes(served, arcsAlong(pair.path)));
      });
}

} // namespace covpath::testgen::queries
