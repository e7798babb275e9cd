// Works out which lines, nodes and edges have run.

#include "criteria/Footprint.h"

#include "graph/Copies.h"

using namespace llvm;
using covpath::graph::CopyId;
using covpath::graph::Location;

namespace covpath::criteria {
namespace {

/// The last stage that the event shows of the node at `position` in its path.
uint32_t stageAt(const format::Event &event, size_t position) {
  return position + 1 < event.path.size() ? UINT32_MAX : event.stage;
}

} // namespace

Footprint::Footprint(const store::Data &data, const graph::Project &project,
                     Coverage &coverage)
    : data(data), project(project), coverage(coverage) {
  for (auto [function, entry] : zip(project.functions, coverage.functions)) {
    std::set<Location> lines(function.lines.begin(), function.lines.end());
    for (const graph::Jump &jump : function.jumps)
      lines.insert({jump.location.file, jump.location.line});
    for (const Location &line : lines)
      entry.lines.push_back(
          {line, project.files[line.file].exclusions.lines.contains(line.line)
                     ? Status::Excluded
                     : Status::Open});
    for (const graph::Node &node : function.nodes)
      entry.nodes.emplace_back().edges.resize(node.edges.size());
  }
}

LineCoverage &Footprint::lineAt(FunctionId function, const Location &place) {
  return *std::ranges::lower_bound(coverage.functions[function].lines,
                                   Location{place.file, place.line}, {},
                                   &LineCoverage::location);
}

SmallVector<LineCoverage *> Footprint::addLines(CopyId copy,
                                                const format::Event &event) {
  const format::Function &stored =
      data.maps[copy.map].module.functions[copy.index];
  SmallVector<LineCoverage *> ran;
  for (auto [position, node] : enumerate(event.path)) {
    for (const format::Line &line : stored.nodes[node].lines) {
      LineCoverage &own = lineAt(
          functionOf(copy), graph::locate(project.files, copy.map, line.first));
      if (line.stage <= stageAt(event, position))
        ran.push_back(&own);
      else
        awaited.insert(own.location);
    }
  }
  addJumps(copy, event, ran);
  for (LineCoverage *line : ran)
    line->status = Status::Covered;
  return ran;
}

void Footprint::addJumps(CopyId copy, const format::Event &event,
                         SmallVector<LineCoverage *> &ran) {
  const format::Function &stored =
      data.maps[copy.map].module.functions[copy.index];
  ArrayRef shown = project.functions[functionOf(copy)].jumps;
  for (const graph::Jump &jump : shown) {
    auto at = jump.isFolded ? find(event.path, static_cast<uint32_t>(jump.node))
                            : event.path.end();
    if (at == event.path.end())
      continue;
    if (LineCoverage &line = lineAt(functionOf(copy), jump.location);
        at + 1 != event.path.end())
      ran.push_back(&line);
    else if (!jump.to)
      doubtful.insert(&line);
  }
  for (auto [position, node] : enumerate(event.path)) {
    for (const format::Jump &jump : std::ranges::equal_range(
             stored.jumps, node, {}, &format::Jump::node)) {
      Location place = graph::locate(project.files, copy.map, jump.place);
      bool isWithin = jump.to == format::noNode;
      if (!std::ranges::binary_search(shown, place, {},
                                      &graph::Jump::location) ||
          !(isWithin || (position + 1 < event.path.size() &&
                         event.path[position + 1] == jump.to)))
        continue;
      LineCoverage &line = lineAt(functionOf(copy), place);
      if (jump.isSure && jump.stage <= stageAt(event, position))
        ran.push_back(&line);
      // After an exit's last call, there may be no record even if it returns.
      else if (!jump.isSure || stored.nodes[node].edges.empty())
        doubtful.insert(&line);
    }
  }
}

void Footprint::addExample(CopyId copy, const format::Event &step,
                           TestId test) {
  FunctionId id = functionOf(copy);
  for (auto [position, number] : enumerate(step.path)) {
    NodeCoverage &node = coverage.functions[id].nodes[NodeId{number}];
    node.example = node.example.value_or(test);
    if (position + 1 == step.path.size())
      break;
    EdgeCoverage &edge =
        node.edges[graph::edgeIndex(project.functions[id], NodeId{number},
                                    NodeId{step.path[position + 1]})];
    edge.example = edge.example.value_or(test);
  }
}

std::set<Location> Footprint::finish() {
  for (FunctionCoverage &entry : coverage.functions) {
    std::vector<LineCoverage> known;
    for (LineCoverage &line : entry.lines) {
      if (line.status == Status::Covered)
        awaited.erase(line.location);
      if (line.status == Status::Covered || !doubtful.contains(&line))
        known.push_back(std::move(line));
    }
    entry.lines = std::move(known);
  }
  return std::move(awaited);
}

} // namespace covpath::criteria
