// The listing of requirements, against trying every sequence of nodes.

#include "coverage/Coverage.h"
#include "criteria/PathMatcher.h"
#include "criteria/PrimePaths.h"
#include "prove/Routes.h"

#include <gtest/gtest.h>
#include <random>

using namespace covpath;
using criteria::Nodes;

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

Nodes randomNodes(std::mt19937 &random) {
  Nodes nodes(1 + random() % 8);
  for (graph::Node &node : nodes) {
    node.isEntry = random() % 3 == 0;
    for (NodeId target : nodes.ids())
      if (random() % 4 == 0)
        node.edges.push_back({target});
  }
  return nodes;
}

Path randomWalk(const Nodes &nodes, std::mt19937 &random) {
  Path walk{static_cast<NodeId>(random() % nodes.size())};
  while (walk.size() < 40 && !nodes[walk.back()].edges.empty()) {
    const std::vector<graph::Edge> &edges = nodes[walk.back()].edges;
    walk.push_back(edges[random() % edges.size()].to);
  }
  return walk;
}

bool holds(llvm::ArrayRef<NodeId> whole, const Path &part) {
  return !std::ranges::search(whole, part).empty();
}

std::vector<Path> primesByDefinition(const Nodes &nodes) {
  std::vector<Path> simple, primes;
  for (NodeId node : nodes.ids())
    simple.push_back({node});
  for (size_t next = 0; next < simple.size(); ++next) {
    Path path = simple[next];
    if (path.size() == 1 || path.front() != path.back())
      for (const graph::Edge &edge : nodes[path.back()].edges)
        if (!llvm::is_contained(llvm::drop_begin(path), edge.to))
          simple.emplace_back(path).push_back(edge.to);
  }
  for (const Path &path : simple)
    if (llvm::count_if(
            simple, [&](const Path &other) { return holds(other, path); }) == 1)
      primes.push_back(path);
  llvm::sort(primes);
  return primes;
}

TEST(PrimePaths, MatchTheirDefinition) {
  for (unsigned seed = 0; seed < 1000; ++seed) {
    std::mt19937 random(seed);
    Nodes nodes = randomNodes(random);
    std::vector<Path> expected = primesByDefinition(nodes);
    EXPECT_EQ(criteria::listPrimePaths(nodes, expected.size()), expected)
        << "seed " << seed;
    EXPECT_FALSE(criteria::listPrimePaths(nodes, expected.size() - 1));
  }
}

TEST(PathMatcher, FindsWhatASearchFinds) {
  for (unsigned seed = 0; seed < 500; ++seed) {
    std::mt19937 random(seed);
    Nodes nodes = randomNodes(random);
    std::set<Path> distinct;
    for (int count = 0; count < 30; ++count) {
      Path path = randomWalk(nodes, random);
      path.truncate(std::min<size_t>(path.size(), 1 + random() % 6));
      distinct.insert(path);
    }
    std::vector<llvm::ArrayRef<NodeId>> paths(distinct.begin(), distinct.end());
    criteria::PathMatcher matcher(paths);
    Path walk;
    auto state = criteria::PathMatcher::start;
    for (NodeId node : randomWalk(nodes, random)) {
      walk.push_back(node);
      std::multiset<size_t> found, expected;
      state = matcher.advance(state, node,
                              [&](size_t index) { found.insert(index); });
      for (auto [index, path] : llvm::enumerate(paths))
        if (llvm::ArrayRef(walk).take_back(path.size()) == path)
          expected.insert(index);
      ASSERT_EQ(found, expected) << "seed " << seed;
    }
  }
}

TEST(Routes, LeaveOutNoWayFromADefinitionToAUse) {
  size_t checked = 0;
  for (unsigned seed = 0; seed < 5000; ++seed) {
    std::mt19937 random(seed);
    Nodes nodes = randomNodes(random);
    Path walk = randomWalk(nodes, random);
    if (walk.size() == 1)
      continue;
    walk.truncate(2 + random() % (walk.size() - 1));
    std::vector<NodeId> blockers = nodes.ids();
    std::erase_if(blockers, [&](NodeId node) {
      return random() % 2 == 0 ||
             llvm::is_contained(llvm::ArrayRef(walk).drop_front().drop_back(),
                                node);
    });
    DefUse pair{"x", {walk.front()}, {walk.back()}};
    pair.blockers = std::make_shared<std::vector<NodeId>>(blockers);
    for (const std::vector<Path> &list : prove::Routes(nodes).of(pair)) {
      EXPECT_TRUE(llvm::any_of(
          list, [&](const Path &route) { return holds(walk, route); }))
          << "seed " << seed;
      ++checked;
    }
  }
  EXPECT_GT(checked, 2000U);
}

TEST(Requirements, MatchBruteForce) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    Nodes nodes = randomNodes(random);
    for (unsigned edges = 0; edges <= 4; ++edges) {
      std::vector<Path> expected;
      tryAll(nodes, edges, {}, expected);
      EXPECT_EQ(criteria::listPaths(nodes, edges), expected) << "seed " << seed;
      EXPECT_TRUE(expected.empty() ||
                  !criteria::listPaths(nodes, edges, expected.size() - 1));
    }
  }
}

TEST(Totals, NeverRoundUp) {
  EXPECT_EQ((Totals{.covered = 999999, .open = 1}.permille()), 999U);
  EXPECT_EQ((Totals{.covered = 2, .infeasible = 5, .excluded = 5}.permille()),
            1000U);
  EXPECT_EQ((Totals{.excluded = 1}.permille()), std::nullopt);
}

} // namespace
