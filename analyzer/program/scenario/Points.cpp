// Reads the points of a query as people write them.

#include "scenario/Points.h"

#include "graph/Names.h"
#include "ir/Bitcode.h"
#include "scenario/Macros.h"
#include "scenario/Markers.h"
#include "scenario/Outcomes.h"
#include "scenario/Reach.h"
#include "source/Statements.h"
#include "support/Text.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using covpath::graph::Location;

namespace covpath::scenario {
namespace {

constexpr size_t maxPoints = 32, maxPointLength = 2000;
constexpr uint32_t maxCount = 1'000'000;

bool isCalled(const graph::SourceFile &file, StringRef name) {
  name.consume_front("./");
  return file.path == name || StringRef(file.path).ends_with("/" + name.str());
}

std::vector<FunctionId> functionsNamed(const graph::Project &project,
                                       StringRef name) {
  std::vector<FunctionId> found;
  auto [file, rest] = name.split(':');
  for (FunctionId id : project.functions.ids()) {
    const graph::Function &function = project.functions[id];
    StringRef own =
        !rest.starts_with(":") &&
                isCalled(project.files[function.location.file], file)
            ? rest
            : name;
    if (function.id == name || function.name == own ||
        is_contained(graph::Name(function.symbol).spellings(), own))
      found.push_back(id);
  }
  return found;
}

/// The lines of a function's own text.
iota_range<uint32_t> extentOf(const graph::Project &project,
                              const graph::Function &function) {
  const source::SourceText &text = *project.files[function.location.file].text;
  return seq_inclusive(function.location.line,
                       function.location.line == 0
                           ? 0
                           : source::endOfFunction(text, function.location.line,
                                                   function.lastLine()));
}

/// Without comments, and up to any backtick.
StringRef codeOn(const source::SourceText &text, uint32_t line) {
  source::Span span{text.tokenFrom(line, 1), text.tokenFrom(line + 1, 1) - 1};
  return span.empty() ? "" : text[span].take_until([](char letter) {
    return letter == '`' || letter == '\n';
  });
}

/// Those that are this text; or else those that hold it. Blanks do not count.
std::vector<uint32_t> linesWith(const graph::Project &project,
                                const graph::Function &function,
                                StringRef wanted) {
  auto packed = [](StringRef text) {
    return join(split(singleSpaced(text), ' '), "");
  };
  std::vector<uint32_t> equal, holding;
  for (uint32_t line : extentOf(project, function))
    if (std::string own =
            packed(codeOn(*project.files[function.location.file].text, line));
        !own.empty() && StringRef(own).contains(packed(wanted)))
      (own == packed(wanted) ? equal : holding).push_back(line);
  return equal.empty() ? holding : equal;
}

/// The nearest on each side.
std::string nearestLines(const graph::Project &project, const Location &line,
                         const std::set<uint32_t> &lines) {
  std::vector<std::string> texts;
  auto after = lines.upper_bound(line.line),
       before = lines.lower_bound(line.line);
  for (auto near :
       {before == lines.begin() ? lines.end() : std::prev(before), after})
    if (near != lines.end())
      texts.push_back(
          fmt::format("line {} (`{}`)", *near,
                      codeOn(*project.files[line.file].text, *near)));
  return texts.empty() ? "" : ". Try " + listText(texts, "or");
}

class Reader {
public:
  Reader(const store::Data &data, const graph::Project &project,
         FunctionId function)
      : data(data), project(project), subject(function) {}

  Expected<Point> read(StringRef text) {
    static const Regex pattern(
        R"(^(([^`]*):)?(([0-9]+)|`([^`]+)`(@([0-9]+)/([0-9]+))?)((\.([0-9]+))?( .*)?)$)");
    SmallVector<StringRef> groups;
    // A condition may hold a colon and a number, as a file and a line do.
    std::string spaced = join(split(text.trim(), "\xc2\xa0"), " ");
    size_t cut = StringRef(spaced).find(
        " if ", StringRef(spaced).count('`') > 1
                    ? spaced.find('`', spaced.find('`') + 1)
                    : 0);
    StringRef head = StringRef(spaced).substr(0, cut);
    if (spaced.size() > maxPointLength || !pattern.match(head, &groups))
      return failure("a point is [FILE:]LINE [true|false] [xN | xN..M | xN..] "
                     "[if EXPRESSION], in at most {} characters",
                     maxPointLength);
    Point point{spaced, spaced.substr(head.size() - groups[9].size())};
    COVPATH_TRY(groups[4].empty()
                    ? findText(groups[2], groups[5], numberIn(groups[7]),
                               numberIn(groups[8]), point.probe)
                    : findLine(groups[2], numberIn(groups[4]), point.probe));
    StringRef outcome = COVPATH_TRY(readCount(groups[12].trim(), point));
    COVPATH_TRY(readOutcome(numberIn(groups[11]), outcome, point));
    if (cut != StringRef::npos) {
      StringRef condition = StringRef(spaced).substr(cut + 4).trim();
      point.probe.condition = COVPATH_TRY(expandMacros(
          data, project, copyOf(point.probe.function).map, condition));
      if (point.probe.condition.empty())
        return failure("`if` needs a condition");
      point.meaning += fmt::format(" with `{}`", condition);
    }
    COVPATH_TRY(check(point));
    return point;
  }

