// The source of inputs that solves for them. It runs a test again with tracing,
// turns that run into a path condition, and asks the solver for inputs that
// leave the path at the branches that the steering picks.

#include "testgen/search/InputSource.h"
#include "testgen/search/Steering.h"
#include "testgen/search/symbolic/Executor.h"

#include <deque>

using namespace llvm;

namespace covpath::testgen {
namespace {

constexpr uint64_t workPerRound = 100'000, workPerZ3Call = 2500,
                   resourcesPerWork = 2;
constexpr unsigned maxRepairs = 40;

class Concolic : public InputSource {
public:
  explicit Concolic(SearchState &state)
      : state(state), evaluator(state.evaluator),
        runner(evaluator.harness.runner),
        steering(evaluator.goals, runner.code()) {
    z3.log = DebugLog(evaluator.goals.tracker.function.symbol, "search.smt2");
  }
  StringRef name() const override { return "solver"; }

  bool propose(Submit submit) override {
    if (hasPassed && isIdle())
      restart();
    uint64_t before = state.work();
    // It goes first, and later gets half of the work.
    hasPassed = isIdle() || 2 * spent > before + workPerRound;
    if (hasPassed)
      return false;
    std::deque<Start> &queue = urgent.empty() ? waiting : urgent;
    Start start = std::move(queue.front());
    queue.pop_front();
    follow(start, submit);
    spent += state.work() - before;
    return true;
  }

  void learn(const Feedback &feedback) override {
    unsigned repairs =
        !feedback.hasAnswered && parent ? parent->repairs + 1 : 0;
    if (feedback.isNovel || (isUrgent && repairs != 0 && repairs <= maxRepairs))
      urgent.push_front({feedback.test, feedback.isNovel, repairs});
    else if (parent && repairs <= 1)
      waiting.push_back({feedback.test, false, repairs});
  }

private:
  /// A test whose path is still to be followed.
  struct Start {
    TestCase test;
    bool isNovel = false;
    unsigned repairs = 0; ///< How many of its ancestors in a row had failed.
  };

  bool isIdle() const { return urgent.empty() && waiting.empty(); }

  /// Starts again from an input that chance has changed.
  void restart() {
    if (state.passing.empty() || !state.hasOpenRequirement())
      return;
    if (state.mutator.chance(32))
      steering.forgetQueries();
    const TestCase &first = state.pick(state.passing),
                   &other = state.pick(state.passing);
    waiting.push_back(
        {first.with(state.mutator.mutate(first.input(), other.input()))});
  }

  std::optional<TestCase> solve(PathCondition &path, Prefix prefix,
                                logic::Term condition) {
    auto z3Work = [&] {
      return z3.calls() * workPerZ3Call + z3.resourcesUsed() / resourcesPerWork;
    };
    uint64_t before = z3Work();
    std::optional<DataValue> input = path.solve(prefix, condition);
    state.ownWork += z3Work() - before;
    return input ? std::optional(parent->test.with(std::move(*input)))
                 : std::nullopt;
  }

  /// The last branch before a failure is the likeliest to have caused it.
  void repair(PathCondition &path, Submit submit) {
    isUrgent = true;
    for (const Branch &branch : reverse(ArrayRef(path.untaken).take_back(3)))
      if (std::optional<TestCase> test =
              solve(path, branch.prefix, branch.condition))
        if (!state.tried.contains(hashOf(*test)))
          return submit(*test);
  }

  void ask(PathCondition &path, const Query &query, Submit submit) {
    unsigned times = steering.count(query);
    isUrgent = query.urgency != Query::Other;
    std::optional<TestCase> test = solve(path, query.prefix, query.condition);
    // The way there may be what stands in the way.
    if (!test && times < 2 && isUrgent)
      test = solve(path, {}, query.condition);
    state.log.line("solver: {} for {}", test ? "an input" : "no input",
                   query.goal ? fmt::format("goal {}", *query.goal)
                              : "another branch");
    auto oddityOf = [&](const TestCase &one) {
      return complexityOf(evaluator.signature, one.input()).oddity;
    };
    if (test &&
        (query.urgency <= Query::Untried ||
         oddityOf(*test) <= std::max(Oddity::Odd, oddityOf(parent->test))))
      submit(*test);
  }

  void follow(const Start &start, Submit submit) {
    parent = &start;
    uint64_t before = state.work();
    bool hasAnswered =
        evaluator.evaluate(start.test, /*isTracing=*/true).hasAnswered();
    steering.noteWays(runner);
    PathCondition path(evaluator.signature, start.test.input(), z3);
    execute(runner, path);
    state.ownWork += 50 + runner.events().size() / 2;
    std::vector<Query> queries =
        steering.queriesOf(path, runner.visits(), state.open,
                           start.isNovel && state.hasOpenRequirement());
    if (!hasAnswered)
      repair(path, submit);
    for (const Query &query : queries) {
      if (state.work() + path.work() - before > workPerRound ||
          state.budget.isLate())
        break;
      if (!query.goal || state.open[*query.goal])
        ask(path, query, submit);
    }
    state.ownWork += path.work();
    parent = nullptr;
  }

  SearchState &state;
  Evaluator &evaluator;
  const Runner &runner;
  logic::Z3 z3;
  Steering steering;
  std::deque<Start> urgent, waiting;
  uint64_t spent = 0;
  bool hasPassed = false; ///< It left the last round to another source.
  /// Of its own proposal that is running; null during another source's.
  const Start *parent = nullptr;
  bool isUrgent = false;
};

} // namespace

std::unique_ptr<InputSource> makeSolver(SearchState &state) {
  return std::make_unique<Concolic>(state);
}

} // namespace covpath::testgen
