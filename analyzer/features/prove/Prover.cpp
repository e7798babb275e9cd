// Proves which of a project's requirements are infeasible.
//
// It asks about short paths, and then about the long ones that hold no
// infeasible part. Each time it asks a function's first copy, and then asks the
// other copies about the few paths that the first cannot run. With a closed
// world it then does all that again for what is left.

#include "prove/Prover.h"

#include "coverage/Conditions.h"
#include "prove/Statuses.h"
#include "prove/Verdicts.h"
#include "prove/Workers.h"
#include "support/Clock.h"

#include "llvm/ADT/DenseSet.h"

#include <chrono>

using namespace llvm;
using covpath::format::Finding;

namespace covpath::prove {
namespace {

using Obligations = IdVector<FunctionId, std::vector<NodeList>>;

constexpr double workPerUnit = 1e6;
/// So that an interrupted run loses little.
constexpr std::chrono::seconds savePeriod{20};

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
    return settleStatuses(agenda, settings.scope, findings, sources, coverage,
                          notes);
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
    if (areLong && count > settings.maxLongPathsTried)
      return;
    ask(tasksFor(obligations, /*ofFirst=*/true), areLong);
    ask(tasksFor(obligations, /*ofFirst=*/false), areLong);
  }

  /// Code that the data lacks can name a function that is not static. So where
  /// a proof trusts that none does, the short paths that have run are tried
  /// too.
  std::vector<NodeList> witnessesOf(FunctionId id) {
    if (!agenda.hasWork(id))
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
        if (agenda.isWitnessed(requirement))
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

  std::vector<NodeList> obligationsOf(FunctionId id, bool areLong) {
    if (!agenda.hasWork(id))
      return {};
    Routes routes(project.functions[id].nodes);
    Verdicts verdicts(project.functions[id], findings);
    std::vector<NodeList> wanted, ran;
    for (const Requirement &requirement : coverage.requirementsOf(id)) {
      if (areLong && isOneOfTooMany(requirement))
        continue;
      if (agenda.isWanted(requirement)) {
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

  const graph::Project &project;
  const Settings &settings;
  Coverage &coverage;
  Agenda agenda{project, coverage, settings.audits};
  Summaries summaries;
  Findings findings;
  Sources sources;
  Work budget, spent = 0;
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
