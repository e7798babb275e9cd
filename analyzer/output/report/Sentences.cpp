// Says in the source's terms what a test must do to cover a requirement.

#include "report/Sentences.h"

#include "support/Text.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::report {
namespace {

constexpr size_t maxAlternatives = 3, maxQuotedCode = 60;

std::string valuesText(const Decision &decision, uint32_t vector) {
  std::vector<std::string> clauses;
  for (auto [condition, outcome] : decision.vector(vector).values)
    clauses.push_back(decision.conditions[condition].outcomes[outcome].clause);
  return listText(clauses);
}

Sentence describePart(const DecisionPart &part) {
  const Decision &decision = *part.decision;
  const Decision::Condition &condition =
      decision.conditions[part.condition.value_or(0)];
  bool isAlone = decision.conditions.size() == 1;
  if (part.vector)
    return {condition.location, valuesText(decision, *part.vector)};
  if (part.outcome)
    return {condition.location,
            condition.outcomes[*part.outcome].clause +
                (isAlone ? "" : " and decides the outcome")};
  return {condition.location,
          condition.subject +
              (isAlone ? " goes both ways" : " alone changes the outcome")};
}

} // namespace

std::string missingText(const Requirement &requirement) {
  if (requirement.status != Status::Open || requirement.missing.empty())
    return "";
  const Decision &decision = *requirement.part->decision;
  bool isAlone = decision.conditions.size() == 1;
  if (isAlone && requirement.part->outcome)
    return "";
  std::vector<std::string> texts;
  for (uint32_t vector : requirement.missing)
    texts.push_back(fmt::format("missing {}: {}", decision.pattern(vector),
                                valuesText(decision, vector)));
  return join(texts, "; ");
}

std::string placeText(const graph::Files &files,
                      const graph::Location &location) {
  const std::string &file = files[location.file].shown;
  return location.line == 0 ? file : fmt::format("{}:{}", file, location.line);
}

Narrator::Narrator(const graph::Function &function)
    : function(function), predecessors(graph::predecessorsIn(function.nodes)) {
  for (NodeId node : function.nodes.ids())
    if (predecessors[node].size() > 1)
      joinsByLine[function.nodes[node].location.line].push_back(node);
  graph::forEachEdge(function.nodes, [&](NodeId from, const graph::Edge &edge,
                                         bool closesLoop) {
    if (closesLoop)
      backEdges.emplace(from, edge.to);
  });
}

std::string Narrator::nodeName(NodeId node) const {
  uint32_t line = function.nodes[node].location.line;
  if (line == 0)
    return fmt::format("node {}", static_cast<uint32_t>(node));
  std::string name = function.lineName(function.nodes[node].location);
  auto rivals = joinsByLine.find(line);
  if (rivals == joinsByLine.end() || rivals->second.size() == 1)
    return name;
  auto sharesColumn = [&](NodeId other) {
    return function.nodes[other].location == function.nodes[node].location;
  };
  if (count_if(rivals->second, sharesColumn) <= 1)
    return fmt::format("{} from column {}", name,
                       function.nodes[node].location.column);
  return fmt::format("part {} of {}",
                     find(rivals->second, node) - rivals->second.begin() + 1,
                     name);
}

Sentence Narrator::running(NodeId id) const {
  const graph::Node &node = function.nodes[id];
  bool isQuoted = !node.code.empty() && node.code.size() <= maxQuotedCode &&
                  nodeName(id) == function.lineName(node.location);
  return {node.location,
          (isQuoted ? "`" + node.code + "`" : nodeName(id)) + " runs"};
}

