// The def-use pairs of a function of the source, over all of its copies.

#ifndef COVPATH_CRITERIA_DEFUSE_H
#define COVPATH_CRITERIA_DEFUSE_H

#include "criteria/DataFlow.h"
#include "criteria/Requirements.h"
#include "graph/Project.h"

namespace covpath::criteria {

struct DefUse {
  struct End {
    graph::NodeId node;
    graph::Location location;

    auto operator<=>(const End &) const = default;
  };
  std::string variable;
  End definition, use;
  bool isPassedIn = false; ///< The definition is the call's start.
  bool isDirect = false;   ///< The use follows within the node.
  /// The nodes that no value of the variable gets through, sorted.
  std::shared_ptr<const std::vector<graph::NodeId>> blockers;

  /// Among the pairs with the same places, as in a macro, it is `rank` of
  /// `twins`.
  uint32_t rank = 1, twins = 1;

  /// The nodes of its ends; one, if it is direct.
  Path ends() const {
    return isDirect ? Path{use.node} : Path{definition.node, use.node};
  }
};

/// For one copy, each reach with the index of its pair, sorted.
using PairIndex = std::vector<std::pair<Reach, uint32_t>>;

struct DefUses {
  std::vector<DefUse> pairs;
  std::vector<PairIndex> byCopy;      ///< In the order of `Function::copies`.
  std::vector<std::string> untracked; ///< Names of variables, sorted.
};

/// Copies share a pair that has the same places. Fails if one of them has more
/// than `most`.
std::optional<DefUses> listDefUses(const store::Data &data,
                                   const graph::Project &project,
                                   const graph::Function &function,
                                   size_t most);

} // namespace covpath::criteria

#endif
