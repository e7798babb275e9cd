// Proves which of a project's requirements are infeasible.
//
// It asks about short paths, and then about the long ones that hold no
// infeasible part. Each time it asks a function's first copy, and then asks the
// other copies about the few paths that the first cannot run.

#include "prove/Prover.h"

#include "prove/Reasons.h"
#include "prove/Routes.h"
#include "prove/Verdicts.h"
#include "prove/Workers.h"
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
using Clock = std::chrono::steady_clock;

constexpr double workPerUnit = 1e6;
/// So that an interrupted run loses little.
constexpr std::chrono::seconds savePeriod{20};

NodeList plain(const Path &path) {
  NodeList nodes;
  nodes.reserve(path.size());
  for (NodeId node : path)
    nodes.push_back(static_cast<uint32_t>(node));
  return nodes;
}

Claim claimOf(const Requirement &requirement, const Routes &routes) {
  if (!requirement.pair)
    return {{plain(requirement.path)}};
  Claim claim;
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

class Prover {
public:
  Prover(const store::Data &data, const graph::Project &project,
         ArrayRef<std::string> folders, const Settings &settings,
         Coverage &coverage)
      : data(data), project(project), settings(settings), coverage(coverage),
        findings(data, folders),
        budget(settings.budget
                   ? static_cast<Work>(*settings.budget * workPerUnit)
                   : UINT64_MAX) {}

  std::vector<FalseProof> run(Notes &notes) {
    for (bool areLong : {false, true}) {
      Obligations obligations;
      for (FunctionId id : project.functions.ids())
        obligations.add(obligationsOf(id, areLong));
      ask(tasksFor(obligations, /*ofFirst=*/true), areLong);
      ask(tasksFor(obligations, /*ofFirst=*/false), areLong);
      if (!coverage.criterion.needsOrder())
        break;
    }
    save();
    if (!saveError.empty())
      notes.push_back("the proofs are not kept for next time: " + saveError);
    for (FunctionId id : project.functions.ids())
      settle(id);
    if (!crashed.empty())
      notes.push_back(fmt::format("warning: the prover failed on {} ({})",
                                  counted(crashed.size(), "function"),
                                  shortList(crashed)));
    return std::move(falseProofs);
  }

private:
  bool hasWork(FunctionId id) const {
    return coverage.functions[id].totals.open != 0 || settings.audits;
  }

  bool isWanted(const Requirement &requirement) const {
    return requirement.status == Status::Open ||
           (requirement.status == Status::Covered && settings.audits);
  }

  std::vector<NodeList> obligationsOf(FunctionId id, bool areLong) {
    if (!hasWork(id))
      return {};
    Routes routes(project.functions[id].nodes);
    Verdicts verdicts(project.functions[id], findings);
    std::vector<NodeList> wanted, ran;
    for (const Requirement &requirement : coverage.requirementsOf(id)) {
      if (isWanted(requirement)) {
        for (MutableArrayRef<NodeList> list : claimOf(requirement, routes))
          std::ranges::move(list, std::back_inserter(wanted));
      } else if (requirement.status == Status::Covered && !requirement.pair) {
        ran.push_back(plain(requirement.path));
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
            (ofFirst || findings.find(all[0].map, all[0].index, path)))
          paths.push_back(&path);
      for (auto [map, index] : ofFirst ? all.take_front() : all.drop_front()) {
        ProofTask task{map, index};
        for (const NodeList *path : paths)
          if (!findings.find(map, index, *path))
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
    spent += answer(std::move(tasks), data, settings,
                    std::max(budget - std::min(budget, spent), budget / 4),
                    findings, [&](size_t count) {
                      if (settings.onProgress)
                        settings.onProgress(decided += count, total);
                      if (Clock::now() - lastSaved > savePeriod)
                        save();
                    });
  }

  void save() {
    if (Error error = findings.save())
      saveError = toString(std::move(error));
    lastSaved = Clock::now();
  }

  void settle(FunctionId id) {
    if (!hasWork(id))
      return;
    const graph::Function &function = project.functions[id];
    Routes routes(function.nodes);
    Verdicts verdicts(function, findings);
    Explainer explainer(function, [&](ArrayRef<uint32_t> path) {
      return verdicts.proofOf(path) != nullptr;
    });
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
      if (proofs.empty()) {
        requirement.whyOpen = whyOpen(claim, verdicts);
        hasCrashed |= requirement.whyOpen == WhyOpen::Crashed;
        continue;
      }
      std::string reason = requirement.pair ? explainer.reasonForPair(proofs)
                                            : explainer.reasonFor(*proofs[0]);
      if (requirement.status == Status::Covered) {
        falseProofs.push_back({coverage.idOf(requirement), reason});
        continue;
      }
      markInfeasible(coverage, id, coverage.idOf(requirement), reason);
      for (uint32_t node : plain(requirement.path))
        mayBeDead[node] = true;
    }
    for (uint32_t node = 0; node < ran.size(); ++node)
      if (const Finding *proof =
              mayBeDead[node] && !ran[node] ? verdicts.proofOf(node) : nullptr)
        coverage.functions[id].deadNodes.emplace_back(
            NodeId{node}, explainer.reasonFor(*proof));
    if (hasCrashed)
      crashed.push_back(function.name);
  }

  const store::Data &data;
  const graph::Project &project;
  const Settings &settings;
  Coverage &coverage;
  Findings findings;
  Work budget, spent = 0;
  std::vector<FalseProof> falseProofs;
  std::vector<std::string> crashed;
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
  return Prover(data, project, folders, settings, coverage).run(notes);
}

} // namespace covpath::prove
