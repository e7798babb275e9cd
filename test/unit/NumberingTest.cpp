// Step numbering, against a walk of random graphs that keeps its own path.

#include "format/Numbering.h"
#include "map/Checkpoints.h"

#include <gtest/gtest.h>
#include <random>
#include <set>

namespace covpath::format {
namespace {

/// Every node can be reached. Some have calls, and so are checkpoints already.
std::vector<Node> randomGraph(std::mt19937 &random) {
  std::vector<Node> nodes(2 + random() % 60);
  nodes[0].isEntry = true;
  for (uint32_t node = 0; node + 1 < nodes.size(); ++node) {
    std::set<uint32_t> targets{node + 1};
    for (size_t more = random() % 3; more > 0; --more)
      targets.insert(
          random() % 4 == 0
              ? random() % nodes.size()
              : std::min<size_t>(node + 1 + random() % 4, nodes.size() - 1));
    for (uint32_t target : targets)
      nodes[node].edges.push_back({target});
    nodes[node].isCheckpoint = random() % 12 == 0;
    nodes[node].marks = nodes[node].isCheckpoint ? random() % 3 : 0;
  }
  nodes.back().isCheckpoint = true;
  covpath::pass::addCheckpoints(nodes);
  return nodes;
}

/// Does what the probes do, and rebuilds the path from the ids alone.
void checkWalk(const std::vector<Node> &nodes, const Numbering &numbering,
               std::mt19937 &random) {
  std::vector<uint32_t> walked, rebuilt;
  uint32_t from = Arrival::outside, node = 0, number = 0;
  for (int steps = 0; steps < 500; ++steps) {
    auto arrivals = numbering.arrivals(node);
    auto arrival = std::ranges::find(arrivals, from, &Arrival::from);
    number += arrival->increment;
    walked.push_back(node);
    if (nodes[node].isCheckpoint) {
      Event step = numbering.decode(numbering.firstStepId(node) + number);
      ASSERT_EQ(step.kind, Event::Step);
      ASSERT_EQ(numbering.encode(step), numbering.firstStepId(node) + number);
      ASSERT_EQ(step.known, std::min<size_t>(rebuilt.size(), 2));
      ASSERT_LE(step.path.size() - step.known, covpath::pass::maxStepLength);
      rebuilt.resize(rebuilt.size() - step.known);
      rebuilt.insert(rebuilt.end(), step.path.begin(), step.path.end());
      ASSERT_EQ(rebuilt, walked);
      number = arrival - arrivals.begin();
    }
    if (nodes[node].edges.empty())
      return;
    from = node;
    node = nodes[node].edges[random() % nodes[node].edges.size()].to;
  }
}

TEST(Numbering, StepsRebuildRandomWalks) {
  for (unsigned seed = 0; seed < 500; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    std::vector<Node> nodes = randomGraph(random);
    std::optional<Numbering> numbering = Numbering::of(nodes);
    if (!numbering)
      FAIL() << "the checkpoints leave a cycle or too many steps";
    for (int walk = 0; walk < 20; ++walk)
      checkWalk(nodes, *numbering, random);
    for (uint32_t node = 0; node < nodes.size(); ++node) {
      for (uint32_t stage = 1; stage <= nodes[node].marks; ++stage) {
        Event mark = numbering->decode(numbering->markId(node, stage));
        EXPECT_EQ(std::tuple(mark.kind, mark.path.back(), mark.stage),
                  std::tuple(Event::Mark, node, stage));
      }
    }
  }
}

TEST(Numbering, RefusesACycleWithoutACheckpoint) {
  std::vector<Node> nodes(2);
  nodes[0].isEntry = true;
  nodes[0].edges = {{1}};
  nodes[1].edges = {{0}};
  EXPECT_FALSE(Numbering::of(nodes));
  nodes[1].isCheckpoint = true;
  EXPECT_TRUE(Numbering::of(nodes));
}

} // namespace
} // namespace covpath::format
