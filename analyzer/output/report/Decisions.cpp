// Shows the decisions of MC/DC, each with its table of vectors.

#include "report/Decisions.h"

#include "report/Json.h"
#include "report/Table.h"

using namespace llvm;

namespace covpath::report {
namespace {

constexpr size_t maxTables = 5, maxShownVectors = 32, maxNamedTests = 3;

std::string verdictOn(const Results &results, const Requirement &vector) {
  if (vector.status == Status::Open)
    return "no test";
  if (vector.status != Status::Covered)
    return vector.isJustified() ? "justified" : statusName(vector.status).str();
  std::vector<std::string> names(vector.tests.size());
  auto test = vector.tests.begin();
  for (size_t index = 0; index < std::min(names.size(), maxNamedTests);
       ++index, ++test)
    names[index] = results.tests[*test].name;
  return shortList(names, maxNamedTests);
}

void writeVectors(raw_ostream &out, const Results &results, FunctionId id,
                  ArrayRef<Requirement> vectors) {
  const Decision &decision = *vectors.front().part->decision;
  writeStyled(out, "Decision at " + printable(decision.place),
              Color::SAVEDCOLOR, /*bold=*/true);
  out << '\n';
  for (auto [index, condition] : enumerate(decision.conditions))
    out << fmt::format("  condition {}: {}\n", index + 1,
                       printable(condition.subject));
  std::vector<const Requirement *> rows =
      rowsOf(results.coverage, id, vectors, maxShownVectors);
  for (const Requirement *vector : rows)
    out << fmt::format("  {}  {:5}  {}\n",
                       decision.pattern(*vector->part->vector),
                       decision.vector(*vector->part->vector).result,
                       printable(verdictOn(results, *vector)));
  if (rows.size() < vectors.size())
    out << fmt::format("  ... and {} more that no test runs\n",
                       vectors.size() - rows.size());
  out << '\n';
}

} // namespace

std::vector<ArrayRef<Requirement>> decisionsIn(const Coverage &coverage,
                                               FunctionId id) {
  std::vector<ArrayRef<Requirement>> decisions;
  ArrayRef rest =
      (coverage.vectors ? *coverage.vectors : coverage).requirementsOf(id);
  for (; !rest.empty() && rest.front().part;
       rest = rest.drop_front(decisions.back().size()))
    decisions.push_back(
        rest.take_front(rest.front().part->decision->vectorCount()));
  return decisions;
}

std::vector<const Requirement *> rowsOf(const Coverage &coverage, FunctionId id,
                                        ArrayRef<Requirement> vectors,
                                        size_t most) {
  std::set<uint32_t> missing;
  for (const Requirement &one : vectors.size() > most
                                    ? coverage.requirementsOf(id)
                                    : ArrayRef<Requirement>())
    if (one.part->decision == vectors.front().part->decision)
      missing.insert(one.missing.begin(), one.missing.end());
  std::vector<const Requirement *> rows;
  for (auto [number, vector] : enumerate(vectors))
    if (vectors.size() <= most || vector.status == Status::Covered ||
        missing.contains(number))
      rows.push_back(&vector);
  return rows;
}

void writeDecisionTables(raw_ostream &out, const Results &results,
                         Detail detail) {
  std::vector<std::pair<FunctionId, ArrayRef<Requirement>>> shown;
  for (FunctionId id : results.project.functions.ids()) {
    std::set<const Decision *> open;
    for (const Requirement &requirement : results.coverage.requirementsOf(id))
      if (requirement.part && requirement.status == Status::Open &&
          results.coverage.functions[id].wasCalled)
        open.insert(requirement.part->decision.get());
    for (ArrayRef vectors : decisionsIn(results.coverage, id))
      if (const Decision *decision = vectors.front().part->decision.get();
          decision->conditions.size() > 1 &&
          (detail != Detail::Brief || open.contains(decision)))
        shown.emplace_back(id, vectors);
  }
  if (detail == Detail::Brief && shown.size() > maxTables)
    return;
  for (auto [id, vectors] : shown)
    writeVectors(out, results, id, vectors);
}

void writeDecisions(json::OStream &json, const Results &results,
                    FunctionId id) {
  writeObjects(
      json, "decisions", decisionsIn(results.coverage, id),
      [&](ArrayRef<Requirement> vectors) {
        const Decision &decision = *vectors.front().part->decision;
        writeObjects(json, "conditions", decision.conditions,
                     [&](const Decision::Condition &condition) {
                       writeCondition(json, condition);
                     });
        json.attribute("vector_count", vectors.size());
        std::vector<const Requirement *> rows =
            rowsOf(results.coverage, id, vectors);
        writeObjects(
            json, "vectors", make_pointee_range(rows),
            [&](const Requirement &vector) {
              json.attribute("vector", decision.pattern(*vector.part->vector));
              json.attribute("result",
                             decision.vector(*vector.part->vector).result);
              writeVerdict(json, vector, results.tests);
            });
      });
}

} // namespace covpath::report
