// Turns the prover's findings into the statuses of requirements.

#include "prove/Statuses.h"

#include "support/Text.h"

using namespace llvm;
using covpath::format::Finding;

namespace covpath::prove {
namespace {

/// The proofs that bear out a claim; none if it stays open.
SmallVector<const Finding *, 1> proofsOf(const Claim &claim,
                                         Verdicts &verdicts) {
  for (ArrayRef<NodeList> list : claim) {
    SmallVector<const Finding *, 1> proofs;
    for (const NodeList &path : list)
      proofs.push_back(verdicts.proofOf(path));
    if (!is_contained(proofs, nullptr))
      return proofs;
  }
  return {};
}

WhyOpen whyOpen(const Claim &claim, Verdicts &verdicts) {
  using enum WhyOpen;
  WhyOpen why = Allowed;
  for (ArrayRef<NodeList> list : claim) {
    for (const NodeList &path : list) {
      if (verdicts.proofOf(path))
        continue;
      const Finding *finding = verdicts.findingOf(path);
      if (!finding)
        return Pending;
      why = std::max(
          why, std::array{Pending, Allowed, TooHard, TooBig, Unsupported,
                          Crashed}[static_cast<size_t>(finding->verdict)]);
    }
  }
  return why;
}

/// What all routes of one of its lists need, unless they are infeasible.
format::Need needOf(const Claim &claim, Verdicts &verdicts) {
  for (ArrayRef<NodeList> list : claim) {
    std::set<format::Need> needs;
    for (const NodeList &path : list)
      if (const Finding *finding = verdicts.findingOf(path);
          !verdicts.proofOf(path))
        needs.insert(finding ? finding->need : format::Need::Nothing);
    if (!needs.empty() && !needs.contains(format::Need::Nothing))
      return *needs.begin();
  }
  return format::Need::Nothing;
}

class Settler {
public:
  Settler(const Agenda &agenda, Scope widest, Findings &findings,
          Sources &sources, Coverage &coverage)
      : agenda(agenda), project(agenda.project), widest(widest),
        findings(findings), sources(sources), coverage(coverage) {}

  std::vector<FalseProof> run(Notes &notes) {
    for (FunctionId id : project.functions.ids())
      settle(id);
    if (!crashed.empty())
      notes.push_back(fmt::format("warning: the prover failed on {} ({})",
                                  counted(crashed.size(), "function"),
                                  shortList(crashed)));
    if (!contradicted.empty())
      notes.push_back(fmt::format(
          "warning: a test has run what was proved infeasible in {}, so no "
          "proof that rests on their callers is used. Some code that calls "
          "them may be compiled without covpath. `covpath prove --audit` has "
          "the details",
          shortList(contradicted)));
    return std::move(falseProofs);
  }

private:
  /// Whether a run shows that the function has callers that are not known.
  bool isContradicted(FunctionId id, Verdicts &verdicts) const {
    return any_of(coverage.requirementsOf(id), [&](const Requirement &one) {
      return agenda.isWitnessed(one) &&
             any_of(pathsIn(one), [&](const NodeList &path) {
               const Finding *proof = verdicts.proofOf(path);
               return proof && proof->scope != Scope::Function;
             });
    });
  }

  /// So that any report can count lines and branches.
  void settleEdges(FunctionId id, Verdicts &verdicts, Scope trusted) {
    auto settlePart = [&](auto &part, const Path &path) {
      const Finding *proof =
          part.example ? nullptr : verdicts.proofOf(plain(path));
      if (proof && proof->scope <= trusted && part.ifMissed == Status::Open)
        part.ifMissed = Status::Infeasible;
    };
    const graph::Nodes &nodes = project.functions[id].nodes;
    for (NodeId node : nodes.ids()) {
      NodeCoverage &own = coverage.functions[id].nodes[node];
      settlePart(own, {node});
      for (auto [edge, taken] : zip(nodes[node].edges, own.edges))
        settlePart(taken, {node, edge.to});
    }
  }

  void settle(FunctionId id) {
    if (project.functions[id].copies.empty())
      for (Requirement &requirement : coverage.requirementsOf(id))
        requirement.whyOpen = WhyOpen::Allowed;
    if (!agenda.hasWork(id))
      return;
    const graph::Function &function = project.functions[id];
    Routes routes(function.nodes);
    Verdicts verdicts(function, findings);
    Explainer explainer(function, sources, [&](ArrayRef<uint32_t> path) {
      return verdicts.proofOf(path) != nullptr;
    });
    Scope trusted = widest;
    if (isContradicted(id, verdicts)) {
      contradicted.push_back(function.name);
      trusted = Scope::Function;
    }
    // Of each node: whether it ran, and whether an infeasible path holds it.
    std::vector<bool> ran(function.nodes.size()), mayBeDead(ran.size());
    bool hasCrashed = false;
    for (Requirement &requirement : coverage.requirementsOf(id)) {
      if (requirement.status == Status::Covered)
        for (uint32_t node : plain(requirement.path))
          ran[node] = true;
      if (!agenda.isWanted(requirement))
        continue;
      Claim claim = claimOf(requirement, routes);
      auto proofs = proofsOf(claim, verdicts);
      Scope scope = Scope::Function;
      for (const Finding *proof : proofs)
        scope = std::max(scope, proof->scope);
      if (proofs.empty() ||
          (scope > trusted && requirement.status == Status::Open)) {
        requirement.whyOpen = isOneOfTooMany(requirement)
                                  ? WhyOpen::TooBig
                                  : whyOpen(claim, verdicts);
        requirement.need = needOf(claim, verdicts);
        hasCrashed |= requirement.whyOpen == WhyOpen::Crashed;
        continue;
      }
      std::string reason = requirement.pair ? explainer.reasonForPair(proofs)
                           : requirement.part
                               ? explainer.reasonForVector(
                                     *proofs[0], *requirement.part->decision)
                               : explainer.reasonFor(*proofs[0]);
      if (requirement.status == Status::Covered) {
        falseProofs.push_back({coverage.idOf(requirement), reason});
        continue;
      }
      markInfeasible(coverage, id, coverage.idOf(requirement), reason);
      requirement.scope = scope;
      for (uint32_t node : plain(requirement.path))
        mayBeDead[node] = true;
    }
    for (uint32_t node = 0; node < ran.size(); ++node)
      if (const Finding *proof =
              mayBeDead[node] && !ran[node] ? verdicts.proofOf(node) : nullptr;
          proof && proof->scope <= trusted)
        coverage.functions[id].deadNodes.push_back(
            {NodeId{node}, explainer.reasonFor(*proof), proof->scope});
    settleEdges(id, verdicts, trusted);
    if (hasCrashed)
      crashed.push_back(function.name);
  }

  const Agenda &agenda;
  const graph::Project &project;
  Scope widest;
  Findings &findings;
  Sources &sources;
  Coverage &coverage;
  std::vector<FalseProof> falseProofs;
  std::vector<std::string> crashed, contradicted;
};

} // namespace

std::vector<FalseProof> settleStatuses(const Agenda &agenda, Scope scope,
                                       Findings &findings, Sources &sources,
                                       Coverage &coverage, Notes &notes) {
  return Settler(agenda, scope, findings, sources, coverage).run(notes);
}

} // namespace covpath::prove
