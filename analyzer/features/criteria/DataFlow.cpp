// Which definitions of one compiled function reach which uses.

#include "criteria/DataFlow.h"

#include "criteria/Requirements.h"

using namespace llvm;
using covpath::format::Access;

namespace covpath::criteria {
namespace {

class ReachSearch {
public:
  explicit ReachSearch(const format::Function &function)
      : function(function), visits(function.nodes.size()) {}

  void addUsesOf(uint32_t variable, Site definition) {
    ++visit;
    size_t first = definition.index == Site::atStart ? 0 : definition.index + 1;
    if (first == 0)
      visits[definition.node] = visit;
    scan(variable, definition, definition.node, first);
    while (!work.empty())
      scan(variable, definition, work.pop_back_val(), 0);
  }

  std::vector<Reach> found;
  size_t steps = 0;

private:
  void scan(uint32_t variable, Site definition, uint32_t node, size_t first) {
    ++steps;
    const std::vector<Access> &accesses = function.nodes[node].accesses;
    for (uint32_t index = first; index < accesses.size(); ++index) {
      if (accesses[index].variable != variable)
        continue;
      if (accesses[index].kind != Access::Use)
        return;
      found.push_back({definition, {node, index}});
    }
    for (const format::Edge &edge : function.nodes[node].edges)
      if (std::exchange(visits[edge.to], visit) != visit)
        work.push_back(edge.to);
  }

  const format::Function &function;
  std::vector<uint32_t> visits; ///< The search that last reached each node.
  uint32_t visit = 0;
  SmallVector<uint32_t> work;
};

} // namespace

std::optional<std::vector<Reach>> listReaches(const format::Function &function,
                                              size_t most) {
  std::vector<std::pair<uint32_t, Site>> definitions;
  for (auto [index, variable] : enumerate(function.variables))
    if (variable.isParameter)
      definitions.emplace_back(index, Site());
  for (auto [number, node] : enumerate(function.nodes))
    for (auto [index, access] : enumerate(node.accesses))
      if (access.kind == Access::Definition)
        definitions.emplace_back(
            access.variable,
            Site{static_cast<uint32_t>(number), static_cast<uint32_t>(index)});
  ReachSearch search(function);
  for (auto [variable, site] : definitions) {
    search.addUsesOf(variable, site);
    if (search.found.size() > most || search.steps / stepsPerPath > most)
      return std::nullopt;
  }
  llvm::sort(search.found);
  return std::move(search.found);
}

void Definitions::reset(const format::Function &function, bool isAtStart) {
  latest.assign(function.variables.size(), std::nullopt);
  if (isAtStart)
    for (auto [definition, variable] : zip(latest, function.variables))
      if (variable.isParameter)
        definition = Site();
}

} // namespace covpath::criteria
