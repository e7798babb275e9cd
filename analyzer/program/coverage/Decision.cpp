// A decision in the sense of MC/DC.

#include "coverage/Decision.h"

using namespace llvm;

namespace covpath {

Decision::Decision(const graph::Function &function,
                   const graph::Formula &formula, std::string place)
    : shape(formula.shape), place(std::move(place)),
      ways(format::countWays(shape)) {
  for (const format::Condition &stored : shape.conditions) {
    bool isBranched =
        !formula.lastOperand || &stored != &shape.conditions.back();
    const graph::Node &test =
        isBranched ? function.nodes[NodeId{stored.node}] : *formula.lastOperand;
    Condition &condition =
        conditions.emplace_back(Condition{std::nullopt,
                                          isBranched,
                                          test.decision,
                                          test.condition,
                                          test.subject,
                                          {test.edges[0], test.edges[1]},
                                          test.conditionSpan});
    if (stored.node != format::noNode)
      condition.node = NodeId{stored.node};
  }
  findPairs();
}

Decision::Vector Decision::vector(uint32_t number) const {
  Vector vector;
  uint32_t at = 0;
  while (at < conditions.size()) {
    unsigned outcome = number < increment(at, 1) ? 0 : 1;
    number -= increment(at, outcome);
    vector.values.push_back({at, outcome});
    at = shape.conditions[at].next[outcome];
  }
  vector.result = at == conditions.size();
  return vector;
}

std::string Decision::pattern(uint32_t number) const {
  std::string letters(conditions.size(), '-');
  for (auto [condition, outcome] : vector(number).values)
    letters[condition] = conditions[condition].isTrueOn(outcome) ? 'T' : 'F';
  return letters;
}

SmallVector<Path, 1> Decision::routesOf(uint32_t number) const {
  SmallVector<Path, 1> routes;
  for (auto [index, outcome] : vector(number).values) {
    const Condition &condition = conditions[index];
    if (!condition.node)
      break;
    if (routes.empty() || routes.back().back() != *condition.node)
      routes.push_back({*condition.node});
    routes.back().push_back(condition.isBranched
                                ? condition.outcomes[outcome].to
                                : NodeId{format::operandOutcome(
                                      shape.conditions.front().node, outcome)});
  }
  return routes;
}

/// A vector shows a condition's effect if the other outcome can lead to the
/// other result while each later condition of the vector keeps its value.
void Decision::findPairs() {
  size_t count = conditions.size();
  std::vector<std::map<std::pair<uint32_t, bool>, Pairs>> byStart(count);
  constexpr unsigned skipped = 2;
  for (uint32_t number = 0; number < vectorCount(); ++number) {
    Vector own = vector(number);
    std::vector<unsigned> outcomes(count, skipped);
    for (auto [condition, outcome] : own.values)
      outcomes[condition] = outcome;
    std::vector<bool> canDiffer(count + 2);
    canDiffer[own.result ? count + 1 : count] = true;
    for (size_t at = count; at-- > 0;)
      for (unsigned outcome : {0, 1})
        if (outcomes[at] != 1 - outcome &&
            canDiffer[shape.conditions[at].next[outcome]])
          canDiffer[at] = true;
    uint32_t start = 0;
    for (auto [at, outcome] : own.values) {
      if (canDiffer[shape.conditions[at].next[1 - outcome]])
        byStart[at][{start, own.result == (outcome == 0)}][outcome].push_back(
            number);
      start += increment(at, outcome);
    }
  }
  for (auto &groups : byStart)
    append_range(pairs.emplace_back(), make_second_range(groups));
}

std::vector<uint32_t> DecisionPart::helpfulVectors() const {
  if (vector)
    return {*vector};
  std::vector<uint32_t> all;
  for (const Decision::Pairs &pairs : decision->pairs[*condition])
    for (unsigned side : {0, 1})
      if (outcome.value_or(side) == side)
        append_range(all, pairs[side]);
  return all;
}

} // namespace covpath
