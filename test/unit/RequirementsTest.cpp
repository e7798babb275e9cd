// The listing of requirements, against trying every sequence of nodes.

#include "criteria/Coverage.h"

#include <gtest/gtest.h>
#include <random>

using namespace covpath;
using criteria::Path;
using graph::NodeId;
using Nodes = IdVector<NodeId, graph::Node>;

namespace {

void tryAll(const Nodes &nodes, unsigned edges, Path path,
            std::vector<Path> &found) {
  for (size_t i = 1; i < path.size(); ++i)
    if (std::ranges::count(nodes[path[i - 1]].edges, path[i],
                           &graph::Edge::to) == 0)
      return;
  if (path.size() == edges + 1 ||
      (!path.empty() && nodes[path.front()].isEntry &&
       nodes[path.back()].edges.empty()))
    found.push_back(path);
  if (path.size() > edges)
    return;
  path.emplace_back();
  for (NodeId next : nodes.ids()) {
    path.back() = next;
    tryAll(nodes, edges, path, found);
  }
}

TEST(Requirements, MatchBruteForce) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    Nodes nodes(1 + random() % 8);
    for (graph::Node &node : nodes) {
      node.isEntry = random() % 3 == 0;
      for (NodeId target : nodes.ids())
        if (random() % 5 == 0)
          node.edges.push_back({target});
    }
    for (unsigned edges = 0; edges <= 2; ++edges) {
      std::vector<Path> expected;
      tryAll(nodes, edges, {}, expected);
      EXPECT_EQ(criteria::listPaths(nodes, edges), expected) << "seed " << seed;
      EXPECT_TRUE(expected.empty() ||
                  !criteria::listPaths(nodes, edges, expected.size() - 1));
    }
  }
}

TEST(Totals, NeverRoundUp) {
  EXPECT_EQ((criteria::Totals{.covered = 999999, .open = 1}.permille()), 999U);
  EXPECT_EQ((criteria::Totals{.covered = 2, .infeasible = 5, .excluded = 5}
                 .permille()),
            1000U);
  EXPECT_EQ((criteria::Totals{.excluded = 1}.permille()), std::nullopt);
}

} // namespace
