// Coverage by line and branch, as other tools count it.

#include "report/LineView.h"

using namespace llvm;
using covpath::graph::Location;

namespace covpath::report {
namespace {

/// Of a line with several pieces of code. The one that asks most decides.
Status joined(Status a, Status b) {
  for (Status status : {Status::Covered, Status::Open, Status::Infeasible})
    if (a == status || b == status)
      return status;
  return Status::Excluded;
}

Status outcomeStatus(const graph::Function &function,
                     const FunctionCoverage &entry, NodeId from, size_t index) {
  const graph::Edge &edge = function.nodes[from].edges[index];
  const EdgeCoverage &own = entry.nodes[from].edges[index];
  if (own.example)
    return Status::Covered;
  return edge.isExcluded || function.nodes[from].isExcluded ||
                 function.nodes[edge.to].isExcluded
             ? Status::Excluded
             : own.ifMissed;
}

/// What each line is if it has not run.
std::map<Location, Status> missedStatuses(const graph::Function &function,
                                          const FunctionCoverage &entry) {
  std::map<Location, Status> statuses;
  auto add = [&](const Location &line, Status status) {
    Status &known =
        statuses.try_emplace({line.file, line.line}, status).first->second;
    known = joined(known, status);
  };
  for (auto [node, own] : zip(function.nodes, entry.nodes))
    for (const Location &line : node.lines)
      add(line, own.ifMissed);
  for (const graph::Jump &jump : function.jumps) {
    const NodeCoverage &own = entry.nodes[jump.node];
    add(jump.location,
        jump.to ? own.edges[graph::edgeIndex(function, jump.node, *jump.to)]
                      .ifMissed
                : own.ifMissed);
  }
  return statuses;
}

void keepWhatCounts(LineTable &table) {
  std::erase_if(table, [](const auto &line) {
    return line.second.status == Status::Excluded;
  });
  for (LineFacts &line : make_second_range(table)) {
    if (line.status == Status::Infeasible)
      line.status = Status::Open;
    for (std::vector<Status> &outcomes : line.decisions)
      std::erase_if(outcomes, [](Status status) {
        return status != Status::Covered && status != Status::Open;
      });
    std::erase_if(line.decisions,
                  [](const auto &outcomes) { return outcomes.empty(); });
  }
}

} // namespace

bool LineFacts::isPartial() const {
  return ran() && any_of(decisions, [](const std::vector<Status> &outcomes) {
           return is_contained(outcomes, Status::Open);
         });
}

void Tally::add(const LineFacts &line) {
  lines.count(line.status);
  for (const std::vector<Status> &outcomes : line.decisions)
    for (Status outcome : outcomes)
      branches.count(outcome);
}

void Tally::add(const LineTable &table) {
  for (const LineFacts &line : make_second_range(table))
    add(line);
}

std::map<FileId, LineTable> linesOf(const Results &results, FunctionId id) {
  const graph::Project &project = results.project;
  const graph::Function &function = project.functions[id];
  const FunctionCoverage &entry = results.coverage.functions[id];
  std::map<FileId, LineTable> tables;
  bool counts = entry.wasCalled;
  auto add = [&](const Location &line, Status status) -> LineFacts * {
    if (line.line == 0 || !project.keeps(line))
      return nullptr;
    if (status != Status::Covered &&
        project.files[line.file].exclusions.lines.contains(line.line))
      status = Status::Excluded;
    counts |= status != Status::Excluded;
    LineFacts &facts = tables[line.file][line.line];
    facts.status = joined(facts.status, status);
    return &facts;
  };
  std::map<Location, Status> ifMissed = missedStatuses(function, entry);
  for (const LineCoverage &line : entry.lines)
    if (LineFacts *facts = add(line.location, line.status == Status::Open
                                                  ? ifMissed[line.location]
                                                  : line.status))
      facts->tests.push_back(&line.tests);
  for (NodeId node : function.nodes.ids()) {
    std::vector<Status> outcomes;
    Status status = Status::Excluded;
    for (size_t index = 0; index < function.nodes[node].edges.size(); ++index)
      status = joined(status, outcomes.emplace_back(
                                  outcomeStatus(function, entry, node, index)));
    if (LineFacts *line = outcomes.size() > 1
                              ? add(function.nodes[node].decision, status)
                              : nullptr)
      line->decisions.push_back(std::move(outcomes));
  }
  if (counts)
    add(function.location,
        entry.wasCalled ? Status::Covered : entry.nodes.front().ifMissed);
  return tables;
}

std::vector<FileView> viewByLine(const Results &results) {
  std::map<FileId, FileView> views;
  for (FunctionId id : results.project.functions.ids()) {
    const graph::Function &function = results.project.functions[id];
    for (auto &[file, table] : linesOf(results, id)) {
      FileView &view = views[file];
      view.id = file;
      view.file = &results.project.files[file];
      for (const auto &[number, facts] : table) {
        LineFacts &line = view.lines[number];
        line.status = joined(line.status, facts.status);
        append_range(line.decisions, facts.decisions);
        append_range(line.tests, facts.tests);
      }
      if (auto first = table.find(function.location.line);
          file == function.location.file && first != table.end() &&
          first->second.status != Status::Excluded)
        view.functions.push_back({id, &function,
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

void keepWhatCounts(std::vector<FileView> &files) {
  for (FileView &file : files) {
    keepWhatCounts(file.lines);
    for (FunctionView &function : file.functions)
      keepWhatCounts(function.lines);
  }
  std::erase_if(files, [](const FileView &file) { return file.lines.empty(); });
}

} // namespace covpath::report
