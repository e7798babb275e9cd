// Groups the open requirements by the one thing that a test must do first.

#include "report/OpenItems.h"

#include "coverage/Conditions.h"
#include "report/Summary.h"
#include "support/Text.h"

using namespace llvm;

namespace covpath::report {
namespace {

/// An edge that no test takes, from a node that some test enters. Or an entry
/// that none enters, twice.
using Gap = std::pair<NodeId, NodeId>;

class Grouper {
public:
  Grouper(const Results &results, FunctionId id)
      : results(results), id(id), function(results.project.functions[id]),
        entry(results.coverage.functions[id]), narrator(function),
        gapBefore(function.nodes.size()) {}

  std::vector<OpenItem> run() {
    bool isOneItem =
        !entry.wasCalled &&
        (results.project.functions.size() > 1 || function.copies.empty());
    if (isOneItem)
      items.push_back(
          {id,
           {function.location,
            fmt::format("no {} `{}`",
                        function.copies.empty() ? "measured code calls"
                                                : "test calls",
                        function.name)}});
    findGaps();
    for (const Requirement &requirement : results.coverage.requirementsOf(id))
      if (requirement.status == Status::Open)
        (isOneItem ? items.front() : itemOf(requirement))
            .requirements.push_back(results.coverage.idOf(requirement));
    std::ranges::stable_sort(
        items, {}, [](const OpenItem &item) { return item.sentence.location; });
    return std::move(items);
  }

private:
  bool wasEntered(NodeId node) const {
    return entry.nodes[node].example.has_value();
  }

  /// Null if there is no such edge.
  const EdgeCoverage *edgeOf(NodeId from, NodeId to) const {
    size_t index = graph::edgeIndex(function, from, to);
    return index < entry.nodes[from].edges.size()
               ? &entry.nodes[from].edges[index]
               : nullptr;
  }

  /// Gives each node that never ran the nearest gap that leads to it.
  void findGaps() {
    std::vector<NodeId> work;
    auto reach = [&](NodeId node, Gap gap) {
      if (!wasEntered(node) && !gapBefore[node]) {
        gapBefore[node] = gap;
        work.push_back(node);
      }
    };
    auto leave = [&](NodeId from) {
      for (auto [edge, own] :
           zip(function.nodes[from].edges, entry.nodes[from].edges))
        if (own.ifMissed == Status::Open)
          reach(edge.to, gapBefore[from].value_or(Gap{from, edge.to}));
    };
    for (NodeId node : function.nodes.ids())
      if (wasEntered(node))
        leave(node);
      else if (function.nodes[node].isEntry && entry.wasCalled)
        reach(node, {node, node});
    for (size_t next = 0; next < work.size(); ++next)
      leave(work[next]);
  }

  std::optional<Gap> gapOn(const Path &path) const {
    for (auto [index, node] : enumerate(path)) {
      const EdgeCoverage *edge =
          index == 0 ? nullptr : edgeOf(path[index - 1], node);
      if (edge && !edge->example && wasEntered(path[index - 1]))
        return Gap{path[index - 1], node};
      if (!wasEntered(node))
        return gapBefore[node];
    }
    return std::nullopt;
  }

  /// The vector that it lacks; or null if it is not about a decision.
  const Requirement *missingVector(const Requirement &requirement) const {
    if (!requirement.part || requirement.part->vector)
      return requirement.part ? &requirement : nullptr;
    return &vectorsOf(results.coverage, id,
                      *requirement.part)[requirement.missing.back()];
  }

  /// Vectors with near numbers start alike.
  std::optional<TestId> nearestTo(const Requirement &vector) const {
    const Decision &decision = *vector.part->decision;
    std::string wanted = decision.pattern(*vector.part->vector);
    std::pair<ptrdiff_t, std::optional<TestId>> best{
        0, entry.nodes[vector.path.front()].example};
    ArrayRef all = vectorsOf(results.coverage, id, *vector.part);
    for (const Requirement &other : all) {
      if (other.tests.empty())
        continue;
      std::string pattern = decision.pattern(*other.part->vector);
      if (ptrdiff_t shared =
              std::ranges::mismatch(wanted, pattern).in1 - wanted.begin();
          shared > best.first)
        best = {shared, *other.tests.begin()};
    }
    return best.second;
  }

  OpenItem newItem(const Requirement &requirement,
                   const Requirement *vector) const {
    OpenItem item{id,
                  narrator.describe(requirement),
                  {},
                  entry.nodes[requirement.path.front()].example,
                  requirement.need,
                  entry.mayHaveRun(requirement)};
    if (std::string missing = missingText(requirement); !missing.empty())
      item.sentence.text += "; " + missing;
    if (vector)
      item.nearest = nearestTo(*vector);
    else if (requirement.isPath() && requirement.path.size() > 1)
      item.nearest = edgeOf(requirement.path[0], requirement.path[1])->example;
    return item;
  }

  OpenItem &itemOf(const Requirement &requirement) {
    const Requirement *vector = missingVector(requirement);
    const Path &path = (vector ? *vector : requirement).path;
    // An edge between the ends of a def-use pair need not be its way.
    std::optional<Gap> gap =
        requirement.pair ? (gapBefore[path.front()] ? gapBefore[path.front()]
                                                    : gapBefore[path.back()])
                         : gapOn(path);
    size_t next = items.size();
    size_t index =
        gap ? byGap.try_emplace(*gap, next).first->second
            : byVector.try_emplace(vector ? vector : &requirement, next)
                  .first->second;
    bool tellsVector = vector &&
                       vector->part->decision->conditions.size() > 1 &&
                       wasEntered(path.front());
    if (index == next && gap)
      items.push_back({id,
                       narrator.describeGap(gap->first, gap->second),
                       {},
                       entry.nodes[gap->first].example,
                       requirement.need});
    if (index == next && !gap)
      items.push_back(newItem(requirement, vector));
    OpenItem &item = items[index];
    if (gap && tellsVector && toldVector.insert(index).second)
      item.sentence = newItem(requirement, vector).sentence;
    if (requirement.need == format::Need::Nothing &&
        (!gap || wasEntered(path.front())))
      item.need = requirement.need;
    return item;
  }

  const Results &results;
  const FunctionId id;
  const graph::Function &function;
  const FunctionCoverage &entry;
  Narrator narrator;
  IdVector<NodeId, std::optional<Gap>> gapBefore;
  std::vector<OpenItem> items;
  std::map<Gap, size_t> byGap;
  std::map<const Requirement *, size_t> byVector;
  std::set<size_t> toldVector;
};

} // namespace

std::vector<OpenItem> listOpenItems(const Results &results) {
  std::vector<OpenItem> items;
  for (FunctionId id : results.project.functions.ids())
    if (results.coverage.functions[id].totals.open != 0)
      append_range(items, Grouper(results, id).run());
  std::ranges::stable_sort(items, {}, [](const OpenItem &item) {
    return std::tuple(item.mayHaveRun, item.need,
                      SIZE_MAX - item.requirements.size());
  });
  return items;
}

std::string remarkOn(const Results &results, const OpenItem &item) {
  std::string text = counted(item.requirements.size(), "requirement");
  if (results.coverage.functions[item.function].wasCalled)
    text += " in " + results.project.functions[item.function].name;
  if (item.need != format::Need::Nothing)
    text += fmt::format("; needs {}", needText(item.need));
  if (item.mayHaveRun)
    text += "; not known, as a long test dropped its repeats";
  if (item.nearest)
    text += "; nearest test: " + results.tests[*item.nearest].name;
  return text;
}

} // namespace covpath::report
