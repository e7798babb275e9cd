// Proves which of a project's requirements are infeasible.
//
// It asks about a function's first copy, and then asks the other copies about
// the few paths that the first cannot run.

#include "prove/Prover.h"

#include "prove/Reasons.h"
#include "prove/Workers.h"
#include "support/Text.h"

#include <chrono>

using namespace llvm;
using covpath::criteria::Requirement;
using covpath::criteria::Status;
using covpath::format::Finding;
using covpath::format::Verdict;
using covpath::graph::FunctionId;

namespace covpath::prove {
namespace {

using Path = std::vector<uint32_t>;
using Clock = std::chrono::steady_clock;

constexpr double workPerUnit = 1e6;
/// So that an interrupted run loses little.
constexpr std::chrono::seconds savePeriod{20};

Path plain(const criteria::Path &path) {
  Path nodes;
  for (graph::NodeId node : path)
    nodes.push_back(static_cast<uint32_t>(node));
  return nodes;
}

/// A path's nodes and edges, and then the path. One that holds an infeasible
/// part is infeasible, and the shortest gives the plainest reason.
SmallVector<ArrayRef<uint32_t>, 6> partsOf(ArrayRef<uint32_t> path) {
  SmallVector<ArrayRef<uint32_t>, 6> parts;
  for (size_t size = 1; size <= 2 && size < path.size(); ++size)
    for (size_t first = 0; first + size <= path.size(); ++first)
      parts.push_back(path.slice(first, size));
  parts.push_back(path);
  return parts;
}

criteria::WhyOpen whyOpen(Verdict verdict) {
  using enum criteria::WhyOpen;
  return std::array{Pending, Allowed, TooHard, TooBig, Unsupported, Crashed}
      [static_cast<size_t>(verdict)];
}

class Prover {
public:
  Prover(const store::Data &data, const graph::Project &project,
         ArrayRef<std::string> folders, const Settings &settings,
         criteria::Coverage &coverage)
      : data(data), project(project), settings(settings), coverage(coverage),
        findings(data, folders), copies(project.functions.size()) {
    for (store::MapId map : data.maps.ids())
      for (auto [index, copy] : enumerate(project.copies[map]))
        if (copy.function)
          copies[*copy.function].emplace_back(map, index);
  }

  std::vector<FalseProof> run(Notes &notes) {
    IdVector<FunctionId, std::vector<Path>> goals;
    for (FunctionId id : project.functions.ids())
      goals.add(goalsOf(id));
    Work budget = settings.budget
                      ? static_cast<Work>(*settings.budget * workPerUnit)
                      : UINT64_MAX;
    Work spent = ask(goals, /*ofFirst=*/true, budget);
    ask(goals, /*ofFirst=*/false,
        std::max(budget - std::min(budget, spent), budget / 4));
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
  std::vector<Path> goalsOf(FunctionId id) const {
    std::vector<Path> wanted, ran;
    if (coverage.functions[id].totals.open == 0 && !settings.audits)
      return wanted;
    for (const Requirement &requirement : coverage.requirementsOf(id)) {
      if (requirement.status == Status::Excluded)
        continue;
      bool isWanted = requirement.status == Status::Open || settings.audits;
      Path path = plain(requirement.path);
      append_range(isWanted ? wanted : ran, partsOf(path));
    }
    llvm::sort(ran);
    llvm::sort(wanted);
    wanted.erase(llvm::unique(wanted), wanted.end());
    std::erase_if(wanted, [&](const Path &path) {
      return std::ranges::binary_search(ran, path);
    });
    return wanted;
  }

  /// What stops a proof for all copies, or else the first copy's proof. Null if
  /// a copy is still to be asked.
  const Finding *findingOf(FunctionId id, ArrayRef<uint32_t> path) {
    const Finding *first = nullptr;
    bool isPending = false;
    for (auto [map, index] : copies[id]) {
      const Finding *finding = findings.find(map, index, path);
      if (finding && finding->verdict != Verdict::Infeasible)
        return finding;
      if (!first && !finding)
        return nullptr;
      first = first ? first : finding;
      isPending |= !finding;
    }
    return isPending ? nullptr : first;
  }

  Work ask(const IdVector<FunctionId, std::vector<Path>> &goals, bool ofFirst,
           Work budget) {
    std::vector<Question> questions;
    for (FunctionId id : goals.ids()) {
      ArrayRef all = copies[id];
      std::vector<const Path *> paths;
      for (const Path &path : goals[id])
        if (!findingOf(id, path) &&
            (ofFirst || findings.find(all[0].first, all[0].second, path)))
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
    return answer(std::move(questions), data, settings.parallel, budget,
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

  const Finding *proofOf(FunctionId id, ArrayRef<uint32_t> path) {
    for (ArrayRef<uint32_t> part : partsOf(path))
      if (const Finding *finding = findingOf(id, part);
          finding && finding->verdict == Verdict::Infeasible)
        return originOf(id, *finding);
    return nullptr;
  }

  /// Code that only dead code leads to is dead for the same reason.
  const Finding *originOf(FunctionId id, const Finding &proof) {
    if (!proof.causes.empty())
      return &proof;
    const graph::Function &function = project.functions[id];
    const Finding *origin = nullptr;
    for (uint32_t from = 0; from < proof.path.front(); ++from) {
      if (none_of(function.nodes[graph::NodeId{from}].edges,
                  [&](const graph::Edge &edge) {
                    return edge.to == graph::NodeId{proof.path.front()};
                  }))
        continue;
      const Finding *before = findingOf(id, from);
      if (!before || before->verdict != Verdict::Infeasible)
        return &proof;
      origin = before;
    }
    return origin ? originOf(id, *origin) : &proof;
  }

  void settle(FunctionId id) {
    criteria::FunctionCoverage &entry = coverage.functions[id];
    if (entry.totals.open == 0 && !settings.audits)
      return;
    Explainer explainer(project.functions[id], [&](ArrayRef<uint32_t> path) {
      return proofOf(id, path) != nullptr;
    });
    std::set<uint32_t> ran;
    std::map<uint32_t, const Finding *> dead;
    bool hasCrashed = false;
    for (size_t index = 0; index < entry.requirementCount; ++index) {
      auto number =
          static_cast<criteria::RequirementId>(entry.firstRequirement + index);
      Requirement &requirement = coverage.requirements[number];
      Path path = plain(requirement.path);
      if (requirement.status == Status::Covered) {
        ran.insert(path.begin(), path.end());
        if (const Finding *proof =
                settings.audits ? proofOf(id, path) : nullptr)
          falseProofs.push_back({number, explainer.reasonFor(*proof)});
      }
      if (requirement.status != Status::Open)
        continue;
      if (const Finding *proof = proofOf(id, path)) {
        criteria::markInfeasible(coverage, id, number,
                                 explainer.reasonFor(*proof));
        for (uint32_t node : path)
          dead[node] = proofOf(id, node);
      } else if (const Finding *finding = findingOf(id, path)) {
        requirement.whyOpen = whyOpen(finding->verdict);
        hasCrashed |= finding->verdict == Verdict::Crashed;
      }
    }
    for (auto [node, proof] : dead)
      if (proof && !ran.contains(node))
        entry.deadNodes.emplace_back(graph::NodeId{node},
                                     explainer.reasonFor(*proof));
    if (hasCrashed)
      crashed.push_back(project.functions[id].name);
  }

  const store::Data &data;
  const graph::Project &project;
  const Settings &settings;
  criteria::Coverage &coverage;
  Findings findings;
  IdVector<FunctionId, std::vector<std::pair<store::MapId, uint32_t>>> copies;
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
