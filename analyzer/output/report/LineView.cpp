// Coverage by line and branch, as other tools count it.

#include "report/LineView.h"

using namespace llvm;
using covpath::graph::Location;

namespace covpath::report {
namespace {

std::map<FileId, LineTable> linesOf(const Results &results, FunctionId id) {
  const graph::Project &project = results.project;
  const graph::Function &function = project.functions[id];
  const FunctionCoverage &entry = results.coverage.functions[id];
  std::map<FileId, LineTable> tables;
  auto add = [&](const Location &line, bool ran) -> LineFacts * {
    if (line.line == 0 || !project.keeps(line) ||
        (!ran && project.files[line.file].exclusions.lines.contains(line.line)))
      return nullptr;
    LineFacts &facts = tables[line.file][line.line];
    facts.ran |= ran;
    return &facts;
  };
  for (auto [line, ran] : zip(function.lines, entry.ranLines))
    add(line, ran);
  // In the order of each node's edges, so that `true` comes first.
  std::map<NodeId, std::map<const graph::Edge *, bool>> decisions;
  for (const Requirement &edge : results.coverage.requirementsOf(id))
    if (function.nodes[edge.path.front()].edges.size() > 1 &&
        (edge.status == Status::Covered || edge.status == Status::Open))
      decisions[edge.path[0]]
               [&graph::edgeBetween(function, edge.path[0], edge.path[1])] =
                   edge.status == Status::Covered;
  for (const auto &[node, edges] : decisions) {
    auto outcomes = make_second_range(edges);
    if (LineFacts *line =
            add(function.nodes[node].decision, is_contained(outcomes, true)))
      line->decisions.emplace_back(outcomes.begin(), outcomes.end());
  }
  if (!tables.empty() || entry.wasCalled)
    add(function.location, entry.wasCalled);
  return tables;
}

} // namespace

void Tally::add(const LineFacts &line) {
  ++lines;
  ranLines += line.ran ? 1 : 0;
  for (const std::vector<bool> &outcomes : line.decisions) {
    branches += outcomes.size();
    takenBranches += count(outcomes, true);
  }
}

void Tally::add(const LineTable &table) {
  for (const LineFacts &line : make_second_range(table))
    add(line);
}

std::vector<FileView> viewByLine(const Results &results) {
  std::map<FileId, FileView> views;
  for (FunctionId id : results.project.functions.ids()) {
    const graph::Function &function = results.project.functions[id];
    for (auto &[file, table] : linesOf(results, id)) {
      FileView &view = views[file];
      view.file = &results.project.files[file];
      for (const auto &[number, facts] : table) {
        view.lines[number].ran |= facts.ran;
        append_range(view.lines[number].decisions, facts.decisions);
      }
      if (file == function.location.file &&
          table.contains(function.location.line))
        view.functions.push_back({&function,
                                  results.coverage.functions[id].wasCalled,
                                  std::move(table)});
    }
  }
  std::vector<FileView> files;
  files.reserve(views.size());
  for (FileView &view : make_second_range(views))
    files.push_back(std::move(view));
  std::ranges::sort(files, {}, [](const FileView &view) {
    return StringRef(view.file->shown);
  });
  return files;
}

} // namespace covpath::report