/// A node that only one outcome leads to is best named by that outcome.
Sentence Narrator::reaching(NodeId id) const {
  const graph::Node &node = function.nodes[id];
  if (node.isEntry && predecessors[id].empty()) {
    if (id == NodeId{0})
      return {node.location, fmt::format("`{}` is entered", function.name)};
    return {node.location, "the catch handler runs"};
  }
  if (predecessors[id].size() == 1 && !node.isEntry) {
    NodeId from = predecessors[id].front();
    return {function.nodes[from].decision,
            graph::edgeBetween(function, from, id).clause};
  }
  // As after `a || b`.
  std::vector<std::string> clauses;
  for (NodeId from : predecessors[id])
    if (function.nodes[from].edges.size() > 1 &&
        !backEdges.contains({from, id}))
      clauses.push_back(graph::edgeBetween(function, from, id).clause);
  if (node.isEntry || clauses.size() != predecessors[id].size() ||
      clauses.size() > maxAlternatives || node.edges.size() > 1)
    return running(id);
  return {function.nodes[predecessors[id].front()].decision,
          "either " + listText(clauses, "or")};
}

Sentence Narrator::describeGap(NodeId from, NodeId to) const {
  const graph::Node &node = function.nodes[from];
  if (from == to && node.isEntry && node.edges.size() < 2)
    return reaching(from);
  if (size_t index = graph::edgeIndex(function, from, to);
      node.edges.size() > 1)
    return index < node.edges.size()
               ? Sentence{node.decision, node.edges[index].clause}
               : reaching(from);
  return {node.location,
          fmt::format("the code from {} runs to its end", nodeName(from))};
}

Sentence Narrator::describe(const Path &path) const {
  std::vector<Sentence> parts;
  if (path.size() == 1 || function.nodes[path.front()].edges.size() == 1)
    parts.push_back(reaching(path.front()));
  bool hasTurned = false;
  for (auto [from, to] : zip(path, drop_begin(path))) {
    if (function.nodes[from].edges.size() > 1)
      parts.push_back(
          {function.nodes[from].decision,
           (std::exchange(hasTurned, false) ? "on the next turn " : "") +
               graph::edgeBetween(function, from, to).clause});
    hasTurned |= backEdges.contains({from, to});
  }
  // Without this, a path into a join would read like the outcome before it.
  if (path.size() > 1 && function.nodes[path.end()[-2]].edges.size() == 1)
    parts.push_back({{}, nodeName(path.back()) + " runs"});

  Sentence sentence = parts.front();
  if (path.size() == 1)
    sentence.location = function.nodes[path.front()].shownAt();
  for (const Sentence &part : drop_begin(parts)) {
    sentence.text += ", then " + part.text;
    if (part.location.line != 0 &&
        (part.location.line != sentence.location.line ||
         part.location.file != sentence.location.file))
      sentence.text += " (" + function.lineName(part.location) + ")";
  }
  return sentence;
}

Sentence Narrator::describe(const DefUse &pair) const {
  const graph::Location &from = pair.definition.location,
                        &to = pair.use.location;
  return {from,
          fmt::format("`{}` is {}, then used at {}, column {}", pair.variable,
                      pair.isPassedIn ? "passed in"
                      : from.column == 0
                          ? "set"
                          : fmt::format("set at column {}", from.column),
                      function.lineName(to), to.column) +
              (pair.twins == 1
                   ? ""
                   : fmt::format(" ({} of {})", pair.rank, pair.twins))};
}

Sentence Narrator::describe(const Requirement &requirement) const {
  if (requirement.part)
    return describePart(*requirement.part);
  return requirement.pair ? describe(*requirement.pair)
                          : describe(requirement.path);
}

std::vector<std::string> describeAll(const graph::Project &project,
                                     const Coverage &coverage,
                                     ArrayRef<RequirementId> requirements) {
  std::map<FunctionId, Narrator> narrators;
  std::vector<std::string> lines;
  for (RequirementId id : requirements) {
    FunctionId function = functionOf(coverage, id);
    const Narrator &narrator =
        narrators.try_emplace(function, project.functions[function])
            .first->second;
    Sentence sentence = narrator.describe(coverage.requirements[id]);
    lines.push_back(placeText(project.files, sentence.location) + ": " +
                    sentence.text);
  }
  return lines;
}

} // namespace covpath::report
