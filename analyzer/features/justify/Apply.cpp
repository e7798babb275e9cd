// Excludes the open requirements that users have justified.
//
// A claim about a line or an outcome bars nodes and edges, and so holds under
// every criterion, also for the code that only they lead to. Any other claim is
// the sentence of one requirement.

#include "justify/Apply.h"

#include "coverage/Conditions.h"
#include "report/Sentences.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using covpath::graph::Location;

namespace covpath::justify {
namespace {

/// Without what a user may leave out, and the line numbers that edits change.
std::string essenceOf(std::string text) {
  static const Regex noise(R"([` ]|\(line [0-9]+\)|; missing .*)");
  while (noise.match(text))
    text = noise.sub("", text);
  return text;
}

bool isOnLine(const Location &place, const Location &line) {
  return place.file == line.file && place.line == line.line;
}

/// An edge; or a node, with `wholeNode`.
using Part = std::pair<NodeId, NodeId>;
constexpr NodeId wholeNode{UINT32_MAX};

/// What a justification names in one function.
struct Match {
  std::vector<Part> parts;
  std::vector<Requirement *> requirements;
  /// It never ran, although its node was entered.
  std::optional<Location> unreachedLine;
  std::optional<TestId> contradiction;

  bool empty() const {
    return parts.empty() && requirements.empty() && !unreachedLine;
  }
};

class Justifier {
public:
  Justifier(const graph::Project &project, FunctionId id, Coverage &coverage)
      : id(id), function(project.functions[id]), coverage(coverage),
        basis(coverage.vectors ? *coverage.vectors : coverage),
        entry(basis.functions[id]), narrator(function) {}

  /// `claim` is the essence of its claim.
  Match match(Justification one, StringRef claim) {
    Match found;
    for (; found.empty() && one.line.line <= one.lastLine; ++one.line.line) {
      if (one.claim.empty())
        matchLine(one.line, found);
      else
        matchOutcome(one.line, claim, found);
      if (found.empty() && !one.claim.empty())
        matchSentence(one.line, claim, found);
    }
    return found;
  }

  void accept(const Match &found, const std::string &reason) {
    for (const Part &part : found.parts)
      barred.emplace(part, reason);
    for (Requirement *requirement : found.requirements)
      exclude(*requirement, reason);
    std::erase_if(coverage.unreachedLines, [&](const LateLine &line) {
      return line.location == found.unreachedLine;
    });
    for (LineCoverage &line : coverage.functions[id].lines)
      if (line.location == found.unreachedLine)
        line.status = Status::Excluded;
  }

  /// Call it after the last `accept`.
  void finish() {
    barWhatFollows();
    for (auto [from, to] : make_first_range(barred))
      (to == wholeNode ? entry.nodes[from].ifMissed
                       : edgeOf(from, to).ifMissed) = Status::Excluded;
    for (Requirement &requirement : basis.requirementsOf(id))
      for (auto [index, node] : enumerate(requirement.path))
        for (Part part :
             {Part{node, wholeNode},
              Part{index == 0 || requirement.pair ? wholeNode
                                                  : requirement.path[index - 1],
                   node}})
          if (auto found = barred.find(part); found != barred.end())
            exclude(requirement, found->second);
  }

private:
  static void exclude(Requirement &requirement, const std::string &reason) {
    if (requirement.status != Status::Open)
      return;
    requirement.status = Status::Excluded;
    requirement.reason = reason;
  }

  EdgeCoverage &edgeOf(NodeId from, NodeId to) {
    return entry.nodes[from].edges[graph::edgeIndex(function, from, to)];
  }

  void addPart(NodeId from, NodeId to, Match &found) {
    found.parts.emplace_back(from, to);
    if (auto test = to == wholeNode ? entry.nodes[from].example
                                    : edgeOf(from, to).example)
      found.contradiction = test;
  }

  static void addRequirement(Requirement &requirement, Match &found) {
    found.requirements.push_back(&requirement);
    if (!requirement.tests.empty())
      found.contradiction = *requirement.tests.begin();
  }

  void matchLine(const Location &line, Match &found) {
    if (isOnLine(function.location, line))
      addPart({}, wholeNode, found);
    if (std::ranges::count(coverage.unreachedLines, line,
                           &LateLine::location) != 0)
      found.unreachedLine = line;
    for (NodeId node : function.nodes.ids()) {
      if (!is_contained(function.nodes[node].lines, line))
        continue;
      if (!found.unreachedLine || !entry.nodes[node].example)
        addPart(node, wholeNode, found);
      for (const graph::Edge &edge : function.nodes[node].edges)
        addPart(node, edge.to, found);
    }
    for (const graph::Jump &jump : function.jumps)
      if (isOnLine(jump.location, line))
        addPart(jump.node, jump.to.value_or(wholeNode), found);
  }

  void matchOutcome(const Location &line, StringRef claim, Match &found) {
    auto isClaimed = [&](const Location &place, const graph::Edge &edge) {
      return isOnLine(place, line) && essenceOf(edge.clause) == claim;
    };
    for (NodeId node : function.nodes.ids())
      for (const graph::Edge &edge : function.nodes[node].edges)
        if (isClaimed(function.nodes[node].decision, edge))
          addPart(node, edge.to, found);
    // A last operand that is not branched on has no edges.
    for (Requirement &vector : basis.requirementsOf(id)) {
      if (!vector.part)
        break;
      const Decision &decision = *vector.part->decision;
      auto [last, outcome] =
          decision.vector(*vector.part->vector).values.back();
      if (const Decision::Condition &operand = decision.conditions[last];
          !operand.isBranched &&
          isClaimed(operand.location, operand.outcomes[outcome]))
        addRequirement(vector, found);
    }
  }

