// The data of a function's page.

#include "html/FunctionData.h"

#include "draw/Dot.h"
#include "html/TestSets.h"
#include "report/Decisions.h"
#include "report/Json.h"
#include "report/Sentences.h"
#include "source/Statements.h"

#include "llvm/ADT/UniqueVector.h"

using namespace llvm;
using namespace covpath::report;
using covpath::graph::Location;

namespace covpath::html {
namespace {

/// A path with more nodes is listed by its lines, and not as a sentence.
constexpr size_t maxNarratedNodes = 4;

/// The lines that a page shows: the function's text, and then any other line
/// with code of it, such as a default member initialiser.
class Rows {
public:
  Rows(const graph::Project &project, const graph::Function &function)
      : start(function.location) {
    uint32_t last = function.lastLine();
    const source::SourceText &text = *project.files[start.file].text;
    if (start.line != 0)
      last = source::endOfFunction(text, start.line, last);
    // A forged map must not make up lines without end.
    last = std::min(last, text.lineCount());
    for (uint32_t line = start.line; line != 0 && line <= last; ++line)
      all.push_back({start.file, line});
    ownCount = all.size();
    for (const Location &line : function.lines)
      if (!isOwn(line))
        all.push_back(line);
  }

  /// -1 if the line is not shown.
  int64_t of(const Location &place) const {
    if (isOwn(place))
      return place.line - start.line;
    ArrayRef others = ArrayRef(all).drop_front(ownCount);
    const Location *found = find(others, Location{place.file, place.line});
    return found == others.end() ? -1 : found - all.data();
  }

  std::vector<Location> all;

private:
  bool isOwn(const Location &place) const {
    return place.file == start.file && place.line >= start.line &&
           place.line - start.line < ownCount;
  }

  Location start;
  size_t ownCount = 0;
};

void writeSourceRows(json::OStream &json, const Results &results, FunctionId id,
                     const Rows &rows) {
  const graph::Function &function = results.project.functions[id];
  std::map<FileId, LineTable> tables = linesOf(results, id);
  TestSets sets;
  writeList(json, "rows", rows.all, [&](const Location &line) {
    const graph::SourceFile &file = results.project.files[line.file];
    auto facts = tables[line.file].find(line.line);
    bool hasCode = facts != tables[line.file].end();
    json::Array row{line.line, validUtf8(file.text->line(line.line).rtrim()),
                    hasCode ? stateOf(facts->second) : "",
                    hasCode ? sets.indexOf(facts->second.tests)
                            : sets.indexOf({})};
    if (line.file != function.location.file)
      row.emplace_back(printable(file.shown));
    json.value(std::move(row));
  });
  sets.write(json);
}

void writeLayout(json::OStream &json, const draw::Layout &layout) {
  json.attribute("width", layout.width);
  json.attribute("height", layout.height);
  writeList(json, "boxes", layout.nodes, [&](const draw::Layout::Box &box) {
    json.value({box.x, box.y, box.width, box.height});
  });
  writeList(json, "curves", layout.edges,
            [&](const draw::Layout::Curve &curve) {
              json.value({curve.from, curve.to, curve.labelX, curve.labelY,
                          json::Array(curve.points)});
            });
}

/// The requirements of one function under one criterion.
class ListWriter {
public:
  ListWriter(json::OStream &json, const Results &results, FunctionId id)
      : json(json), coverage(results.coverage), id(id),
        rows(results.project, results.project.functions[id]),
        narrator(results.project.functions[id]) {}

  void write() {
    writeList(json, "list", coverage.requirementsOf(id),
              [&](const Requirement &requirement) {
                json.array([&] { writeRequirement(requirement); });
              });
    writeObjects(
        json, "decisions", decisionsIn(coverage, id),
        [&](ArrayRef<Requirement> vectors) { writeDecision(vectors); });
    testSets.write(json);
    writeList(json, "reasons", reasons,
              [&](StringRef text) { json.value(printable(text)); });
    writeTexts(json, "untracked", coverage.functions[id].untracked);
  }

private:
  void writeStatus(const Requirement &requirement) {
    constexpr int firstNeed = static_cast<int>(WhyOpen::Crashed),
                  mayHaveRun =
                      firstNeed + static_cast<int>(format::Need::Last) + 1;
    json.value(static_cast<int>(requirement.status));
    if (requirement.status == Status::Covered)
      json.value(testSets.indexOf(&requirement.tests));
    else if (requirement.status != Status::Open)
      json.value(reasons.insert(requirement.reason) - 1);
    else if (coverage.functions[id].mayHaveRun(requirement))
      json.value(mayHaveRun);
    else if (requirement.need != format::Need::Nothing)
      json.value(firstNeed + static_cast<int>(requirement.need));
    else
      json.value(static_cast<int>(requirement.whyOpen));
  }