  Expected<std::set<NodeId>> earlyExits() {
    const graph::Function &function = project.functions[subject];
    std::vector<NodeId> all = function.nodes.ids();
    // An operator may be a call in only some instances of a template.
    if (function.instances.size() > 1)
      return std::set(all.begin(), all.end());
    Function &code = *COVPATH_TRY(freshCode(subject));
    Marking marking(project, subject, code);
    Reach reach(Reach::withinModule);
    std::set<NodeId> nodes;
    for (const Instruction &instruction : instructions(code))
      if (reach.of(instruction).isOpen)
        nodes.merge(marking.nodesOf(*instruction.getParent()));
    return nodes;
  }

private:
  static uint32_t numberIn(StringRef digits) {
    uint32_t number = digits.empty() ? 0 : anyNumber - 1;
    to_integer(digits, number, 10);
    return number;
  }

  graph::CopyId copyOf(FunctionId id) const {
    return project.functions[id].copies.front();
  }

  Expected<Function *> freshCode(FunctionId id) {
    const store::Map &map = data.maps[copyOf(id).map];
    module = COVPATH_TRY(ir::readModule(map, context, /*needsTypes=*/true));
    return ir::findFunction(*module,
                            map.module.functions[copyOf(id).index].symbol);
  }

  Error findText(StringRef name, StringRef text, uint32_t which, uint32_t count,
                 Probe &probe) const {
    probe.function =
        name.empty() ? subject : COVPATH_TRY(findFunction(project, name));
    const graph::Function &function = project.functions[probe.function];
    std::vector<uint32_t> lines = linesWith(project, function, text);
    if (lines.empty())
      return failure("no line of {} has this text", function.name);
    if (count == 0 && lines.size() > 1)
      return failure(
          "{0} lines of {1} have this text. Say which, as in `{2}`@1/{0}",
          lines.size(), function.name, text);
    if (count != 0 && (lines.size() != count || which == 0 || which > count))
      return failure(
          "{} has this text on {}, so it is not clear which is meant",
          function.name, counted(lines.size(), "line"));
    probe.line = {function.location.file, lines[count == 0 ? 0 : which - 1]};
    return Error::success();
  }

  Error findLine(StringRef fileName, uint32_t line, Probe &probe) const {
    const graph::Function &own = project.functions[subject];
    if (own.location.line == 0)
      return failure("{} has no lines. Compile with -g", own.name);
    std::set<FileId> files;
    for (const graph::Function &function : project.functions)
      for (const Location &place : function.lines)
        if (fileName.empty() ? place.file == own.location.file
                             : isCalled(project.files[place.file], fileName))
          files.insert(place.file);
    if (files.size() != 1)
      return failure("{} measured file is called {}. {} is in {}",
                     files.empty() ? "no" : "more than one", fileName, own.name,
                     project.files[own.location.file].shown);
    probe.line = {*files.begin(), line};
    // The function itself comes first, and else the innermost.
    std::optional<std::tuple<bool, bool, uint32_t, FunctionId>> best;
    for (FunctionId id : project.functions.ids()) {
      const graph::Function &function = project.functions[id];
      bool hasCode = binary_search(function.lines, probe.line);
      if (hasCode || (function.location.file == probe.line.file &&
                      is_contained(extentOf(project, function), line)))
        best = std::max(best, {{hasCode, hasCode && id == subject,
                                function.location.line, id}});
    }
    probe.function = best ? std::get<FunctionId>(*best) : subject;
    return Error::success();
  }

  /// Returns what stands before it.
  static Expected<StringRef> readCount(StringRef words, Point &point) {
    static const Regex pattern(R"((^| )x([0-9]+)(\.\.([0-9]*))?$)");
    SmallVector<StringRef> groups;
    if (!pattern.match(words, &groups))
      return words;
    point.least = numberIn(groups[2]);
    point.most = groups[3].empty()   ? point.least
                 : groups[4].empty() ? anyNumber
                                     : numberIn(groups[4]);
    if (point.least > point.most)
      return failure("the least number of visits is more than the most");
    if ((point.most == anyNumber ? point.least : point.most) > maxCount)
      return failure("a count can be at most {}", maxCount);
    return words.drop_back(groups[0].size()).trim();
  }

  Error readOutcome(uint32_t number, StringRef outcome, Point &point) const {
    const Location &line = point.probe.line;
    const graph::Function &function = project.functions[point.probe.function];
    point.meaning = fmt::format(
        "`{}` runs", codeOn(*project.files[line.file].text, line.line));
    if (outcome.empty())
      return number == 0 ? Error::success()
                         : failure("a decision needs an outcome, such as true");
    static const Regex known(
        "^(true|false|default|fall through|(case|line|node) .*)$");
    if (!known.match(outcome))
      return failure(
          "'{}' is not understood. After the line come true or false, then xN, "
          "xN..M or xN.., and then `if` with a condition",
          outcome);
    if (decisionsOn(function, line).empty()) {
      std::set<uint32_t> lines;
      for (const graph::Node &node : function.nodes)
        if (node.edges.size() > 1 && node.decision.file == line.file)
          lines.insert(node.decision.line);
      return failure("{} decides nothing{}", function.lineName(line),
                     nearestLines(project, line, lines));
    }
    return setOutcome(project, number, outcome, point.probe)
        .moveInto(point.meaning);
  }

