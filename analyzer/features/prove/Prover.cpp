// Proves which of a project's requirements are infeasible.
//
// It asks about short paths, and then about the long ones that hold no
// infeasible part. Each time it asks a function's first copy, and then asks the
// other copies about the few paths that the first cannot run. With a closed
// world it then does all that again for what is left.

#include "prove/Prover.h"

#include "coverage/Conditions.h"
#include "prove/Reasons.h"
#include "prove/Routes.h"
#include "prove/Verdicts.h"
#include "prove/Workers.h"
#include "support/Clock.h"
#include "support/Text.h"

#include "llvm/ADT/DenseSet.h"

#include <chrono>

using namespace llvm;
using covpath::format::Finding;

namespace covpath::prove {
namespace {

using NodeList = std::vector<uint32_t>;
using Obligations = IdVector<FunctionId, std::vector<NodeList>>;
/// A requirement is infeasible if all paths of one of these lists are.
using Claim = SmallVector<SmallVector<NodeList, 1>, 1>;

constexpr double workPerUnit = 1e6;
constexpr uint32_t maxVectorsTried = 1024;
/// So that an interrupted run loses little.
constexpr std::chrono::seconds savePeriod{20};

NodeList plain(const Path &path) {
  NodeList nodes;
  nodes.reserve(path.size());
  for (NodeId node : path)
    nodes.push_back(static_cast<uint32_t>(node));
  return nodes;
}

/// The paths that each call runs which covers it. None for a def-use pair.
SmallVector<NodeList, 1> pathsIn(const Requirement &requirement) {
  if (const DecisionPart *part = requirement.part.get())
    return SmallVector<NodeList, 1>(
        map_range(part->decision->routesOf(*part->vector), plain));
  if (requirement.pair)
    return {};
  return {plain(requirement.path)};
}

/// Its decision has so many vectors that only their short parts are tried.
bool isOneOfTooMany(const Requirement &requirement) {
  return requirement.part &&
         requirement.part->decision->vectorCount() > maxVectorsTried;
}

Claim claimOf(const Requirement &requirement, const Routes &routes) {
  Claim claim;
  for (const NodeList &path : pathsIn(requirement))
    claim.push_back({path});
  if (!requirement.pair)
    return claim;
  for (const std::vector<Path> &list : routes.of(*requirement.pair))
    claim.emplace_back(map_range(list, plain));
  return claim;
}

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

class Prover {
public:
  Prover(const store::Data &data, const graph::Project &project,
         ArrayRef<std::string> folders, const Settings &settings,
         Coverage &coverage)
      : project(project), settings(settings), coverage(coverage),
        summaries(data, project, folders, settings),
        findings(summaries, folders), sources(summaries, project),
        budget(settings.budget
                   ? static_cast<Work>(*settings.budget * workPerUnit)
                   : UINT64_MAX) {}

