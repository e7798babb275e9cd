// The data of a function's page.

#include "html/FunctionData.h"

#include "draw/Dot.h"
#include "report/Json.h"
#include "report/Sentences.h"
#include "source/Statements.h"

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
  writeList(json, "rows", rows.all, [&](const Location &line) {
    const graph::SourceFile &file = results.project.files[line.file];
    auto code = lower_bound(function.lines, line);
    StringRef state;
    if (code != function.lines.end() && *code == line) {
      size_t index = code - function.lines.begin();
      state = results.coverage.functions[id].ranLines[index] ? "covered"
              : file.exclusions.lines.contains(line.line)    ? "excluded"
                                                             : "open";
    }
    json::Array row{line.line, validUtf8(file.text->line(line.line).rtrim()),
                    state};
    if (line.file != function.location.file)
      row.emplace_back(printable(file.shown));
    json.value(std::move(row));
  });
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

/// Numbers distinct values in order of first use.
template <typename T> class Pool {
public:
  size_t indexOf(const T &value) {
    auto [found, isNew] = indices.try_emplace(value, values.size());
    if (isNew)
      values.push_back(&value);
    return found->second;
  }

  std::vector<const T *> values;

private:
  std::map<std::reference_wrapper<const T>, size_t, std::less<T>> indices;
};

} // namespace

void writeTestRuns(json::OStream &json, const IdList<TestId> &tests) {
  std::vector<uint32_t> runs;
  uint32_t next = 0;
  for (TestId test : tests) {
    auto id = static_cast<uint32_t>(test);
    if (runs.empty() || id != next)
      runs.insert(runs.end(), {id - next, 0});
    ++runs.back();
    next = id + 1;
  }
  json.value(json::Array(runs));
}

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
    draw::Label label = draw::labelOf(results.project, function, number);
    json.attribute("place", label.place);
    json.attribute("code", label.code);
    json.attribute("line", node.location.line);
    json.attribute("decision",
                   node.edges.size() > 1 ? rows.of(node.decision) : -1);
    writeList(json, "rows", node.lines,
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
  const graph::Function &function = results.project.functions[id];
  Rows rows(results.project, function);
  Narrator narrator(function);
  Pool<IdList<TestId>> testSets;
  Pool<std::string> reasons;
  ArrayRef<NodeId> previous;
  auto writeOne = [&](const Requirement &requirement) {
    const Path &path = requirement.path;
    json.value(static_cast<int>(requirement.status));
    if (requirement.status == Status::Covered)
      json.value(testSets.indexOf(requirement.tests));
    else if (requirement.status == Status::Infeasible)
      json.value(reasons.indexOf(requirement.reason));
    else if (requirement.need != format::Need::Nothing)
      json.value(static_cast<int>(WhyOpen::Crashed) +
                 static_cast<int>(requirement.need));
    else
      json.value(static_cast<int>(requirement.whyOpen));
    size_t shared = std::ranges::mismatch(path, previous).in1 - path.begin();
    previous = path;
    json.value(shared);
    json.array([&] {
      for (NodeId node : drop_begin(path, shared))
        json.value(static_cast<uint32_t>(node));
    });
    if (path.size() > maxNarratedNodes)
      return;
    Sentence sentence = narrator.describe(requirement);
    json.value(sentence.location.line);
    json.value(printable(sentence.text));
    if (const DefUse *pair = requirement.pair.get())
      json.value({printable(pair->variable), rows.of(pair->definition.location),
                  pair->definition.location.column, rows.of(pair->use.location),
                  pair->use.location.column});
  };
  json.object([&] {
    writeList(json, "list", results.coverage.requirementsOf(id),
              [&](const Requirement &requirement) {
                json.array([&] { writeOne(requirement); });
              });
    writeList(json, "testSets", testSets.values,
              [&](const auto *tests) { writeTestRuns(json, *tests); });
    writeList(json, "reasons", reasons.values,
              [&](const std::string *text) { json.value(printable(*text)); });
    writeTexts(json, "untracked", results.coverage.functions[id].untracked);
  });
}

} // namespace covpath::html
