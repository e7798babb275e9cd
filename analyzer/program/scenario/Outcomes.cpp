// Finds the edges that stand for an outcome of a line.
//
// A condition with `&&` or `||` is several decisions. The edges that leave them
// give its outcome.

#include "scenario/Outcomes.h"

#include "support/Text.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using covpath::source::SourceText;
using covpath::source::Span;

namespace covpath::scenario {
namespace {

bool isTwoWay(const graph::Node &node) {
  return node.edges.size() == 2 &&
         is_contained({"true", "false"}, node.edges[0].outcome);
}

/// What stands between the semicolons of a `for`. The head of another statement
/// stays whole.
Span testIn(const SourceText &text, Span head) {
  SmallVector<ptrdiff_t> semicolons;
  for (ptrdiff_t at = head.first; at <= head.last;
       at = std::max(at, text.partner(at).value_or(at)) + 1)
    if (text[at].text == ";")
      semicolons.push_back(at);
  if (semicolons.empty())
    return head;
  return {semicolons[0] + 1,
          semicolons.size() > 1 ? semicolons[1] - 1 : head.last};
}

/// What stands before a `?`, as far back as binds more tightly.
Span testBefore(const SourceText &text, ptrdiff_t sign) {
  auto stops = [](StringRef word) {
    return is_contained({"", "(", "[", "{", "}", ",", ";", ":", "?", "return",
                         "else", "do"},
                        word) ||
           (word.ends_with("=") &&
            !is_contained({"==", "!=", "<=", ">="}, word));
  };
  ptrdiff_t first = sign;
  while (!stops(text[first - 1].text)) {
    ptrdiff_t next =
        std::min(first - 1, text.partner(first - 1).value_or(first));
    if (is_contained({"if", "while", "for"}, text[next - 1].text))
      break;
    first = next;
  }
  return {first, sign - 1};
}

class Condition {
public:
  Condition(const graph::Function &function, const SourceText &text,
            FileId file)
      : function(function), text(text), file(file) {}

  /// Looks for the line's first `if`, loop or `?:` that has decisions.
  bool find(uint32_t line, NodeId firstOnLine) {
    ptrdiff_t start = tokenOf(firstOnLine);
    for (ptrdiff_t at = text.tokenFrom(line, 1); text.isOnLine(at, line);
         ++at) {
      if (is_contained({"if", "while", "for"}, text[at].text) &&
          text[at + 1].text == "(") {
        keyword = at;
        span = testIn(text, {at + 2, text.partner(at + 1).value_or(at) - 1});
      } else if (text[at].text == "?" && start < at) {
        keyword = -1;
        span = testBefore(text, at);
      } else {
        continue;
      }
      if (findMembers())
        return true;
    }
    return false;
  }

  /// Nothing if a macro hides which outcome an edge gives.
  std::optional<Arcs> arcsFor(bool truth) const {
    SetVector<NodeId> inside(members.begin(), members.end());
    auto predecessors = graph::predecessorsIn(function.nodes);
    for (size_t next = 1; next < inside.size(); ++next)
      inside.insert(predecessors[inside[next]].begin(),
                    predecessors[inside[next]].end());
    auto leaves = [&](const graph::Edge &edge) {
      return !inside.contains(edge.to) || edge.to == members.front();
    };
    std::vector<std::pair<Arc, std::optional<bool>>> exits;
    for (NodeId id : members)
      for (const graph::Edge &edge : function.nodes[id].edges)
        if (leaves(edge))
          exits.emplace_back(
              Arc{id, edge.to},
              truthOf(id, edge, all_of(function.nodes[id].edges, leaves)));
    Arcs arcs;
    for (auto [arc, own] : exits) {
      std::set<bool> truths;
      for (auto [other, known] : exits)
        if (known && (own ? other == arc : targetOf(other) == targetOf(arc)))
          truths.insert(*known);
      if (truths.size() != 1)
        return std::nullopt;
      if (truths.contains(truth))
        arcs.insert(arc);
    }
    return arcs;
  }

  std::vector<NodeId> members; ///< The first is the one that runs first.
  Span span{};

private:
  ptrdiff_t tokenOf(NodeId id) const {
    const graph::Location &place = function.nodes[id].decision;
    return place.file == file && place.line != 0
               ? text.tokenFrom(place.line, place.column)
               : -2;
  }

  bool findMembers() {
    SetVector<NodeId> reached;
    for (NodeId id : function.nodes.ids())
      if (function.nodes[id].isEntry)
        reached.insert(id);
    for (size_t next = 0; next < reached.size(); ++next) {
      const graph::Node &node = function.nodes[reached[next]];
      ptrdiff_t token = tokenOf(reached[next]);
      if (isTwoWay(node) &&
          (token == keyword || (token >= span.first && token <= span.last)))
        members.push_back(reached[next]);
      for (const graph::Edge &edge : node.edges)
        reached.insert(edge.to);
    }
    return !members.empty();
  }

  /// Past the nodes that only keep two edges apart.
  NodeId targetOf(Arc arc) const {
    const graph::Node &node = function.nodes[arc.second];
    return node.lines.empty() && node.edges.size() == 1 ? node.edges[0].to
                                                        : arc.second;
  }