  void matchSentence(const Location &line, StringRef claim, Match &found) {
    for (Requirement &requirement : coverage.requirementsOf(id))
      if (report::Sentence sentence = narrator.describe(requirement);
          isOnLine(sentence.location, line) &&
          essenceOf(sentence.text) == claim)
        addRequirement(requirement, found);
  }

  /// Bars each node to which only barred ways lead, and its edges.
  void barWhatFollows() {
    IdVector<NodeId, uint8_t> isReached(function.nodes.size());
    std::vector<NodeId> work;
    auto reach = [&](NodeId node) {
      if (!barred.contains({node, wholeNode}) &&
          std::exchange(isReached[node], 1) == 0)
        work.push_back(node);
    };
    for (NodeId node : function.nodes.ids())
      if (entry.nodes[node].example || node == NodeId{0} ||
          (function.nodes[node].isEntry && !barred.contains({{}, wholeNode})))
        reach(node);
    for (size_t next = 0; next < work.size(); ++next)
      for (const graph::Edge &edge : function.nodes[work[next]].edges)
        if (!barred.contains({work[next], edge.to}))
          reach(edge.to);
    std::vector<std::pair<Part, std::string>> fresh(barred.begin(),
                                                    barred.end());
    for (size_t next = 0; next < fresh.size(); ++next) {
      auto [part, reason] = fresh[next];
      auto bar = [&](Part other) {
        if (barred.emplace(other, reason).second)
          fresh.emplace_back(other, reason);
      };
      if (part.second == wholeNode)
        for (const graph::Edge &edge : function.nodes[part.first].edges)
          bar({part.first, edge.to});
      else if (isReached[part.second] == 0)
        bar({part.second, wholeNode});
    }
    for (NodeId node : function.nodes.ids())
      for (const graph::Edge &edge : function.nodes[node].edges)
        if (auto target = barred.find({edge.to, wholeNode});
            target != barred.end())
          barred.emplace(Part{node, edge.to}, target->second);
  }

  const FunctionId id;
  const graph::Function &function;
  Coverage &coverage, &basis;
  FunctionCoverage &entry;
  report::Narrator narrator;
  std::map<Part, std::string> barred; ///< With the reasons.
};

bool spans(const graph::Function &function, const Justification &one) {
  const Location &line = one.line;
  auto isThere = [&](const Location &place) { return isOnLine(place, line); };
  return (function.location.file == line.file &&
          function.location.line <= one.lastLine &&
          line.line <= function.lastLine()) ||
         any_of(function.lines, isThere) ||
         any_of(function.jumps, [&](const graph::Jump &jump) {
           return isThere(jump.location);
         });
}

/// Whether a claim names an outcome that only the criteria about decisions
/// know.
bool namesLastOperand(const graph::Function &function, StringRef claim) {
  return any_of(function.formulas, [&](const graph::Formula &formula) {
    return formula.lastOperand &&
           any_of(formula.lastOperand->edges, [&](const graph::Edge &edge) {
             return essenceOf(edge.clause) == claim;
           });
  });
}

} // namespace

void applyJustifications(ArrayRef<Justification> all,
                         const graph::Project &project,
                         const suite::Tests &tests, bool isNarrowed,
                         Coverage &coverage) {
  std::map<FunctionId, Justifier> justifiers;
  for (const Justification &one : all) {
    if (!one.criterion.empty() && one.criterion != coverage.criterion.name &&
        one.fault.empty())
      continue;
    std::string fault = one.fault, claim = essenceOf(one.claim);
    std::vector<std::pair<Justifier *, Match>> matches;
    bool isExpected =
             !isNarrowed && !project.besideProduct.contains(one.line.file),
         mayMiss = false;
    for (FunctionId id : project.functions.ids()) {
      if (!spans(project.functions[id], one))
        continue;
      isExpected = !project.changes;
      mayMiss |= coverage.functions[id].isSkipped ||
                 namesLastOperand(project.functions[id], claim);
      Justifier &justifier =
          justifiers.try_emplace(id, project, id, coverage).first->second;
      Match found = justifier.match(one, claim);
      if (found.contradiction && fault.empty())
        fault = fmt::format("the test {} contradicts it",
                            tests[*found.contradiction].name);
      if (!found.empty())
        matches.emplace_back(&justifier, std::move(found));
    }
    if (matches.empty() && (!isExpected || mayMiss))
      continue;
    if (matches.empty() && fault.empty())
      fault = fmt::format("it matches nothing on line {}{}", one.line.line,
                          one.claim.empty() || !one.criterion.empty()
                              ? ""
                              : ". Word it as `report --all` does, and name "
                                "the criterion of a sentence");
    if (!fault.empty()) {
      coverage.faultyJustifications.emplace_back(
          one.line, fmt::format("The justification at {} is ignored: {}.",
                                one.origin, fault));
      continue;
    }
    for (const auto &[justifier, found] : matches)
      justifier->accept(found, one.reason);
    coverage.justified.push_back(fmt::format(
        "{}: no test needs to {}, because {}",
        report::placeText(project.files, one.line),
        one.claim.empty() ? "run this line" : "show that " + one.claim,
        one.reason));
  }
  if (justifiers.empty())
    return;
  for (Justifier &justifier : make_second_range(justifiers))
    justifier.finish();
  if (!coverage.vectors)
    return coverage.recount();
  coverage.vectors->recount();
  settleConditions(coverage);
}

} // namespace covpath::justify