  std::vector<FalseProof> run(Notes &notes) {
    if (settings.scope == Scope::Program && !summaries.linkage.isProgram)
      notes.emplace_back("--closed-world has no effect, since only tests or "
                         "examples have a `main`");
    for (Scope scope :
         {std::min(settings.scope, Scope::Module), settings.scope}) {
      findings.scope = scope;
      for (bool areLong : {false, true})
        if (!areLong || coverage.criterion.hasLongPaths())
          askAbout([&](FunctionId id) { return obligationsOf(id, areLong); },
                   areLong);
      if (scope == settings.scope)
        break;
    }
    askAbout([&](FunctionId id) { return witnessesOf(id); }, /*areLong=*/false);
    save();
    if (!saveError.empty())
      notes.push_back("the proofs are not kept for next time: " + saveError);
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
  void askAbout(function_ref<std::vector<NodeList>(FunctionId)> pathsOf,
                bool areLong) {
    Obligations obligations;
    for (FunctionId id : project.functions.ids())
      obligations.add(pathsOf(id));
    size_t count = 0;
    for (const std::vector<NodeList> &paths : obligations)
      count += paths.size();
    if (areLong && count > settings.maxLongPaths)
      return;
    ask(tasksFor(obligations, /*ofFirst=*/true), areLong);
    ask(tasksFor(obligations, /*ofFirst=*/false), areLong);
  }

  /// Code that the data lacks can name a function that is not static. So where
  /// a proof trusts that none does, the short paths that have run are tried
  /// too.
  std::vector<NodeList> witnessesOf(FunctionId id) {
    if (!hasWork(id))
      return {};
    const graph::Function &function = project.functions[id];
    Verdicts verdicts(function, findings);
    std::optional<SymbolId> symbol =
        summaries.symbolOf(function.copies.front());
    bool isStatic = symbol && summaries.linkage[*symbol].stored->binding ==
                                  outline::Binding::Local;
    std::vector<NodeList> ran;
    bool trusts = false;
    for (const Requirement &requirement : coverage.requirementsOf(id)) {
      for (const NodeList &path : pathsIn(requirement))
        if (isWitnessed(requirement))
          ran.push_back(path);
        else if (const Finding *proof = verdicts.proofOf(path))
          trusts |= proof->scope > (isStatic ? Scope::Module : Scope::Function);
    }
    std::vector<NodeList> parts =
        trusts ? newParts(ran, {}) : std::vector<NodeList>();
    llvm::sort(parts);
    parts.erase(llvm::unique(parts), parts.end());
    return parts;
  }

  bool hasWork(FunctionId id) const {
    return !project.functions[id].copies.empty() &&
           (coverage.functions[id].totals.open != 0 || settings.audits);
  }

  bool isWanted(const Requirement &requirement) const {
    return requirement.status == Status::Open ||
           (isWitnessed(requirement) && settings.audits);
  }

  /// A test that ran an older callee or caller shows nothing about a proof.
  bool isWitnessed(const Requirement &requirement) const {
    return requirement.status == Status::Covered &&
           any_of(requirement.tests,
                  [&](TestId test) { return !coverage.tests[test].isStale; });
  }

  std::vector<NodeList> obligationsOf(FunctionId id, bool areLong) {
    if (!hasWork(id))
      return {};
    Routes routes(project.functions[id].nodes);
    Verdicts verdicts(project.functions[id], findings);
    std::vector<NodeList> wanted, ran;
    for (const Requirement &requirement : coverage.requirementsOf(id)) {
      if (areLong && isOneOfTooMany(requirement))
        continue;
      if (isWanted(requirement)) {
        for (MutableArrayRef<NodeList> list : claimOf(requirement, routes))
          std::ranges::move(list, std::back_inserter(wanted));
      } else if (requirement.status == Status::Covered) {
        append_range(ran, pathsIn(requirement));
      }
    }
    if (areLong)
      std::erase_if(wanted, [&](const NodeList &path) {
        return path.size() <= shortPathSize || verdicts.proofOf(path);
      });
    else
      wanted = newParts(wanted, ran);
    llvm::sort(wanted);
    wanted.erase(llvm::unique(wanted), wanted.end());
    return wanted;
  }

  /// The short parts of `wanted` that are no part of a path that `ran`.
  /// A short path is wanted even so, since an open requirement needs a verdict.
  static std::vector<NodeList> newParts(ArrayRef<NodeList> wanted,
                                        ArrayRef<NodeList> ran) {
    DenseSet<ArrayRef<uint32_t>> seen;
    for (const NodeList &path : ran)
      forEachPart(path, [&](ArrayRef<uint32_t> part) {
        seen.insert(part);
        return true;
      });
    std::vector<NodeList> parts;
    for (const NodeList &path : wanted) {
      if (path.size() <= shortPathSize)
        parts.push_back(path);
      forEachPart(path, [&](ArrayRef<uint32_t> part) {
        if (seen.insert(part).second)
          parts.push_back(part);
        return true;
      });
    }
    return parts;
  }

  std::vector<ProofTask> tasksFor(const Obligations &obligations,
                                  bool ofFirst) {
    std::vector<ProofTask> tasks;
    for (FunctionId id : obligations.ids()) {
      ArrayRef all = project.functions[id].copies;
      Verdicts verdicts(project.functions[id], findings);
      std::vector<const NodeList *> paths;
      for (const NodeList &path : obligations[id])
        if (!verdicts.findingOf(path) &&
            (ofFirst || findings.find(all[0], path)))
          paths.push_back(&path);
      std::set<uint64_t> asked;
      for (graph::CopyId copy : ofFirst ? all.take_front() : all.drop_front()) {
        if (paths.empty() || !summaries.symbolOf(copy) ||
            !asked.insert(findings.keyOf(copy, findings.scope)).second)
          continue;
        ProofTask task{copy};
        for (const NodeList *path : paths)
          if (!findings.find(copy, *path))
            task.paths.push_back(*path);
        total += task.paths.size();
        if (!task.paths.empty())
          tasks.push_back(std::move(task));
      }
    }
    return tasks;
  }

  /// Each round may have a quarter of the budget, whatever the others took.
  void ask(std::vector<ProofTask> tasks, bool areLong) {
    // One function can have more long paths than all others together.
    if (areLong)
      std::ranges::stable_sort(
          tasks, {}, [](const ProofTask &task) { return task.paths.size(); });
    spent += answer(std::move(tasks), settings,
                    std::max(budget - std::min(budget, spent), budget / 4),
                    findings, [&](size_t count) {
                      settings.showProgress(decided += count, total);
                      if (Clock::now() - lastSaved > savePeriod)
                        save();
                    });
  }

  void save() {
    if (Error error = findings.save())
      saveError = toString(std::move(error));
    lastSaved = Clock::now();
  }

  /// Whether a run shows that the function has callers that are not known.
  bool isContradicted(FunctionId id, Verdicts &verdicts) const {
    return any_of(coverage.requirementsOf(id), [&](const Requirement &one) {
      return isWitnessed(one) &&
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
    if (!hasWork(id))
      return;
    const graph::Function &function = project.functions[id];
    Routes routes(function.nodes);
    Verdicts verdicts(function, findings);
    Explainer explainer(function, sources, [&](ArrayRef<uint32_t> path) {
      return verdicts.proofOf(path) != nullptr;
    });
    Scope trusted = settings.scope;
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
      if (!isWanted(requirement))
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

  const graph::Project &project;
  const Settings &settings;
  Coverage &coverage;
  Summaries summaries;
  Findings findings;
  Sources sources;
  Work budget, spent = 0;
  std::vector<FalseProof> falseProofs;
  std::vector<std::string> crashed, contradicted;
  size_t decided = 0, total = 0;
  Clock::time_point lastSaved = Clock::now();
  std::string saveError;
};

} // namespace

std::vector<FalseProof> proveCoverage(const store::Data &data,
                                      const graph::Project &project,
                                      ArrayRef<std::string> folders,
                                      const Settings &settings,
                                      Coverage &coverage, Notes &notes) {
  if (coverage.totals.open == 0 && !settings.audits)
    return {};
  if (!coverage.vectors)
    return Prover(data, project, folders, settings, coverage).run(notes);
  std::vector<FalseProof> falseProofs;
  Coverage &vectors = *coverage.vectors;
  whileOnlyOpen(
      vectors,
      helpfulVectors(coverage,
                     [](const Requirement &condition) {
                       return condition.status == Status::Open;
                     }),
      [&] {
        falseProofs =
            Prover(data, project, folders, settings, vectors).run(notes);
      });
  settleConditions(coverage);
  // Each is shown with the first condition of its decision.
  for (FalseProof &proof : falseProofs)
    proof.requirement = coverage.idOf(*find_if(
        coverage.requirementsOf(functionOf(vectors, proof.requirement)),
        [&](const Requirement &condition) {
          return condition.part->decision ==
                 vectors.requirements[proof.requirement].part->decision;
        }));
  return falseProofs;
}

} // namespace covpath::prove