  /// Whether the `!` round an operand turn it over. Nothing if anything else
  /// stands round it than those, `&&`, `||`, `?:` and plain parentheses.
  std::optional<bool> isNegated(Span operand) const {
    auto joins = [&](ptrdiff_t at) {
      return at < span.first || at > span.last ||
             is_contained({"&&", "||", "and", "or", "?", ":", "(", ")"},
                          text[at].text);
    };
    bool negates = false;
    for (ptrdiff_t at = span.first; at < operand.first; ++at) {
      ptrdiff_t close = text.partner(at).value_or(at), before = at - 1;
      if (close <= operand.last)
        continue;
      for (; is_contained({"!", "not"}, text[before].text); --before)
        negates = !negates;
      if (text[at].text != "(" || !joins(before) ||
          (before >= span.first && text[before].text == ")") ||
          !joins(close + 1))
        return std::nullopt;
    }
    return negates;
  }

  /// The operand that runs last gives the whole its value. Where the text does
  /// not show how, its targets do. Failing that, clang puts the code for true
  /// first, and swaps nothing in a loop's test.
  std::optional<bool> truthOf(NodeId id, const graph::Edge &edge,
                              bool isLast) const {
    const graph::Node &node = function.nodes[id];
    if (std::optional<bool> negates =
            node.conditionSpan ? isNegated(*node.conditionSpan) : std::nullopt)
      return (edge.outcome == "true") != *negates;
    if (!isLast)
      return std::nullopt;
    if (entersBody({id, node.edges[0].to}) !=
        entersBody({id, node.edges[1].to}))
      return entersBody({id, edge.to});
    // Otherwise it is no branch, but an operand whose value a macro may still
    // negate.
    if (node.order == format::TargetOrder::NeverSwapped)
      return std::nullopt;
    bool isLoop = is_contained({"while", "for"}, text[keyword].text);
    return (&edge == node.edges.data()) ==
           (isLoop || node.order == format::TargetOrder::TrueFirst);
  }

  /// The start of what runs if the condition is true.
  Span body() const {
    ptrdiff_t first = keyword < 0
                          ? span.last + 2
                          : text.partner(keyword + 1).value_or(keyword) + 1,
              last = first;
    if (ptrdiff_t brace = text.partner(keyword - 1).value_or(0);
        text[keyword].text == "while" && text[brace - 1].text == "do")
      return {brace, keyword};
    while (!is_contained({keyword < 0 ? ":" : ";", ""}, text[last].text) &&
           text[last].text != "{")
      ++last;
    return {first, std::max(last, text.partner(last).value_or(last))};
  }

  bool entersBody(Arc arc) const {
    auto [first, last] = body();
    const graph::Location &place = function.nodes[targetOf(arc)].location;
    ptrdiff_t token = text.tokenFrom(place.line, place.column);
    return place.file == file && token >= first && token <= last;
  }

  const graph::Function &function;
  const SourceText &text;
  FileId file;
  ptrdiff_t keyword = -1;
};

/// An edge of a switch has all of its labels in its outcome.
bool gives(const graph::Edge &edge, StringRef outcome) {
  StringRef labels = edge.outcome, wanted = outcome;
  labels.consume_front("case ");
  wanted.consume_front("case ");
  return edge.outcome == outcome || is_contained(split(labels, ", "), wanted);
}

} // namespace

std::vector<NodeId> decisionsOn(const graph::Function &function,
                                const graph::Location &line) {
  std::vector<NodeId> found;
  for (NodeId id : function.nodes.ids())
    if (const graph::Node &node = function.nodes[id];
        node.edges.size() > 1 && node.decision.file == line.file &&
        node.decision.line == line.line)
      found.push_back(id);
  std::ranges::stable_sort(
      found, {}, [&](NodeId id) { return function.nodes[id].decision.column; });
  return found;
}

Expected<std::string> setOutcome(const graph::Project &project, uint32_t number,
                                 StringRef outcome, Probe &probe) {
  const graph::Function &function = project.functions[probe.function];
  const SourceText &text = *project.files[probe.line.file].text;
  std::vector<NodeId> decisions = decisionsOn(function, probe.line);
  if (number > decisions.size())
    return failure("line {} has only {}", probe.line.line,
                   counted(decisions.size(), "decision"));
  probe.decision = decisions[number == 0 ? 0 : number - 1];
  const graph::Node &node = function.nodes[probe.decision];
  if (Condition whole(function, text, probe.line.file);
      number == 0 && is_contained({"true", "false"}, outcome) &&
      whole.find(probe.line.line, probe.decision)) {
    std::optional<Arcs> arcs = whole.arcsFor(outcome == "true");
    if (!arcs || arcs->empty())
      return failure("it is not clear which edges make the condition of line "
                     "{0} {1}. Name one of its decisions, as in '{0}.1 {1}'",
                     probe.line.line, outcome);
    probe.arcs = *arcs;
    probe.decision = whole.members.front();
    probe.span = whole.span;
    return fmt::format("`{}` is {}",
                       text.spell(whole.span.first, whole.span.last), outcome);
  }
  std::vector<std::string> outcomes;
  for (const graph::Edge &edge : node.edges) {
    outcomes.push_back("'" + edge.outcome + "'");
    if (!gives(edge, outcome))
      continue;
    probe.arcs = {{probe.decision, edge.to}};
    probe.span = node.conditionSpan;
    return edge.clause;
  }
  return failure("{} has no outcome '{}', but only {}", node.subject, outcome,
                 shortList(outcomes, 8));
}

} // namespace covpath::scenario