  /// Compiles it once.
  Error check(Point &point) {
    const Probe &probe = point.probe;
    Marking marking(project, probe.function,
                    *COVPATH_TRY(freshCode(probe.function)));
    if (!marking.positionOf(probe)) {
      std::set<uint32_t> lines;
      for (const Location &line : project.functions[probe.function].lines)
        if (line.file == probe.line.file)
          lines.insert(line.line);
      return failure("{}:{} has no code{}",
                     project.files[probe.line.file].shown, probe.line.line,
                     nearestLines(project, probe.line, lines));
    }
    point.footprint = marking.footprintOf(probe);
    return marking.add(probe);
  }

  const store::Data &data;
  const graph::Project &project;
  const FunctionId subject;
  LLVMContext context;
  std::unique_ptr<Module> module;
};

} // namespace

Expected<FunctionId> findFunction(const graph::Project &project,
                                  StringRef name) {
  std::vector<FunctionId> found = functionsNamed(project, name);
  if (found.size() == 1)
    return found.front();
  std::vector<std::string> choices;
  choices.reserve(project.functions.size());
  for (FunctionId id : found)
    choices.push_back(shellWord(nameOf(project, id)));
  if (!found.empty())
    return failure("'{}' matches {} functions. Name one: {}", name,
                   found.size(), shortList(choices, 5));
  for (const graph::SkippedFunction &skipped : project.skipped)
    if (skipped.name == name)
      return failure("{} has no graph: {}", name, skipped.reason);
  for (const graph::Function &function : project.functions)
    choices.push_back(graph::Name(function.symbol).qualified);
  auto nearest = std::ranges::min_element(choices, {}, [&](StringRef other) {
    return std::min(name.edit_distance(other),
                    name.edit_distance(other.rsplit("::").second.empty()
                                           ? other
                                           : other.rsplit("::").second));
  });
  return failure("no measured function is called '{}'{}", name,
                 choices.empty() ? "" : ". The nearest is " + *nearest);
}

std::string nameOf(const graph::Project &project, FunctionId id) {
  const graph::Function &function = project.functions[id];
  for (const std::string &name :
       {graph::Name(function.symbol).qualified, function.name,
        project.files[function.location.file].shown + ":" + function.name})
    if (functionsNamed(project, name) == std::vector{id})
      return name;
  return function.id;
}

Expected<Query> makeQuery(const store::Data &data,
                          const graph::Project &project, FunctionId function,
                          ArrayRef<std::string> points, bool isOrdered) {
  if (points.size() > maxPoints)
    return failure("a query can have at most {} points", maxPoints);
  Reader reader(data, project, function);
  Query query{function, {}, isOrdered, COVPATH_TRY(reader.earlyExits())};
  for (const std::string &text : points)
    if (Error error = reader.read(text).moveInto(query.points.emplace_back()))
      return failure("the point '{}': {}",
                     printable(StringRef(text).take_front(200)),
                     toString(std::move(error)));
  return query;
}

std::string anchoredText(const graph::Project &project, const Query &query,
                         const Point &point) {
  const Probe &probe = point.probe;
  const graph::Function &function = project.functions[probe.function];
  StringRef code =
      codeOn(*project.files[probe.line.file].text, probe.line.line);
  std::vector<uint32_t> lines = linesWith(project, function, code);
  auto own = find(lines, probe.line.line);
  if (probe.line.file != function.location.file || own == lines.end())
    return point.text;
  return fmt::format(
      "{}`{}`{}{}",
      query.isOwn(point) ? "" : nameOf(project, probe.function) + ":", code,
      lines.size() == 1
          ? ""
          : fmt::format("@{}/{}", own - lines.begin() + 1, lines.size()),
      point.rest);
}

std::vector<Probe> plainProbesOf(const graph::Project &project, FunctionId id) {
  const graph::Function &function = project.functions[id];
  std::vector<Probe> probes;
  auto add = [&](const Location &line, size_t number, StringRef outcome) {
    if (Probe probe{id, line};
        !errorToBool(setOutcome(project, number, outcome, probe).takeError()) &&
        !is_contained(probes, probe))
      probes.push_back(probe);
  };
  for (uint32_t number : extentOf(project, function)) {
    Location line{function.location.file, number};
    probes.push_back({id, line});
    for (auto [index, decision] : enumerate(decisionsOn(function, line)))
      for (const graph::Edge &edge : function.nodes[decision].edges) {
        add(line, 0, edge.outcome);
        add(line, index + 1, edge.outcome);
      }
  }
  return probes;
}

} // namespace covpath::scenario
