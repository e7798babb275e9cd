// Lists the requirements of a project, and recognises them in traces.

#include "criteria/Checklist.h"

#include "criteria/PrimePaths.h"
#include "graph/Replay.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/Parallel.h"

using namespace llvm;
using covpath::graph::CopyId;
using covpath::graph::FunctionId;
using covpath::graph::NodeId;

namespace covpath::criteria {

/// The requirements of one function.
struct Checklist::Listing {
  enum Fault : uint8_t { None, TooComplex, NoVariables };
  Fault fault = None;
  std::vector<Requirement> requirements;
  std::unique_ptr<PathMatcher> matcher;
  std::vector<PairIndex> pairsByCopy;
  std::vector<std::string> untracked;
};

class Checklist::Listener : public graph::ReplayListener {
public:
  Listener(const Checklist &list, std::vector<RequirementId> &covered)
      : list(list), covered(covered),
        isCovered(list.coverage.requirements.size()) {}

  bool wants(CopyId copy) const override {
    return list.project.copies[copy.map][copy.index].function.has_value();
  }

  void onBegin(const graph::Stretch &stretch) override {
    if (stretch.slot >= calls.size())
      calls.resize(stretch.slot + 1);
    Call &call = calls[stretch.slot];
    std::optional<FunctionId> id =
        list.project.copies[stretch.map][stretch.function].function;
    call.matcher = id ? list.matchers[*id].get() : nullptr;
    call.first = id ? list.coverage.functions[*id].firstRequirement : 0;
    call.state = PathMatcher::start;
    call.hasPairs = !list.pairs[stretch.map][stretch.function].empty();
    if (call.hasPairs)
      call.definitions.reset(
          list.data.maps[stretch.map].module.functions[stretch.function],
          stretch.start == graph::Stretch::Entry);
  }

  void onNode(const graph::Stretch &stretch, NodeId node) override {
    Call &call = calls[stretch.slot];
    call.node = node;
    if (call.matcher)
      call.state = call.matcher->advance(
          call.state, node, [&](size_t index) { cover(call.first + index); });
  }

  void onStages(const graph::Stretch &stretch, const format::Node &node,
                uint32_t first, uint32_t last) override {
    Call &call = calls[stretch.slot];
    if (call.hasPairs)
      call.definitions.run(
          node, static_cast<uint32_t>(call.node), first, last,
          [&](const Reach &reach) {
            if (auto id = list.pairOf({stretch.map, stretch.function}, reach))
              cover(static_cast<size_t>(*id));
          });
  }

private:
  struct Call {
    const PathMatcher *matcher = nullptr;
    size_t first = 0; ///< The id of its function's first requirement.
    PathMatcher::State state{};
    bool hasPairs = false;
    NodeId node{};
    Definitions definitions;
  };

  void cover(size_t id) {
    if (!isCovered[id])
      covered.push_back(static_cast<RequirementId>(id));
    isCovered.set(id);
  }

