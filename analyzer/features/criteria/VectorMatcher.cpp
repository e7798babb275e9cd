// Lists a function's decisions, and finds which of their vectors a call runs.

#include "criteria/VectorMatcher.h"

using namespace llvm;

namespace covpath::criteria {
namespace {

/// A decision of some copies, each with its index there.
struct Occurrence {
  graph::Formula formula;
  std::vector<std::pair<graph::CopyId, std::optional<uint32_t>>> copies;
};

graph::Formula loneCondition(const graph::Function &function, uint32_t node) {
  uint32_t afterFirst =
      function.nodes[NodeId{node}].edges[0].outcome == "true" ? 1 : 2;
  return {{{{node, {afterFirst, 3 - afterFirst}}}}};
}

/// In source order.
std::vector<Occurrence> findDecisions(const store::Data &data,
                                      const graph::Function &function) {
  std::map<std::vector<format::Condition>, Occurrence> byConditions;
  for (const graph::Formula &formula : function.formulas)
    byConditions[formula.shape.conditions].formula = formula;
  for (graph::CopyId copy : function.copies) {
    const format::Function &stored =
        data.maps[copy.map].module.functions[copy.index];
    std::vector<bool> isJoined(stored.nodes.size());
    for (auto [index, formula] : enumerate(stored.formulas)) {
      byConditions[formula.conditions].copies.emplace_back(copy, index);
      for (const format::Condition &condition :
           drop_end(formula.conditions, formula.endsUnbranched() ? 1 : 0))
        isJoined[condition.node] = true;
    }
    for (uint32_t node = 0; node < isJoined.size(); ++node) {
      if (isJoined[node] ||
          stored.nodes[node].decision.kind != format::DecisionKind::Branch)
        continue;
      graph::Formula lone = loneCondition(function, node);
      Occurrence &occurrence = byConditions[lone.shape.conditions];
      occurrence.formula = std::move(lone);
      occurrence.copies.emplace_back(copy, std::nullopt);
    }
  }
  auto found = make_second_range(byConditions);
  std::vector<Occurrence> all(found.begin(), found.end());
  std::ranges::stable_sort(all, {}, [&](const Occurrence &one) {
    return function.nodes[NodeId{one.formula.shape.conditions.front().node}]
        .decision;
  });
  return all;
}

Requirement vectorOf(const graph::Function &function,
                     const DecisionPart &part) {
  const Decision &decision = *part.decision;
  Requirement vector{.part = std::make_shared<DecisionPart>(part)};
  for (const Path &route : decision.routesOf(*part.vector))
    copy_if(route, std::back_inserter(vector.path), [](NodeId node) {
      return !format::isOperandOutcome(static_cast<uint32_t>(node));
    });
  if (any_of(vector.path,
             [&](NodeId node) { return function.nodes[node].isExcluded; }) ||
      any_of(decision.vector(*part.vector).values,
             [&](Decision::Vector::Value value) {
               return decision.conditions[value.condition]
                   .outcomes[value.outcome]
                   .isExcluded;
             }))
    vector.status = Status::Excluded;
  return vector;
}

} // namespace

void VectorMatcher::add(const DecisionPart &first,
                        std::optional<uint32_t> formula) {
  const Decision &decision = *decisions.emplace_back(first.decision);
  if (formula)
    firstOfFormula[*formula] = first.firstVector;
  std::vector<std::optional<uint32_t>> onlySums(decision.conditions.size() + 2);
  std::vector<bool> isReached(onlySums.size());
  onlySums[0] = 0;
  for (auto [index, stored] : enumerate(decision.shape.conditions)) {
    auto at = static_cast<uint32_t>(index);
    uint32_t key =
        decision.conditions[at].isBranched
            ? stored.node
            : format::operandOutcome(decision.shape.conditions.front().node, 0);
    places[key] = {&decision, first.firstVector, at, onlySums[at]};
    for (auto [outcome, next] : enumerate(stored.next)) {
      onlySums[next].reset();
      if (onlySums[at] && !isReached[next])
        onlySums[next] = *onlySums[at] + decision.increment(at, outcome);
      isReached[next] = true;
    }
  }
}

std::optional<uint32_t> VectorMatcher::advance(State &state, uint32_t from,
                                               uint32_t to) const {
  bool isOperand = format::isOperandOutcome(to);
  auto found = places.find(isOperand ? to - to % 2 : from);
  if (found == places.end())
    return std::nullopt;
  const auto &[decision, firstVector, condition, onlySum] = found->second;
  std::optional<uint32_t> sum = onlySum;
  if (auto begun = state.find(firstVector); begun != state.end()) {
    if (!sum && begun->second.first == condition)
      sum = begun->second.second;
    state.erase(begun);
  }
  if (!sum)
    return std::nullopt;
  unsigned outcome = to % 2;
  if (!isOperand)
    outcome =
        decision->conditions[condition].outcomes[0].to == NodeId{to} ? 0 : 1;
  *sum += decision->increment(condition, outcome);
  uint32_t next = decision->shape.conditions[condition].next[outcome];
  if (next >= decision->conditions.size())
    return firstVector + *sum;
  state[firstVector] = {next, *sum};
  return std::nullopt;
}

std::optional<uint32_t>
VectorMatcher::recorded(const format::Event &event) const {
  auto first = firstOfFormula.find(event.formula);
  if (first == firstOfFormula.end())
    return std::nullopt;
  return first->second + event.vector;
}

std::optional<Vectors> listVectors(const store::Data &data,
                                   const graph::Project &project,
                                   const graph::Function &function,
                                   size_t most) {
  Vectors result;
  uint32_t count = 0;
  for (const auto &[formula, copies] : findDecisions(data, function)) {
    if (none_of(formula.shape.conditions,
                [&](const format::Condition &condition) {
                  return condition.node != format::noNode &&
                         project.keeps(function.nodes[NodeId{condition.node}]);
                }))
      continue;
    if (format::countWays(formula.shape).front() >
        std::min<size_t>(most, format::maxVectors))
      return std::nullopt;
    const graph::Location &start =
        function.nodes[NodeId{formula.shape.conditions.front().node}].decision;
    DecisionPart part{
        std::make_shared<Decision>(
            function, formula,
            fmt::format("{}:{}", project.files[start.file].shown, start.line)),
        count++, static_cast<uint32_t>(result.requirements.size())};
    for (auto [copy, index] : copies)
      result.byCopy[{copy.map, copy.index}].add(part, index);
    for (uint32_t number = 0; number < part.decision->vectorCount(); ++number) {
      part.vector = number;
      result.requirements.push_back(vectorOf(function, part));
    }
  }
  return result;
}

} // namespace covpath::criteria