  void writeRequirement(const Requirement &requirement) {
    writeStatus(requirement);
    const Path &path = requirement.path;
    size_t shared = std::ranges::mismatch(path, previous).in1 - path.begin();
    previous = path;
    json.value(shared);
    json.array([&] {
      for (NodeId node : drop_begin(path, shared))
        json.value(static_cast<uint32_t>(node));
    });
    if (path.size() > maxNarratedNodes && !requirement.part)
      return;
    Sentence sentence = narrator.describe(requirement);
    json.value(sentence.location.line);
    json.value(printable(sentence.text));
    if (const DefUse *pair = requirement.pair.get())
      json.value({printable(pair->variable), rows.of(pair->definition.location),
                  pair->definition.location.column, rows.of(pair->use.location),
                  pair->use.location.column});
    if (const DecisionPart *part = requirement.part.get()) {
      json.value(nullptr);
      json.value({part->index, part->condition,
                  requirement.status == Status::Open
                      ? json::Array(requirement.missing)
                      : json::Array(),
                  part->vector.value_or(part->outcome.value_or(0))});
    }
  }

  void writeDecision(ArrayRef<Requirement> vectors) {
    const Decision &decision = *vectors.front().part->decision;
    writeList(json, "conditions", decision.conditions,
              [&](const Decision::Condition &condition) {
                json.value(printable(condition.subject));
              });
    std::vector<const Requirement *> shown = rowsOf(coverage, id, vectors);
    json.attribute("hidden", vectors.size() - shown.size());
    writeList(json, "vectors", make_pointee_range(shown),
              [&](const Requirement &vector) {
                json.array([&] {
                  json.value(*vector.part->vector);
                  json.value(decision.pattern(*vector.part->vector));
                  json.value(decision.vector(*vector.part->vector).result);
                  writeStatus(vector);
                });
              });
  }

  json::OStream &json;
  const Coverage &coverage;
  const FunctionId id;
  const Rows rows;
  const Narrator narrator;
  TestSets testSets;
  UniqueVector<StringRef> reasons;
  ArrayRef<NodeId> previous;
};

} // namespace

void writeFunctionFields(json::OStream &json, const Results &results,
                         FunctionId id,
                         const std::optional<draw::Layout> &layout) {
  const graph::Function &function = results.project.functions[id];
  Rows rows(results.project, function);
  writeList(json, "instances", function.instances,
            [&](StringRef name) { json.value(printable(name)); });
  writeSourceRows(json, results, id, rows);
  writeObjects(json, "nodes", function.nodes.ids(), [&](NodeId number) {
    const graph::Node &node = function.nodes[number];
    draw::Label label = draw::labelOf(function, number);
    json.attribute("place", label.place);
    json.attribute("code", label.code);
    json.attribute("line", node.shownAt().line);
    json.attribute("decision",
                   node.edges.size() > 1 ? rows.of(node.decision) : -1);
    writeList(json, "rows",
              node.jump ? ArrayRef(*node.jump) : ArrayRef(node.lines),
              [&](const Location &line) { json.value(rows.of(line)); });
    writeList(json, "edges", node.edges, [&](const graph::Edge &edge) {
      json.value({static_cast<uint32_t>(edge.to), draw::labelOf(edge),
                  printable(edge.clause)});
    });
  });
  if (layout)
    json.attributeObject("layout", [&] { writeLayout(json, *layout); });
}

void writeRequirementList(json::OStream &json, const Results &results,
                          FunctionId id) {
  json.object([&] { ListWriter(json, results, id).write(); });
}

} // namespace covpath::html
