// Works out MC/DC from the vectors.

#include "coverage/Conditions.h"

using namespace llvm;

namespace covpath {
namespace {

/// The lower, the nearer a vector is to having run.
auto rankOf(const Requirement &vector) {
  constexpr std::array ranks{0, 3, 2, 1};
  return std::tuple(ranks[static_cast<size_t>(vector.status)],
                    vector.need != format::Need::Nothing, vector.path.size());
}

/// The one or two vectors that come nearest to covering it, the worse first.
/// None if no vector can.
SmallVector<const Requirement *, 2> bestVectors(const DecisionPart &part,
                                                ArrayRef<Requirement> vectors) {
  auto isNearer = [](const Requirement *a, const Requirement *b) {
    return rankOf(*a) < rankOf(*b);
  };
  SmallVector<const Requirement *, 2> best;
  for (const Decision::Pairs &pairs : part.decision->pairs[*part.condition]) {
    SmallVector<const Requirement *, 2> own;
    for (unsigned side : {0, 1})
      if (part.outcome.value_or(side) == side && !pairs[side].empty())
        own.push_back(&vectors[*std::ranges::min_element(
            pairs[side], {},
            [&](uint32_t number) { return rankOf(vectors[number]); })]);
    if (own.size() != (part.outcome ? 1 : 2))
      continue;
    if (isNearer(own.front(), own.back()))
      std::swap(own.front(), own.back());
    if (best.empty() ||
        std::ranges::lexicographical_compare(own, best, isNearer))
      best = own;
  }
  return best;
}

void explainInfeasible(Requirement &requirement, ArrayRef<Requirement> vectors,
                       const Requirement &example) {
  const DecisionPart &part = *requirement.part;
  size_t count = 0;
  for (uint32_t number : part.helpfulVectors()) {
    if (vectors[number].status != Status::Infeasible)
      continue;
    ++count;
    requirement.scope = std::max(requirement.scope, vectors[number].scope);
  }
  if (part.decision->conditions.size() == 1)
    return;
  std::string pattern = part.decision->pattern(*example.part->vector);
  requirement.reason =
      count == 1 ? fmt::format("it needs the vector {}, but {}", pattern,
                               example.reason)
                 : fmt::format(
                       "it needs one of {} vectors that cannot run. For {}, {}",
                       count, pattern, example.reason);
}

void settle(Requirement &requirement, ArrayRef<Requirement> vectors) {
  SmallVector<const Requirement *, 2> best =
      bestVectors(*requirement.part, vectors);
  requirement.missing.clear();
  if (best.empty()) {
    requirement.status = Status::Infeasible;
    requirement.reason =
        "a constant operand leaves it no effect on the outcome";
    return;
  }
  const Requirement &worst = *best.front();
  requirement.status = worst.status;
  requirement.reason = worst.reason;
  requirement.need = worst.need;
  requirement.whyOpen = worst.whyOpen;
  if (worst.status == Status::Infeasible)
    explainInfeasible(requirement, vectors, worst);
  for (const Requirement *vector : best)
    if (worst.status == Status::Open && vector->status == Status::Open) {
      requirement.missing.push_back(*vector->part->vector);
      if (vector->whyOpen != WhyOpen::Allowed)
        requirement.whyOpen = vector->whyOpen;
    }
}

/// Notes its tests, and which of them it cannot do without.
void addTests(Requirement &requirement, ArrayRef<Requirement> vectors,
              Coverage &coverage) {
  const DecisionPart &part = *requirement.part;
  std::vector<uint32_t> used;
  std::optional<SmallVector<TestId, 2>> vital;
  for (const Decision::Pairs &pairs : part.decision->pairs[*part.condition]) {
    std::array tests{testsOf(vectors, pairs[0]), testsOf(vectors, pairs[1])};
    if (part.outcome ? tests[*part.outcome].empty()
                     : tests[0].empty() || tests[1].empty())
      continue;
    SmallVector<TestId, 2> alone;
    for (unsigned side : {0, 1}) {
      if (part.outcome.value_or(side) != side)
        continue;
      append_range(used, pairs[side]);
      if (TestId test = *tests[side].begin();
          tests[side].size() == 1 && !is_contained(alone, test) &&
          (!vital || is_contained(*vital, test)))
        alone.push_back(test);
    }
    vital = alone;
  }
  requirement.tests = testsOf(vectors, used);
  for (TestId test : vital.value_or(SmallVector<TestId, 2>()))
    ++coverage.tests[test].coveredAlone;
}

} // namespace

IdList<TestId> testsOf(ArrayRef<Requirement> vectors,
                       ArrayRef<uint32_t> numbers) {
  if (numbers.size() == 1)
    return vectors[numbers.front()].tests;
  BitVector ran;
  for (uint32_t number : numbers)
    for (TestId test : vectors[number].tests) {
      ran.resize(std::max<size_t>(ran.size(), static_cast<size_t>(test) + 1));
      ran.set(static_cast<size_t>(test));
    }
  IdList<TestId> tests;
  for (unsigned test : ran.set_bits())
    tests.add(TestId{test});
  return tests;
}

std::vector<Requirement> listConditions(ArrayRef<Requirement> vectors,
                                        Criterion::Kind criterion) {
  std::vector<Requirement> all;
  for (const Requirement &vector : vectors) {
    // A function that is too complex may have its edge pairs instead.
    if (!vector.part)
      all.push_back(vector);
    if (!vector.part || vector.part->vector != 0U)
      continue;
    const Decision &decision = *vector.part->decision;
    for (auto [index, condition] : enumerate(decision.conditions)) {
      DecisionPart part = *vector.part;
      part.vector.reset();
      part.condition = index;
      Path place{condition.node.value_or(vector.path.front())};
      if (criterion == Criterion::UniqueCause) {
        all.push_back(
            {.path = place, .part = std::make_shared<DecisionPart>(part)});
        continue;
      }
      for (bool value : {true, false}) {
        part.outcome = condition.isTrueOn(0) == value ? 0 : 1;
        all.push_back(
            {.path = place, .part = std::make_shared<DecisionPart>(part)});
        if (condition.isBranched)
          all.back().path.push_back(condition.outcomes[*part.outcome].to);
      }
    }
  }
  return all;
}

ArrayRef<Requirement> vectorsOf(const Coverage &coverage, FunctionId function,
                                const DecisionPart &part) {
  const Coverage &basis = coverage.vectors ? *coverage.vectors : coverage;
  return basis.requirementsOf(function).slice(part.firstVector,
                                              part.decision->vectorCount());
}

Coverage conditionsOf(Coverage vectors, const Criterion &criterion) {
  auto listed = std::exchange(vectors.requirements, {});
  Coverage coverage = vectors;
  vectors.requirements = std::move(listed);
  coverage.criterion = criterion;
  coverage.vectors = std::make_shared<Coverage>(std::move(vectors));
  for (TestCoverage &test : coverage.tests)
    test.covered = test.coveredAlone = 0;
  for (FunctionId id : coverage.functions.ids()) {
    std::vector<Requirement> own =
        listConditions(coverage.vectors->requirementsOf(id), criterion.kind);
    coverage.functions[id].firstRequirement = coverage.requirements.size();
    coverage.functions[id].requirementCount = own.size();
    for (Requirement &requirement : own) {
      if (requirement.part)
        addTests(requirement, vectorsOf(coverage, id, *requirement.part),
                 coverage);
      for (TestId test : requirement.tests)
        ++coverage.tests[test].covered;
      coverage.requirements.add(std::move(requirement));
    }
  }
  settleConditions(coverage);
  return coverage;
}

void settleConditions(Coverage &coverage) {
  for (FunctionId id : coverage.functions.ids()) {
    for (Requirement &requirement : coverage.requirementsOf(id))
      if (requirement.status == Status::Open && requirement.part)
        settle(requirement, vectorsOf(coverage, id, *requirement.part));
    coverage.functions[id].deadNodes =
        coverage.vectors->functions[id].deadNodes;
    coverage.functions[id].nodes = coverage.vectors->functions[id].nodes;
  }
  coverage.recount();
}

BitVector helpfulVectors(const Coverage &coverage,
                         function_ref<bool(const Requirement &)> isWanted) {
  BitVector helpful(coverage.vectors->requirements.size());
  for (FunctionId id : coverage.functions.ids())
    for (const Requirement &requirement : coverage.requirementsOf(id))
      if (requirement.part && isWanted(requirement))
        for (uint32_t number : requirement.part->helpfulVectors())
          helpful.set(coverage.vectors->functions[id].firstRequirement +
                      requirement.part->firstVector + number);
  return helpful;
}

BitVector conditionsCoveredBy(const Coverage &coverage,
                              const BitVector &vectors) {
  BitVector covered;
  for (FunctionId id : coverage.functions.ids()) {
    for (auto [index, requirement] : enumerate(coverage.requirementsOf(id))) {
      const DecisionPart *part = requirement.part.get();
      size_t first = coverage.vectors->functions[id].firstRequirement +
                     (part ? part->firstVector : index);
      auto hasRun = [&](uint32_t number) { return vectors[first + number]; };
      covered.push_back(
          !part ? hasRun(0)
                : any_of(part->decision->pairs[*part->condition],
                         [&](const Decision::Pairs &pairs) {
                           return any_of(pairs[part->outcome.value_or(0)],
                                         hasRun) &&
                                  any_of(pairs[part->outcome.value_or(1)],
                                         hasRun);
                         }));
    }
  }
  return covered;
}

Coverage vectorsToAimAt(const Coverage &uniqueCause) {
  Coverage vectors = *uniqueCause.vectors;
  vectors.criterion.countsPairs = true;
  BitVector helpful =
      helpfulVectors(uniqueCause, [](const Requirement &condition) {
        return condition.status == Status::Open;
      });
  for (auto [index, vector] : enumerate(vectors.requirements))
    if (vector.status == Status::Open && !helpful[index])
      vector.status = Status::Excluded;
  vectors.recount();
  return vectors;
}

Totals uniqueCauseTotals(ArrayRef<Requirement> vectors,
                         function_ref<Status(const Requirement &)> statusOf) {
  std::vector<Requirement> supposed = vectors;
  for (auto [own, real] : zip(supposed, vectors))
    own.status = statusOf(real);
  Totals totals;
  for (Requirement &condition :
       listConditions(vectors, Criterion::UniqueCause)) {
    settle(condition,
           ArrayRef(supposed).drop_front(condition.part->firstVector));
    totals.count(condition.status);
  }
  return totals;
}

} // namespace covpath