  const Checklist &list;
  std::vector<RequirementId> &covered;
  BitVector isCovered;
  std::vector<Call> calls; ///< By slot.
};

Checklist::Checklist(const store::Data &data, const graph::Project &project,
                     Coverage &coverage)
    : data(data), project(project), coverage(coverage) {
  for (const store::Map &map : data.maps)
    pairs.emplace_back(map.module.functions.size());
  IdVector<FunctionId, Listing> listings(project.functions.size());
  parallelForEach(listings.ids(),
                  [&](FunctionId id) { listings[id] = list(id); });
  size_t count = 0;
  for (const Listing &listing : listings)
    count += listing.requirements.size();
  coverage.requirements.reserve(count);
  for (FunctionId id : listings.ids())
    add(id, std::move(listings[id]), coverage);
}

Checklist::Listing Checklist::list(FunctionId id) const {
  const graph::Function &function = project.functions[id];
  const Criterion &criterion = coverage.criterion;
  Listing listing;
  if (criterion.kind == Criterion::DefUse)
    listPairs(function, listing);
  else if (auto paths = criterion.kind == Criterion::PrimePath
                            ? listPrimePaths(function.nodes, criterion.limit)
                            : listPaths(function.nodes, criterion.edges,
                                        criterion.limit))
    addPaths(function, std::move(*paths), listing);
  else
    listing.fault = Listing::TooComplex;
  if (listing.fault != Listing::None && criterion.fallsBack)
    addPaths(function,
             listPaths(function.nodes, 2).value_or(std::vector<Path>()),
             listing);
  return listing;
}

void Checklist::addPaths(const graph::Function &function,
                         std::vector<Path> paths, Listing &listing) const {
  for (Path &path : paths) {
    if (none_of(path, [&](NodeId node) {
          return project.keeps(function.nodes[node]);
        }))
      continue;
    Status status =
        isExcluded(function, path) ? Status::Excluded : Status::Open;
    listing.requirements.push_back({std::move(path), nullptr, status});
  }
  if (coverage.criterion.needsOrder())
    listing.matcher = std::make_unique<PathMatcher>(
        map_to_vector(listing.requirements, [](const Requirement &requirement) {
          return ArrayRef<NodeId>(requirement.path);
        }));
}

void Checklist::listPairs(const graph::Function &function,
                          Listing &listing) const {
  if (any_of(function.copies, [&](CopyId copy) {
        return !data.maps[copy.map].module.functions[copy.index].knowsVariables;
      })) {
    listing.fault = Listing::NoVariables;
    return;
  }
  std::optional<DefUses> found =
      listDefUses(data, project, function, coverage.criterion.limit);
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
  for (const PairIndex &index : found->byCopy) {
    PairIndex &own = listing.pairsByCopy.emplace_back();
    for (auto [reach, pair] : index)
      if (std::optional<uint32_t> position = kept[pair])
        own.emplace_back(reach, *position);
  }
  listing.untracked = std::move(found->untracked);
}

void Checklist::add(FunctionId id, Listing listing, Coverage &target) {
  const graph::Function &function = project.functions[id];
  FunctionCoverage entry{target.requirements.size(),
                         listing.requirements.size(),
                         std::vector<bool>(function.lines.size())};
  entry.untracked = std::move(listing.untracked);
  entry.isSkipped =
      listing.fault != Listing::None && listing.requirements.empty();
  if (listing.fault != Listing::None) {
    bool isComplex = listing.fault == Listing::TooComplex;
    target.skipped.push_back(
        {function.name, function.location,
         isComplex ? fmt::format("it is too complex: listing its {} "
                                 "requirements takes more than --max-paths {}",
                                 target.criterion.name, target.criterion.limit)
                   : "def-use needs its variables, which only full -g gives"});
    if (!all_of(function.nodes,
                [](const graph::Node &node) { return node.isExcluded; }))
      ++(isComplex ? target.tooComplex : target.withoutVariables);
  }
  for (auto [index, copy] : zip_first(listing.pairsByCopy, function.copies)) {
    for (uint32_t &pair : make_second_range(index))
      pair += entry.firstRequirement;
    pairs[copy.map][copy.index] = std::move(index);
  }
  std::ranges::move(listing.requirements,
                    std::back_inserter(target.requirements));
  matchers.add(std::move(listing.matcher));
  target.functions.add(std::move(entry));
}

std::optional<RequirementId> Checklist::pairOf(CopyId copy,
                                               const Reach &reach) const {
  const PairIndex &index = pairs[copy.map][copy.index];
  auto found =
      std::ranges::lower_bound(index, reach, {}, &PairIndex::value_type::first);
  if (found == index.end() || found->first != reach)
    return std::nullopt;
  return RequirementId{found->second};
}

SmallVector<RequirementId, 4>
Checklist::inStep(CopyId copy, const format::Event &step) const {
  FunctionId id = *project.copies[copy.map][copy.index].function;
  ArrayRef<Requirement> all = coverage.requirementsOf(id);
  SmallVector<RequirementId, 4> found;
  if (const PathMatcher *matcher = matchers[id].get()) {
    auto state = PathMatcher::start;
    for (uint32_t node : step.path)
      state = matcher->advance(state, NodeId{node}, [&](size_t index) {
        found.push_back(coverage.idOf(all[index]));
      });
  } else if (coverage.criterion.kind == Criterion::DefUse) {
    // A `longjmp` can come between the nodes that are known and the rest.
    const format::Function &stored =
        data.maps[copy.map].module.functions[copy.index];
    Definitions definitions;
    definitions.reset(stored, step.known == 0 && step.path.front() == 0);
    for (size_t at = step.known; at < step.path.size(); ++at)
      definitions.run(
          stored.nodes[step.path[at]], step.path[at], 0,
          at + 1 < step.path.size() ? UINT32_MAX : 0, [&](const Reach &reach) {
            if (std::optional<RequirementId> pair = pairOf(copy, reach))
              found.push_back(*pair);
          });
  } else {
    for (ArrayRef rest = step.path; !rest.empty(); rest = rest.drop_front()) {
      Path path;
      for (uint32_t node : rest.take_front(coverage.criterion.edges + 1))
        path.push_back(NodeId{node});
      const Requirement *match = partition_point(
          all, [&](const Requirement &other) { return other.path < path; });
      if (match != all.end() && match->path == path)
        found.push_back(coverage.idOf(*match));
    }
  }
  return found;
}

store::OrderedRead
Checklist::replay(const store::Recording &recording,
                  std::vector<RequirementId> &covered) const {
  Listener listener(*this, covered);
  return graph::replay(data, recording, listener);
}

} // namespace covpath::criteria
