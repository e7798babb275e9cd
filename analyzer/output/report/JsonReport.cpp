// The report for programs. docs/json.md describes the fields.

#include "report/Decisions.h"
#include "report/Json.h"
#include "report/Summary.h"

using namespace llvm;

namespace covpath::report {
namespace {

class JsonReport {
public:
  JsonReport(json::OStream &json, const Results &results)
      : json(json), project(results.project), tests(results.tests),
        coverage(results.coverage) {}

  void write() {
    json.attribute("criterion", coverage.criterion.name);
    json.attribute("exact", coverage.isExact());
    writeTexts(json, "caveats", caveatsOf(coverage, tests));
    json.attribute("proofs_pending", coverage.proofsPending());
    json.attribute("root", validUtf8(project.files.root()));
    writeObjects(json, "skipped", coverage.skipped, [&](const auto &skipped) {
      json.attribute("name", validUtf8(skipped.name));
      writePlace(skipped.location);
      json.attribute("reason", validUtf8(skipped.reason));
    });
    auto writeFile = [&](FileId file) {
      json.value(validUtf8(project.files[file].shown));
    };
    writeList(json, "test_code", project.testFiles, writeFile);
    writeList(json, "side_code", project.sideFiles, writeFile);
    writeObjects(json, "unreached_lines", coverage.unreachedLines,
                 [&](const auto &line) { writePlace(line.location); });
    writeTexts(json, "faulty_justifications",
               make_second_range(coverage.faultyJustifications));
    writeTexts(json, "damage", coverage.damage);
    if (project.changes)
      json.attributeObject("diff", [&] {
        json.attribute("revision", validUtf8(project.changes->revision()));
        writeTexts(json, "tests", coveringTests({project, tests, coverage}));
      });
    else
      json.attribute("diff", nullptr);
    writeTotals(json, coverage.totals);
    writeObjects(json, "tests", tests.ids(), [&](TestId id) { writeTest(id); });
    std::vector<FunctionId> measured = project.functions.ids();
    std::erase_if(measured, [&](FunctionId id) {
      return coverage.functions[id].isSkipped;
    });
    writeObjects(json, "functions", measured,
                 [&](FunctionId id) { writeFunction(id); });
  }

private:
  void writePlace(const graph::Location &location) {
    json.attribute("file", validUtf8(project.files[location.file].shown));
    json.attribute("line", numberOrNull(location.line));
  }

  /// Names the file only where it is not the function's.
  void writeLine(const graph::Function &function,
                 const graph::Location &location) {
    if (location.file != function.location.file)
      writePlace(location);
    else
      json.attribute("line", numberOrNull(location.line));
  }

  void writeTest(TestId id) {
    json.attribute("name", tests[id].name);
    json.attribute("program", textOrNull(tests[id].program));
    const suite::Test &test = tests[id];
    json.attribute(
        "outcome",
        textOrNull(test.outcome ? suite::outcomeName(*test.outcome) : ""));
    writeMillionths(json, "seconds", test.microseconds);
    json.attribute("covered", coverage.tests[id].covered);
    json.attribute("stale", coverage.tests[id].isStale);
  }

  void writeGraph(const graph::Function &function) {
    writeObjects(json, "nodes", function.nodes.ids(), [&](NodeId id) {
      const graph::Node &node = function.nodes[id];
      json.attribute("id", static_cast<uint32_t>(id));
      writeLine(function, node.location);
      json.attribute("column", numberOrNull(node.location.column));
      json.attribute("condition", textOrNull(node.condition));
      if (node.edges.size() > 1) {
        json.attribute("condition_line", numberOrNull(node.decision.line));
        json.attribute("condition_column", numberOrNull(node.decision.column));
      }
      if (node.isEntry)
        json.attribute("entry", true);
    });
    writeList(json, "edges", function.nodes.ids(), [&](NodeId from) {
      for (const graph::Edge &edge : function.nodes[from].edges)
        json.value(
            {static_cast<uint32_t>(from), static_cast<uint32_t>(edge.to)});
    });
    writeList(json, "outcomes", function.nodes, [&](const graph::Node &node) {
      for (const graph::Edge &edge : node.edges)
        json.value(textOrNull(edge.outcome));
    });
  }

  void writeFunction(FunctionId id) {
    const graph::Function &function = project.functions[id];
    json.attribute("id", function.id);
    json.attribute("name", validUtf8(function.name));
    writeTexts(json, "instances", function.instances);
    writePlace(function.location);
    writeTotals(json, coverage.functions[id].totals);
    if (function.copies.empty())
      json.attribute("unused", true);
    writeGraph(function);
    if (coverage.criterion.kind == Criterion::DefUse)
      writeTexts(json, "untracked_variables", coverage.functions[id].untracked);
    writeObjects(json, "dead_code", coverage.functions[id].deadNodes,
                 [&](const auto &dead) {
                   json.attribute("node", static_cast<uint32_t>(dead.node));
                   writeLine(function, function.nodes[dead.node].location);
                   json.attribute("reason", validUtf8(dead.reason));
                   json.attribute("scope", scopeName(dead.scope));
                 });
    writeObjects(json, "lines", coverage.functions[id].lines,
                 [&](const LineCoverage &line) {
                   writeLine(function, line.location);
                   json.attribute("status", statusName(line.status));
                 });
    if (coverage.criterion.isAboutDecisions())
      writeDecisions(json, {project, tests, coverage}, id);
    writeObjects(json, "requirements", coverage.requirementsOf(id),
                 [&](const Requirement &requirement) {
                   writePath(json, requirement);
                   writeVerdict(json, requirement, tests);
                   if (coverage.functions[id].mayHaveRun(requirement))
                     json.attribute("may_have_run", true);
                 });
  }

  json::OStream &json;
  const graph::Project &project;
  const suite::Tests &tests;
  const Coverage &coverage;
};

} // namespace

void writeJson(raw_ostream &out, const Results &results) {
  writeDocument(
      out, [&](json::OStream &json) { JsonReport(json, results).write(); });
}

} // namespace covpath::report
