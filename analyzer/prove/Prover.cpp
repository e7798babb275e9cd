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
using covpath::criteria::Requirement;
using covpath::criteria::Status;
using covpath::criteria::WhyOpen;
using covpath::format::Finding;
using covpath::graph::FunctionId;

namespace covpath::prove {
namespace {

using Path = std::vector<uint32_t>;
using Goals = IdVector<FunctionId, std::vector<Path>>;
/// A requirement is infeasible if all paths of one of these lists are.
using Claim = SmallVector<SmallVector<Path, 1>, 1>;
using Clock = std::chrono::steady_clock;

constexpr double workPerUnit = 1e6;
/// So that an interrupted run loses little.
constexpr std::chrono::seconds savePeriod{20};

Path plain(const criteria::Path &path) {
  Path nodes;
  nodes.reserve(path.size());
  for (graph::NodeId node : path)
    nodes.push_back(static_cast<uint32_t>(node));
  return nodes;
}

Claim claimOf(const Requirement &requirement, const Routes &routes) {
  if (!requirement.pair)
    return {{plain(requirement.path)}};
  Claim claim;
  for (const std::vector<criteria::Path> &list : routes.of(*requirement.pair))
    claim.emplace_back(map_range(list, plain));
  return claim;
}

/// The proofs that bear out a claim; none if it stays open.
SmallVector<const Finding *, 1> proofsOf(const Claim &claim,
                                         Verdicts &verdicts) {
  for (ArrayRef<Path> list : claim) {
    SmallVector<const Finding *, 1> proofs;
    for (const Path &path : list)
      proofs.push_back(verdicts.proofOf(path));
    if (!is_contained(proofs, nullptr))
      return proofs;
  }
  return {};
}

WhyOpen whyOpen(const Claim &claim, Verdicts &verdicts) {
  using enum WhyOpen;
  WhyOpen why = Allowed;
  for (ArrayRef<Path> list : claim) {
    for (const Path &path : list) {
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
         criteria::Coverage &coverage)
      : data(data), project(project), settings(settings), coverage(coverage),
        findings(data, folders),
        budget(settings.budget
                   ? static_cast<Work>(*settings.budget * workPerUnit)
                   : UINT64_MAX) {}

  std::vector<FalseProof> run(Notes &notes) {
    for (bool areLong : {false, true}) {
      Goals goals;
      for (FunctionId id : project.functions.ids())
        goals.add(goalsOf(id, areLong));
      ask(questionsOn(goals, /*ofFirst=*/true), areLong);
      ask(questionsOn(goals, /*ofFirst=*/false), areLong);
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

  std::vector<Path> goalsOf(FunctionId id, bool areLong) {
    if (!hasWork(id))
      return {};
    Routes routes(project.functions[id].nodes);
    Verdicts verdicts(project.functions[id], findings);
    std::vector<Path> wanted, ran;
    for (const Requirement &requirement : coverage.requirementsOf(id)) {
      if (isWanted(requirement)) {
        for (MutableArrayRef<Path> list : claimOf(requirement, routes))
          std::ranges::move(list, std::back_inserter(wanted));
      } else if (requirement.status == Status::Covered && !requirement.pair) {
        ran.push_back(plain(requirement.path));
      }
    }
    if (areLong)
      std::erase_if(wanted, [&](const Path &path) {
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
  static std::vector<Path> newParts(ArrayRef<Path> wanted, ArrayRef<Path> ran) {
    DenseSet<ArrayRef<uint32_t>> seen;
    for (const Path &path : ran)
      forEachPart(path, [&](ArrayRef<uint32_t> part) {
        seen.insert(part);
        return true;
      });
    std::vector<Path> parts;
    for (const Path &path : wanted) {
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

  std::vector<Question> questionsOn(const Goals &goals, bool ofFirst) {
    std::vector<Question> questions;
    for (FunctionId id : goals.ids()) {
      ArrayRef all = project.functions[id].copies;
      Verdicts verdicts(project.functions[id], findings);
      std::vector<const Path *> paths;
      for (const Path &path : goals[id])
        if (!verdicts.findingOf(path) &&
            (ofFirst || findings.find(all[0].map, all[0].index, path)))
          paths.push_back(&path);
      for (auto [map, index] : ofFirst ? all.take_front() : all.drop_front()) {
        Question question{map, index};
        for (const Path *path : paths)
          if (!findings.find(map, index, *path))
            question.paths.push_back(*path);
        total += question.paths.size();
        if (!question.paths.empty())
          questions.push_back(std::move(question));
      }
    }
    return questions;
  }

  /// Each round may have a quarter of the budget, whatever the others took.
  void ask(std::vector<Question> questions, bool areLong) {
    // One function can have more long paths than all others together.
    if (areLong)
      std::ranges::stable_sort(questions, {}, [](const Question &question) {
        return question.paths.size();
      });
    spent += answer(std::move(questions), data, settings.parallel,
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
      criteria::markInfeasible(coverage, id, coverage.idOf(requirement),
                               reason);
      for (uint32_t node : plain(requirement.path))
        mayBeDead[node] = true;
    }
    for (uint32_t node = 0; node < ran.size(); ++node)
      if (const Finding *proof =
              mayBeDead[node] && !ran[node] ? verdicts.proofOf(node) : nullptr)
        coverage.functions[id].deadNodes.emplace_back(
            graph::NodeId{node}, explainer.reasonFor(*proof));
    if (hasCrashed)
      crashed.push_back(function.name);
  }

  const store::Data &data;
  const graph::Project &project;
  const Settings &settings;
  criteria::Coverage &coverage;
  Findings findings;
  Work budget, spent = 0;
  std::vector<FalseProof> falseProofs;
  std::vector<std::string> crashed;
  size_t decided = 0, total = 0;
  Clock::time_point lastSaved = Clock::now();
  std::string saveError;
};

} // namespace

std::vector<FalseProof>
proveCoverage(const store::Data &data, const graph::Project &project,
              ArrayRef<std::string> folders, const Settings &settings,
              criteria::Coverage &coverage, Notes &notes) {
  return Prover(data, project, folders, settings, coverage).run(notes);
}

} // namespace covpath::prove
