// Spreads the prover's work over child processes.

#include "prove/Workers.h"

#include "process/Workers.h"
#include "prove/MutantPaths.h"
#include "prove/Trust.h"
#include "support/DebugLog.h"

using namespace llvm;

namespace covpath::prove {
namespace {

/// A child takes tasks until it has this many paths. It takes a part of a
/// function only beyond the second limit, since each part models all of it.
constexpr size_t leastPaths = 200, mostPaths = 2000;
/// Against a fault that makes it hang or grow. Work is limited by counting.
constexpr double patienceSeconds = 900;
constexpr uint64_t maxDataBytes = uint64_t{3} << 30;
constexpr unsigned stackBytes = 1U << 30;

using Batch = std::vector<ProofTask>;

struct Reply {
  Work work = 0;
  std::vector<format::Finding> findings;

  static void fields(auto &self, auto &io) { io(self.work, self.findings); }
};

std::vector<Batch> makeBatches(std::vector<ProofTask> tasks) {
  std::ranges::stable_sort(tasks, {}, &ProofTask::map);
  std::vector<Batch> batches;
  size_t size = 0;
  for (const ProofTask &task : tasks) {
    for (ArrayRef rest = task.paths; !rest.empty();
         rest = rest.drop_front(std::min(rest.size(), mostPaths))) {
      if (batches.empty() || size >= leastPaths ||
          batches.back().front().map != task.map) {
        batches.emplace_back();
        size = 0;
      }
      batches.back().push_back(
          {task.map, task.function, rest.take_front(mostPaths)});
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
    findings.push_back({task.function, path, verdict});
  return findings;
}

/// Sends a reply for each task.
void serve(const Batch &batch, const store::Map &map,
           ArrayRef<std::string> wrapped, Work allowance,
           process::Send<Reply> send) {
  PathProver prover(map, wrapped);
  for (const ProofTask &task : batch) {
    Reply reply{0, findingsOf(task, format::Verdict::Allowed)};
    if (allowance == 0)
      reply.findings.clear();
    else if (isMutantPath(task.paths.front()))
      reply.work = proveMutants(prover, map, reply.findings);
    else
      reply.work = prover.prove(map.module.functions[task.function].symbol,
                                reply.findings, allowance);
    allowance -= std::min(allowance, reply.work);
    send(reply);
  }
}

/// The first task without a reply gets the blame. Those after it go into
/// `unanswered`, and so do the paths that a reply leaves out.
Reply joinReplies(const Batch &batch, ArrayRef<Reply> replies,
                  Batch &unanswered) {
  constexpr Work startUpWork = 50'000;
  Reply all{startUpWork};
  for (auto [index, task] : enumerate(batch)) {
    if (index == replies.size()) {
      append_range(all.findings, findingsOf(task, format::Verdict::Crashed));
      append_range(unanswered, drop_begin(batch, index + 1));
      break;
    }
    const Reply &reply = replies[index];
    ProofTask rest{task.map, task.function};
    ArrayRef decided = reply.findings;
    for (const std::vector<uint32_t> &path : task.paths)
      if (!decided.empty() && decided.front().path == path)
        decided = decided.drop_front();
      else
        rest.paths.push_back(path);
    if (!rest.paths.empty())
      unanswered.push_back(std::move(rest));
    all.work += reply.work;
    append_range(all.findings, reply.findings);
  }
  return all;
}

} // namespace

Work answer(std::vector<ProofTask> tasks, const store::Data &data,
            const Settings &settings, Work budget, Findings &findings,
            OnProgress onProgress) {
  Work spent = 0;
  std::vector<std::string> wrapped = wrappedFunctions(data);
  auto isLate = [&] {
    return process::Clock::now() >= settings.deadline ||
           process::DeferredStop::isPending();
  };
  while (!tasks.empty() && spent < budget && !isLate()) {
    std::vector<Batch> batches = makeBatches(std::exchange(tasks, {}));
    std::map<size_t, std::pair<Reply, Batch>> early;
    size_t next = 0;
    Work seen = spent, allowance = budget - spent;
    process::runTasks<Reply>(
        batches.size(),
        {.seconds = patienceSeconds,
         .parallel = settings.parallel,
         .stackBytes = stackBytes,
         .dataBytes = maxDataBytes,
         .endsOnSignal = true,
         .deadline = settings.deadline},
        [&](size_t index, process::Send<Reply> send) {
          const Batch &batch = batches[index];
          serve(batch, data.maps[batch.front().map], wrapped, allowance, send);
          return Error::success();
        },
        [&](size_t index, const process::TaskResult<Reply> &result) {
          // The task that was cut off is not to blame.
          if (result.hasTimedOut && isLate())
            batches[index].resize(result.replies.size());
          else if (!result.failure.empty())
            logFailure(fmt::format(
                "a worker on {} failed: {}",
                data.maps[batches[index].front().map].module.files.front().path,
                result.failure));
          auto &[reply, unanswered] = early[index];
          reply = joinReplies(batches[index], result.replies, unanswered);
          seen += reply.work;
          size_t decided = reply.findings.size();
          // Replies count in order, whichever child finishes first.
          for (; spent < budget && early.contains(next); ++next) {
            auto [taken, rest] = std::move(early.extract(next).mapped());
            spent += taken.work;
            append_range(tasks, rest);
            for (format::Finding &finding : taken.findings)
              findings.add(batches[next].front().map, std::move(finding));
          }
          onProgress(decided);
          return seen < budget && !isLate();
        });
  }
  return spent;
}

} // namespace covpath::prove
