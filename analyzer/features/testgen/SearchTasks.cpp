// Searches for each subject's tests, and selects among them, in a worker of its
// own.

#include "testgen/SearchTasks.h"

#include "process/Workers.h"
#include "support/Clock.h"
#include "testgen/data/Literals.h"
#include "testgen/select/Fitting.h"
#include "testgen/select/Minimize.h"

using namespace llvm;

namespace covpath::testgen {
namespace {

/// Of the budget. The rest is for selecting the tests, and for a slower
/// machine.
constexpr double searchShare = 0.45, selectShare = 0.1, clockShare = 0.9;
/// Selecting may always take this long, since it makes the tests readable.
constexpr double leastSelectSeconds = 1;
constexpr unsigned stackBytes = 1U << 28;

struct SearchReply : SubjectResult {
  /// Only what fitting can change is sent.
  struct FittedShape : Shape {
    static void fields(auto &self, auto &io) {
      io(self.extent, self.count, self.isOutput);
    }
  };
  std::vector<FittedShape> shapes;

  static void fields(auto &self, auto &io) {
    io(self.tests, self.findings, self.stop, self.tally, self.notes,
       self.shapes);
  }
};

std::string doubtAbout(const Observation &observed,
                       const Signature &signature) {
  const Parameter *parameter =
      observed.overrun ? &signature.parameters[*observed.overrun] : nullptr;
  if (!parameter || !is_contained({Basis::Use, Basis::Trial}, parameter->basis))
    return "";
  return fmt::format(", if the guess {} at its shape is right",
                     shapeText(signature, parameter->shape));
}

SearchReply searchAndSelect(Evaluator &evaluator, const Effort &effort,
                            Consult consult, ArrayRef<TestCase> starts) {
  const Signature &signature = evaluator.signature;
  SearchResult found = search(evaluator, format::mix(effort.seed, 1),
                              {workOf(effort.seconds * searchShare),
                               after(effort.seconds * clockShare)},
                              usualSources, consult, starts);
  SearchReply reply{{.stop = found.stop, .tally = found.tally}};
  if (evaluator.goals.tracker.focus)
    found.failures.clear();
  for (const TestCase &test : confirmFailures(evaluator, found.failures))
    reply.findings.emplace_back(findingOf(signature, test)).what +=
        doubtAbout(test.observed(), signature);

  trimArrays(evaluator, found.tests);
  double seconds = std::max(effort.seconds * selectShare, leastSelectSeconds);
  Budget budget{workOf(seconds), after(3 * seconds)};
  reply.tests = minimize(evaluator, found.tests, budget);
  if (budget.isLate())
    reply.stop = StopReason::Late;
  fitShapes(evaluator, reply.tests);
  for (const Parameter &parameter : signature.parameters)
    reply.shapes.push_back({parameter.shape});
  return reply;
}

} // namespace

void runSearches(const graph::Project &project, const Programs &programs,
                 MutableArrayRef<Subject> subjects, ArrayRef<Tracker> trackers,
                 const Effort &effort, ConsultFor consult,
                 function_ref<bool(size_t)> onProgress,
                 MutableArrayRef<SubjectResult> results) {
  auto task = [&](size_t index, process::Send<SearchReply> send) -> Error {
    const Subject &subject = subjects[index];
    BitVector open;
    for (auto [number, requirement] : enumerate(trackers[index].requirements))
      open.push_back(requirement.status == Status::Open ||
                     (requirement.status == Status::Covered &&
                      !results[index].before[number]));
    if (open.none())
      return Error::success();
    Harness harness = COVPATH_TRY(Harness::start(programs, subjects));
    bool isHarmless =
        subject.externalsThatAre(ir::LibcFunction::Harmless).size() ==
        subject.externals.size();
    Goals goals(trackers[index], project, programs.main.code, subject.signature,
                open, isHarmless);
    Evaluator evaluator(harness, goals);
    Notes notes;
    auto ask = std::bind_front(consult, index, std::ref(notes));
    SearchReply reply =
        searchAndSelect(evaluator, effort, consult ? Consult(ask) : nullptr,
                        results[index].tests);
    reply.notes = notes;
    send(reply);
    return Error::success();
  };
  size_t done = 0;
  auto onResult = [&](size_t index, process::TaskResult<SearchReply> task) {
    SubjectResult &result = results[index];
    if (!task.replies.empty()) {
      SearchReply &reply = task.replies.front();
      result = {std::move(reply.tests),
                std::move(reply.findings),
                reply.stop,
                "",
                result.before,
                {},
                reply.tally,
                reply.notes};
      for (auto [parameter, fitted] :
           zip(subjects[index].signature.parameters, reply.shapes)) {
        parameter.shape.extent = fitted.extent;
        parameter.shape.count = fitted.count;
        parameter.shape.isOutput = fitted.isOutput;
      }
    } else if (!task.failure.empty() && !process::DeferredStop::isPending()) {
      result.stop = StopReason::Crashed;
      result.crash = task.failure;
    }
    return onProgress(++done);
  };
  process::runTasks<SearchReply>(
      subjects.size(),
      // The model's client limits its own time.
      {consult ? 0 : 120 + 4 * effort.seconds + 60 * programs.settings.seconds,
       effort.parallel, stackBytes, 0, /*endsOnSignal=*/true},
      task, onResult);
}

} // namespace covpath::testgen
