// Spreads the prover's work over child processes.

#include "prove/Workers.h"

#include "process/Workers.h"
#include "prove/MutantPaths.h"
#include "support/DebugLog.h"

using namespace llvm;

namespace covpath::prove {
namespace {

/// A child takes tasks until it has this many paths. It takes a part of a
/// function only beyond the second limit, since each part models all of it.
constexpr size_t leastPaths = 200, mostPaths = 2000;

using Batch = std::vector<ProofTask>;

/// What the children of one batch have found.
struct Answers {
  Work work = 0;
  std::vector<std::pair<graph::CopyId, format::Finding>> findings;
  Batch unanswered;
};

struct Reply {
  Work work = 0;
  std::vector<format::Finding> findings;

  static void fields(auto &self, auto &io) { io(self.work, self.findings); }
};

std::vector<Batch> makeBatches(std::vector<ProofTask> tasks,
                               const Outlines &outlines) {
  std::ranges::stable_sort(tasks, {},
                           [](const ProofTask &task) { return task.copy.map; });
  std::vector<Batch> batches;
  size_t size = 0;
  for (const ProofTask &task : tasks) {
    // Each child reads the module's declarations.
    size_t least =
        std::max(leastPaths, outlines.byMap[task.copy.map].symbols.size() / 8);
    for (ArrayRef rest = task.paths; !rest.empty();
         rest = rest.drop_front(std::min(rest.size(), mostPaths))) {
      if (batches.empty() || size >= least ||
          batches.back().front().copy.map != task.copy.map) {
        batches.emplace_back();
        size = 0;
      }
      batches.back().push_back({task.copy, rest.take_front(mostPaths)});
      size += batches.back().back().paths.size();
    }
  }
  return batches;
}

std::vector<format::Finding> findingsOf(const ProofTask &task,
                                        format::Verdict verdict) {
  std::vector<format::Finding> findings;
  findings.reserve(task.paths.size());
  for (const std::vector<uint32_t> &path : task.paths)
    findings.push_back({path, verdict});
  return findings;
}

/// Sends a reply for each task.
void serve(const Batch &batch, Findings &findings, Work allowance,
           process::Send<Reply> send) {
  const Summaries &summaries = findings.summaries;
  PathProver prover(summaries);
  for (const ProofTask &task : batch) {
    Reply reply{0, findingsOf(task, format::Verdict::Allowed)};
    SymbolId function = *summaries.symbolOf(task.copy);
    if (allowance == 0)
      reply.findings.clear();
    else if (isMutantPath(task.paths.front()))
      reply.work = proveMutants(prover, function,
                                summaries.data.maps[task.copy.map]
                                    .schema->functions[task.copy.index]
                                    .sites,
                                reply.findings);
    else
      reply.work = prover.prove(function, findings.scopeFor(task.copy),
                                reply.findings, allowance);
    allowance -= std::min(allowance, reply.work);
    send(reply);
  }
}

/// The first task without a reply gets the blame. Those after it are
/// unanswered, and so are the paths that a reply leaves out.
Answers joinReplies(const Batch &batch, ArrayRef<Reply> replies) {
  constexpr Work startUpWork = 50'000;
  Answers all{startUpWork};
  for (auto [index, task] : enumerate(batch)) {
    Reply reply = index < replies.size()
                      ? replies[index]
                      : Reply{0, findingsOf(task, format::Verdict::Crashed)};
    ProofTask rest{task.copy};
    auto decided = reply.findings.begin();
    for (const std::vector<uint32_t> &path : task.paths)
      if (decided != reply.findings.end() && decided->path == path)
        all.findings.emplace_back(task.copy, std::move(*decided++));
      else
        rest.paths.push_back(path);
    if (!rest.paths.empty())
      all.unanswered.push_back(std::move(rest));
    all.work += reply.work;
    if (index == replies.size()) {
      append_range(all.unanswered, drop_begin(batch, index + 1));
      break;
    }
  }
  return all;
}

} // namespace

Work answer(std::vector<ProofTask> tasks, const Settings &settings, Work budget,
            Findings &findings, OnProgress onProgress) {
  Work spent = 0;
  while (!tasks.empty() && spent < budget && !settings.isLate()) {
    onProgress(0);
    std::vector<Batch> batches =
        makeBatches(std::exchange(tasks, {}), findings.summaries.outlines);
    std::map<size_t, Answers> early;
    size_t next = 0;
    Work seen = spent, allowance = budget - spent;
    process::runTasks<Reply>(
        batches.size(), settings.workerLimits(),
        [&](size_t index, process::Send<Reply> send) {
          serve(batches[index], findings, allowance, send);
          return Error::success();
        },
        [&](size_t index, const process::TaskResult<Reply> &result) {
          MapId map = batches[index].front().copy.map;
          // The task that was cut off is not to blame.
          if (result.hasTimedOut && settings.isLate())
            batches[index].resize(result.replies.size());
          else if (!result.failure.empty())
            logFailure(fmt::format(
                "a worker on {} failed: {}",
                findings.summaries.data.maps[map].module.files.front().path,
                result.failure));
          Answers &answers = early[index] =
              joinReplies(batches[index], result.replies);
          seen += answers.work;
          size_t decided = answers.findings.size();
          // Replies count in order, whichever child finishes first.
          for (; spent < budget && early.contains(next); ++next) {
            Answers taken = std::move(early.extract(next).mapped());
            spent += taken.work;
            append_range(tasks, taken.unanswered);
            for (auto &[copy, finding] : taken.findings)
              findings.add(copy, std::move(finding));
          }
          onProgress(decided);
          return seen < budget && !settings.isLate();
        });
  }
  return spent;
}

} // namespace covpath::prove
