// The def-use pairs of a function of the source, over all of its copies.

#include "criteria/DefUse.h"

#include "graph/Copies.h"

using namespace llvm;

namespace covpath::criteria {
namespace {

using Blockers = std::shared_ptr<const std::vector<NodeId>>;

std::vector<Blockers> blockersIn(const format::Function &function) {
  std::vector<std::vector<NodeId>> lists(function.variables.size());
  for (auto [number, node] : enumerate(function.nodes))
    for (const format::Access &access : node.accesses)
      if (access.kind != format::Access::Use)
        lists[access.variable].push_back(static_cast<NodeId>(number));
  std::vector<Blockers> shared;
  shared.reserve(lists.size());
  for (std::vector<NodeId> &list : lists)
    shared.push_back(std::make_shared<std::vector<NodeId>>(std::move(list)));
  return shared;
}

/// The result allows each way that either allows.
void merge(DefUse &pair, const DefUse &twin) {
  pair.isDirect |= twin.isDirect;
  if (pair.blockers == twin.blockers || *pair.blockers == *twin.blockers)
    return;
  auto common = std::make_shared<std::vector<NodeId>>();
  std::ranges::set_intersection(*pair.blockers, *twin.blockers,
                                std::back_inserter(*common));
  pair.blockers = std::move(common);
}

struct SourceOrder {
  static auto keyOf(const DefUse &pair) {
    return std::tie(pair.definition.location, pair.variable, pair.use.location,
                    pair.definition.node, pair.use.node, pair.isPassedIn);
  }
  bool operator()(const DefUse &left, const DefUse &right) const {
    return keyOf(left) < keyOf(right);
  }
};

void numberTwins(MutableArrayRef<DefUse> sorted) {
  while (!sorted.empty()) {
    const DefUse &first = sorted.front();
    MutableArrayRef<DefUse> twins = sorted.take_while([&](const DefUse &pair) {
      return pair.definition.location == first.definition.location &&
             pair.use.location == first.use.location &&
             pair.variable == first.variable;
    });
    for (auto [index, pair] : enumerate(twins))
      std::tie(pair.rank, pair.twins) = std::pair(index + 1, twins.size());
    sorted = sorted.drop_front(twins.size());
  }
}

} // namespace

std::optional<DefUses> listDefUses(const store::Data &data,
                                   const graph::Project &project,
                                   const graph::Function &function,
                                   size_t most) {
  DefUses result;
  std::set<std::string> untracked;
  std::vector<std::pair<DefUse, std::pair<size_t, Reach>>> all;
  for (auto [number, copy] : enumerate(function.copies)) {
    const format::Function &stored =
        data.maps[copy.map].module.functions[copy.index];
    std::optional<std::vector<Reach>> reaches = listReaches(stored, most);
    if (!reaches)
      return std::nullopt;
    for (const format::Variable &variable : stored.variables)
      if (!variable.isTracked)
        untracked.insert(variable.name);
    std::vector<Blockers> blockers = blockersIn(stored);
    for (const Reach &reach : *reaches) {
      auto accessAt = [&](Site site) -> const format::Access & {
        return stored.nodes[site.node].accesses[site.index];
      };
      uint32_t variable = accessAt(reach.use).variable;
      auto endAt = [&](Site site) -> DefUse::End {
        return {NodeId{site.node},
                graph::locate(project.files, copy.map,
                              site == Site() ? stored.variables[variable].place
                                             : accessAt(site).place)};
      };
      all.push_back({{stored.variables[variable].name, endAt(reach.definition),
                      endAt(reach.use), reach.definition == Site(),
                      reach.isDirect(), blockers[variable]},
                     {number, reach}});
    }
  }
  std::ranges::sort(all, SourceOrder(),
                    [](const auto &entry) -> auto & { return entry.first; });
  result.byCopy.resize(function.copies.size());
  for (auto &[pair, origin] : all) {
    if (result.pairs.empty() || SourceOrder()(result.pairs.back(), pair))
      result.pairs.push_back(std::move(pair));
    else
      merge(result.pairs.back(), pair);
    result.byCopy[origin.first].emplace_back(origin.second,
                                             result.pairs.size() - 1);
  }
  numberTwins(result.pairs);
  for (PairIndex &index : result.byCopy)
    llvm::sort(index);
  result.untracked.assign(untracked.begin(), untracked.end());
  return result;
}

} // namespace covpath::criteria
