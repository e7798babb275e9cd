// Spreads the prover's work over child processes.

#include "prove/Workers.h"

#include "format/Fields.h"
#include "prove/Trust.h"
#include "support/Isolate.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/thread.h"

#include <sys/resource.h>

using namespace llvm;

namespace covpath::prove {
namespace {

/// A child takes questions until it has this many paths. It takes a part of a
/// function only beyond the second limit, since each part models all of it.
constexpr size_t leastPaths = 200, mostPaths = 2000;
/// Against a fault that makes it hang or grow. Work is limited by counting.
constexpr double patienceSeconds = 900;
constexpr rlim_t maxDataBytes = rlim_t{3} << 30;
constexpr unsigned stackBytes = 1U << 30;

using Batch = std::vector<Question>;

struct Reply {
  Work work = 0;
  std::vector<format::Finding> findings;

  static void fields(auto &self, auto &io) { io(self.work, self.findings); }
};

std::vector<Batch> makeBatches(std::vector<Question> questions) {
  std::ranges::stable_sort(questions, {}, &Question::map);
  std::vector<Batch> batches;
  size_t size = 0;
  for (const Question &question : questions) {
    for (ArrayRef rest = question.paths; !rest.empty();
         rest = rest.drop_front(std::min(rest.size(), mostPaths))) {
      if (batches.empty() || size >= leastPaths ||
          batches.back().front().map != question.map) {
        batches.emplace_back();
        size = 0;
      }
      batches.back().push_back(
          {question.map, question.function, rest.take_front(mostPaths)});
      size += batches.back().back().paths.size();
    }
  }
  return batches;
}

std::vector<format::Finding> findingsOf(const Question &question,
                                        format::Verdict verdict) {
  std::vector<format::Finding> findings;
  findings.reserve(question.paths.size());
  for (const std::vector<uint32_t> &path : question.paths)
    findings.push_back({question.function, path, verdict});
  return findings;
}

/// Sends each reply as a line of hex digits.
void serve(const Batch &batch, const store::Map &map,
           ArrayRef<std::string> wrapped, Work allowance, SendBytes send) {
  PathProver prover(expectedToOptional(store::unpack(map.bitcode)).value_or(""),
                    wrapped);
  for (const Question &question : batch) {
    Reply reply{0, findingsOf(question, format::Verdict::Allowed)};
    if (allowance == 0)
      reply.findings.clear();
    else
      reply.work = prover.prove(map.module.functions[question.function].symbol,
                                reply.findings, allowance);
    allowance -= std::min(allowance, reply.work);
    std::string bytes;
    format::FieldWriter{bytes}(reply);
    send(toHex(bytes) + "\n");
  }
}

/// The first question without a reply gets the blame. Those after it go into
/// `unanswered`, and so do the paths that a reply leaves out.
Reply readReplies(const Batch &batch, StringRef output, Batch &unanswered) {
  constexpr Work startUpWork = 50'000;
  Reply all{startUpWork};
  for (auto [index, question] : enumerate(batch)) {
    Reply reply;
    std::string bytes = fromHex(output.substr(0, output.find('\n')));
    format::FieldReader reader(bytes);
    reader(reply);
    if (!output.contains('\n') || !reader.readAll()) {
      append_range(all.findings,
                   findingsOf(question, format::Verdict::Crashed));
      append_range(unanswered, drop_begin(batch, index + 1));
      break;
    }
    output = output.split('\n').second;
    Question rest{question.map, question.function};
    ArrayRef decided = reply.findings;
    for (const std::vector<uint32_t> &path : question.paths)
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

Work answer(std::vector<Question> questions, const store::Data &data,
            size_t parallel, Work budget, Findings &findings,
            OnProgress onProgress) {
  Work spent = 0;
  std::vector<std::string> wrapped = wrappedFunctions(data);
  while (!questions.empty() && spent < budget) {
    std::vector<Batch> batches = makeBatches(std::exchange(questions, {}));
    std::map<size_t, std::pair<Reply, Batch>> early;
    size_t next = 0;
    Work seen = spent, allowance = budget - spent;
    runIsolated(
        batches.size(), parallel, patienceSeconds,
        [&](size_t index, SendBytes send) {
          rlimit memory{maxDataBytes, maxDataBytes};
          setrlimit(RLIMIT_DATA, &memory);
          const Batch &batch = batches[index];
          llvm::thread(std::optional(stackBytes), [&] {
            serve(batch, data.maps[batch.front().map], wrapped, allowance,
                  send);
          }).join();
        },
        [&](size_t index, const TaskOutput &output) {
          auto &[reply, unanswered] = early[index];
          reply = readReplies(batches[index], output.bytes, unanswered);
          seen += reply.work;
          size_t decided = reply.findings.size();
          // Replies count in order, whichever child finishes first.
          for (; spent < budget && early.contains(next); ++next) {
            auto [taken, rest] = std::move(early.extract(next).mapped());
            spent += taken.work;
            append_range(questions, rest);
            for (format::Finding &finding : taken.findings)
              findings.add(batches[next].front().map, std::move(finding));
          }
          onProgress(decided);
          return seen < budget;
        });
  }
  return spent;
}

} // namespace covpath::prove
