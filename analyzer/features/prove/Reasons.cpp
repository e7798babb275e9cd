// Says in the source's terms why a path cannot run.
//
// The last of the conflicting conditions is turned into a conclusion from the
// others.

#include "prove/Reasons.h"

#include "prove/Assignments.h"
#include "prove/Verdicts.h"
#include "support/Text.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using covpath::format::Cause;

namespace covpath::prove {

Explainer::Explainer(const graph::Function &function, Sources &sources,
                     PathTest isInfeasible)
    : function(function), sources(sources),
      isInfeasible(std::move(isInfeasible)), waysIn(function.nodes.size()) {
  graph::forEachEdge(function.nodes, [&](NodeId from, const graph::Edge &edge,
                                         bool closesLoop) {
    if (!closesLoop)
      waysIn[edge.to].push_back({from, &edge});
  });
}

std::string Explainer::lineOf(NodeId node) const {
  const graph::Location &location = function.nodes[node].location;
  return location.line != 0
             ? function.lineName(location)
             : fmt::format("node {}", static_cast<uint32_t>(node));
}

std::string Explainer::lineAt(uint32_t relativeLine) const {
  return function.location.line != 0
             ? function.lineName({function.location.file,
                                  function.location.line + relativeLine})
             : "its code";
}

/// Without lines, the subject of a decision names its node already.
std::string Explainer::suffixOf(const graph::Node &decision) const {
  return decision.decision.line != 0
             ? " (" + function.lineName(decision.decision) + ")"
             : "";
}

std::string Explainer::outcomeText(Way way) const {
  const graph::Node &node = function.nodes[way.from];
  if (!way.edge->clause.empty())
    return way.edge->clause + suffixOf(node);
  // A line does not tell an arm from a decision that it shares the line with.
  const std::vector<Way> &ways = waysIn[way.from];
  if (ways.size() == 1 && !ways.front().edge->clause.empty() &&
      function.nodes[ways.front().from].decision.line == node.location.line)
    return outcomeText(ways.front());
  return lineOf(way.from) + " runs";
}

/// The one edge that a cause stands for, if there is one.
std::optional<Explainer::Way> Explainer::wayOf(const Cause &cause,
                                               ArrayRef<uint32_t> path) const {
  if (cause.kind != Cause::Step && cause.kind != Cause::Before)
    return std::nullopt;
  bool isStep = cause.kind == Cause::Step;
  NodeId from{isStep ? path[cause.from] : cause.from};
  NodeId to{isStep ? path[cause.from + 1] : cause.to};
  const std::vector<graph::Edge> &edges = function.nodes[from].edges;
  auto edge = std::ranges::find(edges, to, &graph::Edge::to);
  if (edge == edges.end() || (!isStep && waysIn[to].size() > 1))
    return std::nullopt;
  return Way{from, &*edge};
}

std::string Explainer::premise(const Cause &cause,
                               ArrayRef<uint32_t> path) const {
  if (std::optional<Way> way = wayOf(cause, path))
    return outcomeText(*way);
  if (cause.kind == Cause::Known)
    return cause.text;
  if (cause.kind == Cause::Argument)
    return aboutArgument(cause);
  if (cause.kind == Cause::Dereference)
    return lineAt(cause.from) + " has dereferenced the pointer";
  NodeId to{cause.to};
  if (cause.kind == Cause::Turn)
    return fmt::format("the loop at {} keeps its variables in range",
                       lineOf(to));
  // As in `a && b`, whose operands meet again before the test.
  std::vector<std::string> outcomes;
  for (NodeId at = to; waysIn[at].size() == 1 && outcomes.size() < 3;) {
    outcomes.insert(outcomes.begin(), outcomeText(waysIn[at].front()));
    at = waysIn[at].front().from;
    if (at == NodeId{cause.from})
      return join(outcomes, " and ");
  }
  // As in `a || b`.
  const std::vector<Way> &ways = waysIn[to];
  if (ways.size() > 3 || ways.size() < 2 ||
      any_of(ways, [&](Way way) { return way.edge->clause.empty(); }))
    return lineOf(to) + " is reached";
  auto texts = map_range(ways, [&](Way way) { return outcomeText(way); });
  return "(" + join(to_vector(texts), " or ") + ")";
}

/// Whether the path may run, but cannot go on, as when a call does not return.
bool Explainer::neverEnds(std::vector<uint32_t> path) const {
  if (isInfeasible(path))
    return false;
  const graph::Node &node = function.nodes[NodeId{path.back()}];
  path.emplace_back();
  return all_of(node.edges, [&](const graph::Edge &edge) {
    path.back() = static_cast<uint32_t>(edge.to);
    return isInfeasible(path);
  });
}

/// That the way is not taken, after the nodes `before` its start.
std::string Explainer::conclusion(Way way, ArrayRef<uint32_t> before,
                                  bool isAlways) const {
  const graph::Node &node = function.nodes[way.from];
  std::vector<uint32_t> path = before;
  path.push_back(static_cast<uint32_t>(way.from));
  if (node.edges.size() == 1 || neverEnds(std::move(path)))
    return fmt::format("the code from {} does not run to its end",
                       lineOf(way.from));
  bool isTwoWay = node.edges.size() == 2;
  const graph::Edge &edge =
      isTwoWay ? node.edges[way.edge == node.edges.data() ? 1 : 0] : *way.edge;
  StringRef predicate = StringRef(edge.clause).substr(node.subject.size() + 1);
  std::string adverb = !isTwoWay ? "never " : isAlways ? "always " : "";
  if (predicate.consume_front("is "))
    adverb.insert(0, "is ");
  return fmt::format("{}{} {}{}", node.subject, suffixOf(node), adverb,
                     predicate);
}

/// In a long path, any of the code on the way may set the values that conflict.
std::string Explainer::reasonFor(const format::Finding &finding) const {
  return (finding.path.size() > shortPathSize ? "on this path, " : "") +
         conflictIn(finding);
}

std::string Explainer::reasonForVector(const format::Finding &proof,
                                       const Decision &decision) const {
  uint32_t last = proof.path.back();
  if (!format::isOperandOutcome(last))
    return conflictIn(proof);
  // It is worded as if the last operand were branched on.
  graph::Function branched = function;
  uint32_t firstOutcome = branched.nodes.size();
  const Decision::Condition &operand = decision.conditions.back();
  branched.nodes.resize(firstOutcome + 2, {operand.location});
  graph::Node &test = branched.nodes[*operand.node];
  test.decision = operand.location;
  test.subject = operand.subject;
  test.conditionSpan = operand.span;
  test.edges = {operand.outcomes[0], operand.outcomes[1]};
  for (auto [outcome, edge] : enumerate(test.edges))
    edge.to = static_cast<NodeId>(firstOutcome + outcome);
  format::Finding renamed = proof;
  renamed.path.back() = firstOutcome + last % 2;
  return Explainer(branched, sources,
                   [&](ArrayRef<uint32_t> path) {
                     std::vector<uint32_t> real = path;
                     if (real.back() >= firstOutcome)
                       real.back() += last - last % 2 - firstOutcome;
                     return isInfeasible(real);
                   })
      .conflictIn(renamed);
}

std::string
Explainer::reasonForPair(ArrayRef<const format::Finding *> proofs) const {
  constexpr size_t maxShown = 2;
  std::vector<std::string> texts;
  for (const format::Finding *proof : proofs)
    if (std::string text = conflictIn(*proof); !is_contained(texts, text))
      texts.push_back(text);
  if (texts.size() == 1)
    return (proofs.front()->path.size() > shortPathSize
                ? "on the way to the use, "
                : "") +
           texts.front();
  return "no way to the use can run: on one, " +
         join(ArrayRef(texts).take_front(maxShown), "; on another, ") +
         (texts.size() > maxShown
              ? fmt::format(" (and {} more)", texts.size() - maxShown)
              : "");
}

bool Explainer::isWithin(const Cause &cause, size_t pathSize) const {
  if (cause.kind == Cause::Step)
    return cause.from + 1 < pathSize;
  return cause.kind > Cause::Step ||
         std::max(cause.from, cause.to) < function.nodes.size();
}

/// What the callers do, then the assignments that the last condition reads, and
/// then the other causes.
std::vector<std::string> Explainer::premisesFor(ArrayRef<Cause> causes,
                                                ArrayRef<uint32_t> path,
                                                std::optional<Way> last) const {
  std::vector<std::string> premises;
  std::set<NodeId> tested;
  for (const Cause &cause : causes)
    if (std::optional<Way> way =
            cause.caller == 0 ? wayOf(cause, path) : std::nullopt)
      tested.insert(way->from);
  std::set<std::string> superseded;
  for (const Assignment &one :
       last ? assignmentsReadBy(function, sources, last->from, path, tested)
            : std::vector<Assignment>()) {
    premises.push_back(fmt::format("{} {} `{}`",
                                   function.lineName(one.location),
                                   one.isCall ? "calls" : "sets", one.text));
    // That a line runs says less than what it sets.
    superseded.insert(lineOf(one.node) + " runs");
  }
  for (const Cause &cause : causes)
    if (cause.caller == 0)
      if (std::string text = premise(cause, path);
          !is_contained(premises, text) && !superseded.contains(text))
        premises.push_back(text);
  return premises;
}

std::string Explainer::conflictIn(const format::Finding &finding) const {
  ArrayRef<uint32_t> path = finding.path;
  if (is_contained(finding.causes, Cause{Cause::Uncalled}))
    return "no code that can run calls the function";
  std::vector<Cause> causes;
  for (const Cause &cause : finding.causes)
    if (cause.caller == 0 && isWithin(cause, path.size()) &&
        !is_contained(causes, cause))
      causes.push_back(cause);
  // Proofs under several callers each bring their own.
  std::ranges::stable_sort(causes, {}, [](const Cause &cause) {
    return std::pair(cause.kind <= Cause::Step,
                     cause.kind == Cause::Step ? cause.from + 1 : 0);
  });
  bool hasCondition = !causes.empty() && causes.back().kind <= Cause::Step;
  // A node that is plainly never reached has no causes.
  std::optional<Way> last;
  if (hasCondition)
    last = wayOf(causes.back(), path);
  else if (const std::vector<Way> &ways = waysIn[NodeId{path.front()}];
           ways.size() == 1)
    last = ways.front();
  ArrayRef<uint32_t> before;
  if (last && hasCondition) {
    if (causes.back().kind == Cause::Step)
      before = path.take_front(causes.back().from);
    causes.pop_back();
  }
  // The path's start decides which values reach the condition.
  if (path.size() == shortPathSize && !before.empty() && causes.empty() &&
      finding.scope == Scope::Function)
    causes.push_back({Cause::Step, 0});

  std::vector<std::string> premises = premisesFor(causes, path, last);
  bool isAlways = causes.empty() && before.empty();
  std::string grounds = aboutCallers(finding.causes);
  grounds +=
      (grounds.empty() || premises.empty() ? "" : "; ") + listText(premises);
  if (grounds.empty() && finding.scope != Scope::Function)
    grounds = "no code that can run before it sets another value";
  if (last)
    return (grounds.empty() ? "" : grounds + ", so ") +
           conclusion(*last, before, isAlways);
  if (finding.scope != Scope::Function)
    return grounds + ", so no run gets to " + lineOf(NodeId{path.front()});
  return premises.size() < 2 ? "no run gets to " + lineOf(NodeId{path.front()})
                             : "it cannot be that " + grounds;
}

} // namespace covpath::prove
