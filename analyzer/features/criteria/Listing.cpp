// Lists the requirements that a criterion asks of one function.

#include "criteria/Listing.h"

#include "coverage/Conditions.h"
#include "criteria/PrimePaths.h"

#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;
using covpath::graph::CopyId;

namespace covpath::criteria {
namespace {

void addPaths(const graph::Project &project, const graph::Function &function,
              std::optional<std::vector<Path>> paths, Listing &listing) {
  if (!paths) {
    listing.fault = Listing::TooComplex;
    return;
  }
  for (Path &path : *paths) {
    if (none_of(path, [&](NodeId node) {
          return project.keeps(function.nodes[node]);
        }))
      continue;
    Status status =
        isExcluded(function, path) ? Status::Excluded : Status::Open;
    listing.requirements.push_back({std::move(path), nullptr, status});
  }
  listing.matcher.paths.emplace(
      map_to_vector(listing.requirements, [](const Requirement &requirement) {
        return ArrayRef<NodeId>(requirement.path);
      }));
}

void addPairs(const store::Data &data, const graph::Project &project,
              const graph::Function &function, size_t limit, Listing &listing) {
  auto codeOf = [&](CopyId copy) {
    return &data.maps[copy.map].module.functions[copy.index];
  };
  if (any_of(function.copies,
             [&](CopyId copy) { return !codeOf(copy)->knowsVariables; })) {
    listing.fault = Listing::NoVariables;
    return;
  }
  std::optional<DefUses> found = listDefUses(data, project, function, limit);
  if (!found) {
    listing.fault = Listing::TooComplex;
    return;
  }
  auto isLeftOut = [&](const DefUse::End &end) {
    return function.nodes[end.node].isExcluded ||
           project.files[end.location.file].exclusions.lines.contains(
               end.location.line);
  };
  std::vector<std::optional<uint32_t>> kept;
  for (DefUse &pair : found->pairs) {
    kept.emplace_back();
    if (!project.keeps(pair.definition.location) &&
        !project.keeps(pair.use.location))
      continue;
    kept.back() = listing.requirements.size();
    Status status = isLeftOut(pair.definition) || isLeftOut(pair.use)
                        ? Status::Excluded
                        : Status::Open;
    listing.requirements.push_back(
        {pair.ends(), std::make_shared<DefUse>(std::move(pair)), status});
  }
  for (auto [copy, index] : zip(function.copies, found->byCopy)) {
    Matcher::Pairs &own = listing.matcher.pairsByCopy[{copy.map, copy.index}];
    own.code = codeOf(copy);
    for (auto [reach, pair] : index)
      if (std::optional<uint32_t> position = kept[pair])
        own.index.emplace_back(reach, *position);
  }
  listing.untracked = std::move(found->untracked);
}

void addDecisions(const store::Data &data, const graph::Project &project,
                  const graph::Function &function, const Criterion &criterion,
                  Listing &listing) {
  if (any_of(function.copies,
             [&](CopyId copy) { return !data.maps[copy.map].hasFormulas; }) &&
      any_of(function.nodes, [](const graph::Node &node) {
        return !node.edges.empty() &&
               is_contained({"true", "false"}, node.edges.front().outcome);
      })) {
    listing.fault = Listing::NoFormulas;
    return;
  }
  std::optional<Vectors> found =
      listVectors(data, project, function, criterion.limit);
  if (!found) {
    listing.fault = Listing::TooComplex;
    return;
  }
  listing.matcher.vectorsByCopy = std::move(found->byCopy);
  if (criterion.kind == Criterion::Vectors) {
    listing.requirements = std::move(found->requirements);
    return;
  }
  COVPATH_ASSERT(criterion.kind == Criterion::Masking,
                 "no single call covers a pair of vectors");
  listing.requirements = listConditions(found->requirements, criterion.kind);
  listing.matcher.shownByVector.resize(found->requirements.size());
  for (auto [index, requirement] : enumerate(listing.requirements))
    for (uint32_t number : requirement.part->helpfulVectors())
      listing.matcher.shownByVector[requirement.part->firstVector + number]
          .push_back(index);
}

} // namespace

Listing listRequirements(const store::Data &data, const graph::Project &project,
                         FunctionId id, const Criterion &criterion) {
  const graph::Function &function = project.functions[id];
  Listing listing;
  if (criterion.isAboutDecisions())
    addDecisions(data, project, function, criterion, listing);
  else if (criterion.kind == Criterion::DefUse)
    addPairs(data, project, function, criterion.limit, listing);
  else
    addPaths(project, function,
             criterion.kind == Criterion::PrimePath
                 ? listPrimePaths(function.nodes, criterion.limit)
                 : listPaths(function.nodes, criterion.edges, criterion.limit),
             listing);
  if (listing.fault != Listing::None && criterion.fallsBack)
    addPaths(project, function,
             listPaths(function.nodes, 2).value_or(std::vector<Path>()),
             listing);
  return listing;
}

} // namespace covpath::criteria
