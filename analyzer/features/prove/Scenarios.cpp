// Decides whether a call of a function can satisfy a path query.
//
// The function gets a monitor, with one node that runs only if the call ends
// and has satisfied the query. The question is then the usual one, whether that
// node can run.

#include "prove/Scenarios.h"

#include "prove/Model.h"
#include "prove/Monitors.h"

using namespace llvm;
using covpath::scenario::Question;
using covpath::scenario::Reply;

namespace covpath::prove {
namespace {

constexpr size_t maxMonitoredSize = 200'000;

Reply replyFor(const Question &question, SymbolId symbol,
               const Summaries &summaries, const graph::Project &project) {
  Program program(summaries, /*needsTypes=*/true);
  Function *function = addMonitor(program, project, symbol, question);
  if (!function || function->getInstructionCount() > maxMonitoredSize)
    return {};
  ControlFlow code(*function);
  Premises premises{.knowledge = summaries[Scope::Function],
                    .chain = symbol,
                    .wantsReasons = false,
                    .monitored = &code,
                    .leastTurns = question.turns,
                    .isBounded = question.isBounded};
  logic::Z3 z3;
  z3.log = DebugLog(summaries.linkage[symbol].stored->name, "query.smt2");
  Model model(program, premises, z3, /*unrolls=*/true);
  // With a need set, the model does not look for one.
  format::Finding finding{.path = {acceptingNode}, .need = format::Need::Last};
  model.decide(&finding, UINT64_MAX);
  return {finding.verdict == format::Verdict::Infeasible && !question.isBounded,
          model.hasLoops(),
          finding.verdict == format::Verdict::Allowed
              ? model.arguments()
              : std::vector<uint64_t>()};
}

/// It must be impossible in each instance of the function.
Reply replyFor(const Question &question, const Summaries &summaries,
               const graph::Project &project) {
  Reply reply;
  std::set<uint64_t> seen;
  for (graph::CopyId copy :
       project.functions[question.query->function].copies) {
    std::optional<SymbolId> symbol = summaries.symbolOf(copy);
    if (!symbol)
      return {};
    if (seen.insert(summaries.linkage[*symbol].stored->hash).second)
      reply = replyFor(question, *symbol, summaries, project);
    if (!reply.isImpossible)
      break;
  }
  return reply;
}

} // namespace

scenario::Prover makeScenarioProver(const store::Data &data,
                                    const graph::Project &project,
                                    ArrayRef<std::string> folders,
                                    Settings settings) {
  settings.scope = Scope::Function;
  auto summaries =
      std::make_shared<const Summaries>(data, project, folders, settings);
  return [summaries, settings, &project](ArrayRef<Question> questions,
                                         Clock::time_point deadline) {
    std::vector<Reply> replies(questions.size());
    process::WorkerLimits limits = settings.workerLimits();
    limits.deadline = deadline;
    process::runTasks<Reply>(
        questions.size(), limits,
        [&](size_t index, process::Send<Reply> send) {
          send(replyFor(questions[index], *summaries, project));
          return Error::success();
        },
        [&](size_t index, process::TaskResult<Reply> result) {
          if (!result.replies.empty())
            replies[index] = std::move(result.replies.front());
          else if (!result.hasTimedOut)
            logFailure("a query's proof has failed: " + result.failure);
          return Clock::now() < deadline;
        });
    return replies;
  };
}

} // namespace covpath::prove
