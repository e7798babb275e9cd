// The answer to a query as text, as JSON and as a drawing.

#include "query/QueryReport.h"

#include "draw/Dot.h"
#include "report/Json.h"
#include "report/Sentences.h"
#include "report/Table.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace covpath::report;
using covpath::scenario::Point;

namespace covpath::query {
namespace {

constexpr size_t maxShownTests = 8, maxShownWitnesses = 10;

using Projection = std::map<Arc, Standing>;

Color colorOf(Standing standing) {
  return std::array{Color::GREEN, Color::RED,
                    Color::YELLOW}[static_cast<size_t>(standing)];
}

std::string countText(const Point &point) {
  auto times = [](uint32_t count) {
    return count == 1 ? "once" : counted(count, "time");
  };
  if (point.most == scenario::anyNumber)
    return point.least == 0 ? "any number of times"
                            : "at least " + times(point.least);
  if (point.least == point.most)
    return point.most == 0 ? "never" : "exactly " + times(point.most);
  return fmt::format("{} to {} times", point.least, point.most);
}

std::string pointText(const graph::Project &project, const Point &point) {
  return printable(fmt::format("{}: {}, {}",
                               placeText(project.files, point.probe.line),
                               point.meaning, countText(point)));
}

std::string reasonText(const graph::Project &project, const Answer &answer) {
  const Conflict &conflict = *answer.conflict;
  const graph::Function &function = project.functions[answer.query.function];
  auto numbers = map_to_vector(
      conflict.points, [](size_t point) { return std::to_string(point + 1); });
  auto lines = map_to_vector(conflict.lines, [&](uint32_t line) {
    return fmt::format(
        "line {} (`{}`)", line,
        project.files[function.location.file].text->line(line).trim());
  });
  std::string what = numbers.empty()
                         ? "come to an end"
                         : fmt::format("satisfy {} {}{}",
                                       numbers.size() == 1 ? "point" : "points",
                                       listText(numbers),
                                       conflict.needsOrder  ? " in this order"
                                       : numbers.size() > 1 ? " together"
                                                            : "");
  if (conflict.isInGraph)
    return fmt::format("No path through the graph can {}.", what);
  return printable(lines.empty() ? fmt::format("No call can {}.", what)
                                 : fmt::format("No call can {}, because of {}.",
                                               what, shortList(lines, 8)));
}

/// A node is as possible as its best edge.
Standing standingOf(NodeId node, const Answer &answer,
                    const Projection &projection) {
  Standing best = node == NodeId{0} ? answer.verdict() : Standing::Impossible;
  for (auto [arc, standing] : projection)
    if ((arc.first == node || arc.second == node) &&
        standing != Standing::Impossible && best != Standing::Possible)
      best = standing;
  return best;
}

/// The recorded calls that take an edge which no witness does.
std::vector<std::pair<TestId, Witness>> neededCalls(const Answer &answer) {
  Arcs shown;
  for (const Witness &witness : answer.witnesses)
    shown.insert(witness.arcs.begin(), witness.arcs.end());
  std::vector<std::pair<TestId, Witness>> calls = answer.recorded.calls;
  std::erase_if(calls, [&](const auto &call) {
    return !answer.witnesses.empty() &&
           std::ranges::includes(shown, call.second.arcs);
  });
  return calls;
}

template <typename Range>
std::vector<std::string> namesOf(const Subject &subject, const Range &tests) {
  std::vector<std::string> names;
  names.reserve(llvm::size(tests));
  for (TestId test : tests)
    names.push_back(subject.tests[test].name);
  return names;
}

void writeTests(raw_ostream &out, const Subject &subject,
                const Recorded &recorded, StringRef indent) {
  size_t count = recorded.tests.size();
  out << indent
      << (count == 0 ? recorded.unchecked.empty()
                           ? "No recorded test satisfies it."
                           : "No recorded test is known to satisfy it."
                     : printable(fmt::format(
                           "{} it: {}",
                           counted(count, "recorded test") +
                               (count == 1 ? " satisfies" : " satisfy"),
                           shortList(namesOf(subject, recorded.tests),
                                     maxShownTests))))
      << '\n';
  std::map<StringRef, std::vector<TestId>> byReason;
  for (const auto &[test, reason] : recorded.unchecked)
    byReason[reason].push_back(test);
  for (const auto &[reason, tests] : byReason)
    out << indent
        << printable(fmt::format(
               "{} may, but {}: {}",
               counted(tests.size(), count == 0 ? "test" : "other test"),
               reason, shortList(namesOf(subject, tests), maxShownTests)))
        << '\n';
}

void writeDecisions(raw_ostream &out, const Subject &subject,
                    const Answer &answer, const Projection &projection) {
  const graph::Function &function =
      subject.project.functions[answer.query.function];
  std::vector<NodeId> nodes = function.nodes.ids();
  std::ranges::stable_sort(
      nodes, {}, [&](NodeId id) { return function.nodes[id].decision; });
  size_t unreached = 0;
  for (NodeId id : nodes) {
    const graph::Node &node = function.nodes[id];
    if (node.edges.size() < 2 ||
        (standingOf(id, answer, projection) == Standing::Impossible &&
         ++unreached != 0))
      continue;
    out << fmt::format("{:>6}  {}:", node.decision.line,
                       printable(node.subject));
    ListSeparator comma(",");
    for (const graph::Edge &edge : node.edges) {
      out << comma << ' ' << printable(edge.outcome) << ' ';
      Standing standing = projection.at({id, edge.to});
      writeStyled(out, nameOf(standing), colorOf(standing));
    }
    out << '\n';
  }
  if (unreached != 0)
    out << fmt::format("        {} cannot be reached\n",
                       counted(unreached, "other decision"));
}

void writeWitnesses(raw_ostream &out, const Answer &answer) {
  out << (answer.witnesses.empty() ? "" : "\nWitnesses\n");
  for (const Witness &witness :
       ArrayRef(answer.witnesses).take_front(maxShownWitnesses)) {
    for (auto [index, line] : enumerate(witness.lines))
      out << (index == 0 ? "  - " : "    ") << printable(line) << '\n';
  }
  if (answer.witnesses.size() > maxShownWitnesses)
    out << fmt::format("    and {} more, which --format json lists\n",
                       answer.witnesses.size() - maxShownWitnesses);
}

void writeRecorded(json::OStream &json, const Subject &subject,
                   const Recorded &recorded) {
  writeTexts(json, "tests", namesOf(subject, recorded.tests));
  writeObjects(json, "unchecked_tests", recorded.unchecked,
               [&](const auto &entry) {
                 json.attribute("test", subject.tests[entry.first].name);
                 json.attribute("reason", entry.second);
               });
}

void writeWitness(json::OStream &json, const Witness &witness) {
  json.attribute("input", witness.input);
  json.attribute("code", textOrNull(join(witness.lines, "\n")));
  writeIds(json, "path", witness.path);
  writeObjects(json, "causes", witness.causes,
               [&](const scenario::Cause &cause) {
                 json.attribute("variable", validUtf8(cause.variable));
                 json.attribute("defined", cause.defined);
                 json.attribute("used", cause.used);
                 json.attribute("passed_in", cause.isPassedIn);
               });
}

} // namespace

void writeText(raw_ostream &out, const Subject &subject, const Answer &answer) {
  const graph::Project &project = subject.project;
  const graph::Function &function = project.functions[answer.query.function];
  out << printable(function.name) << ": ";
  writeStyled(out, nameOf(answer.verdict()), colorOf(answer.verdict()),
              /*bold=*/true);
  out << '\n';
  for (auto [index, point] : enumerate(answer.query.points))
    out << fmt::format("{:>4}. {}{}\n", index + 1,
                       answer.query.predecessorOf(index) ? "then " : "",
                       pointText(project, point));
  if (answer.verdict() == Standing::Impossible) {
    out << '\n' << reasonText(project, answer) << '\n';
    return;
  }
  Projection projection = answer.projection(project);
  auto count = [&](Standing standing) {
    return llvm::count(make_second_range(projection), standing);
  };
  out << fmt::format("\nEdges: {} possible, {} impossible, {} unknown\n",
                     count(Standing::Possible), count(Standing::Impossible),
                     count(Standing::Unknown));
  writeDecisions(out, subject, answer, projection);
  if (answer.verdict() == Standing::Unknown || count(Standing::Unknown) != 0)
    out << "What is unknown has neither a witness nor a proof. It may need "
           "more time, other values in globals, or a call that crashes.\n";
  writeWitnesses(out, answer);
  writeTests(out << '\n', subject, answer.recorded, "");
}

void writeFields(json::OStream &json, const Subject &subject,
                 const Answer &answer) {
  const graph::Project &project = subject.project;
  const graph::Function &function = project.functions[answer.query.function];
  Projection projection = answer.projection(project);
  Arcs covered;
  for (const Requirement &edge :
       subject.edges.requirementsOf(answer.query.function))
    if (edge.status == Status::Covered)
      covered.emplace(edge.path.front(), edge.path.back());
  json.attribute("function", validUtf8(function.name));
  json.attribute("verdict", nameOf(answer.verdict()));
  json.attribute("ordered", answer.query.isOrdered);
  writeObjects(json, "points", answer.query.points, [&](const Point &point) {
    json.attribute("text", validUtf8(point.text));
    json.attribute("file",
                   validUtf8(project.files[point.probe.line.file].shown));
    json.attribute("line", point.probe.line.line);
    json.attribute("meaning", printable(point.meaning));
  });
  bool isImpossible = answer.verdict() == Standing::Impossible;
  writeIds(json, "conflict",
           isImpossible ? answer.conflict->points : std::vector<size_t>());
  json.attribute("reason",
                 textOrNull(isImpossible && answer.conflict->isExplained
                                ? reasonText(project, answer)
                                : ""));
  writeRecorded(json, subject, answer.recorded);
  writeObjects(json, "nodes", function.nodes.ids(), [&](NodeId id) {
    json.attribute("id", static_cast<uint32_t>(id));
    json.attribute("line", numberOrNull(function.nodes[id].location.line));
    json.attribute("status", nameOf(standingOf(id, answer, projection)));
  });
  writeObjects(json, "edges", projection, [&](const auto &entry) {
    json.attribute("from", static_cast<uint32_t>(entry.first.first));
    json.attribute("to", static_cast<uint32_t>(entry.first.second));
    json.attribute("status", nameOf(entry.second));
    json.attribute("covered", covered.contains(entry.first));
  });
  json.attributeArray("witnesses", [&] {
    for (const Witness &witness : answer.witnesses)
      json.object([&] { writeWitness(json, witness); });
    for (const auto &call : neededCalls(answer))
      json.object([&] {
        json.attribute("test", subject.tests[call.first].name);
        writeWitness(json, call.second);
      });
  });
  writeTexts(json, "notes", answer.notes);
}

std::string dotOf(const Subject &subject, const Answer &answer) {
  Projection projection = answer.projection(subject.project);
  auto lookOf = [](Standing standing) {
    return draw::Look{std::array{Status::Covered, Status::Infeasible,
                                 Status::Open}[static_cast<size_t>(standing)],
                      nameOf(standing)};
  };
  return draw::colouredDot(
      subject.project, answer.query.function,
      "solid: possible, dotted: impossible, dashed: unknown",
      [&](ArrayRef<NodeId> path) {
        return lookOf(path.size() == 1 ? standingOf(path[0], answer, projection)
                                       : projection.at({path[0], path[1]}));
      });
}

void writeText(raw_ostream &out, const Subject &subject, const Traced &traced) {
  size_t met = 0;
  for (const auto &[saved, recorded] : traced) {
    bool isMet = !recorded.tests.empty();
    met += isMet ? 1 : 0;
    writeStyled(out, isMet ? "tested" : "untested",
                isMet ? Color::GREEN : Color::RED);
    out << ": " << printable(saved.name) << '\n';
    writeTests(out, subject, recorded, "    ");
  }
  out << fmt::format("{} of {} {} a test\n", met,
                     counted(traced.size(), "scenario"),
                     traced.size() == 1 ? "has" : "have");
}

void writeFields(json::OStream &json, const Subject &subject,
                 const Traced &traced) {
  writeObjects(json, "queries", traced, [&](const auto &entry) {
    json.attribute("name", validUtf8(entry.first.name));
    json.attribute(
        "function",
        validUtf8(subject.project.functions[entry.first.query.function].name));
    writeRecorded(json, subject, entry.second);
  });
}

} // namespace covpath::query
