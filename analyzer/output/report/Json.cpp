// What all JSON outputs share.

#include "report/Json.h"

using namespace llvm;

namespace covpath::report {
namespace {

void writePair(json::OStream &json, const DefUse &pair) {
  auto writeEnd = [&](StringRef key, const DefUse::End &end) {
    json.attributeObject(key, [&] {
      json.attribute("node", static_cast<uint32_t>(end.node));
      json.attribute("line", numberOrNull(end.location.line));
      json.attribute("column", numberOrNull(end.location.column));
    });
  };
  json.attribute("variable", validUtf8(pair.variable));
  writeEnd("definition", pair.definition);
  writeEnd("use", pair.use);
}

void writePart(json::OStream &json, const DecisionPart &part,
               ArrayRef<uint32_t> missing) {
  const Decision &decision = *part.decision;
  const Decision::Condition &condition =
      decision.conditions[part.condition.value_or(0)];
  writeCondition(json, condition);
  json.attribute("conditions", decision.conditions.size());
  json.attribute("decision", part.index);
  if (part.vector)
    json.attribute("vector", decision.pattern(*part.vector));
  else
    json.attribute("position", *part.condition);
  if (part.outcome)
    json.attribute("outcome", condition.isTrueOn(*part.outcome));
  if (!missing.empty())
    writeList(json, "missing", missing,
              [&](uint32_t number) { json.value(decision.pattern(number)); });
}

} // namespace

void writeCondition(json::OStream &json, const Decision::Condition &condition) {
  json.attribute("line", numberOrNull(condition.location.line));
  json.attribute("column", numberOrNull(condition.location.column));
  json.attribute("condition", textOrNull(condition.text));
}

void writePath(json::OStream &json, const Requirement &requirement) {
  writeIds(json, "path", requirement.path);
  if (requirement.pair)
    writePair(json, *requirement.pair);
  if (requirement.part)
    writePart(json, *requirement.part,
              requirement.status == Status::Open ? ArrayRef(requirement.missing)
                                                 : ArrayRef<uint32_t>());
}

void writeVerdict(json::OStream &json, const Requirement &requirement,
                  const suite::Tests &tests) {
  json.attribute("status", statusName(requirement.status));
  writeList(json, "tests", requirement.tests,
            [&](TestId test) { json.value(StringRef(tests[test].name)); });
  if (requirement.status == Status::Infeasible) {
    json.attribute("reason", validUtf8(requirement.reason));
    json.attribute("scope", scopeName(requirement.scope));
  }
  if (requirement.isJustified())
    json.attribute("justification", validUtf8(requirement.reason));
  if (requirement.status != Status::Open)
    return;
  json.attribute("why_open", whyOpenName(requirement.whyOpen));
  if (requirement.need != format::Need::Nothing)
    json.attribute("needs", needName(requirement.need));
}

} // namespace covpath::report
