// Answers a query, by all means in turn from the cheapest.

#include "query/Resolver.h"

#include "criteria/Measure.h"
#include "query/Conflicts.h"
#include "query/Outline.h"
#include "query/Recorded.h"
#include "support/DebugLog.h"
#include "support/Text.h"

using namespace llvm;
using covpath::scenario::Question;
using covpath::scenario::Reply;

namespace covpath::query {
namespace {

constexpr double quickSearchSeconds = 0.25, leastSearchSeconds = 0.2,
                 writingSeconds = 3;
/// Of the time that is left.
constexpr double hastyProofShare = 0.1, firstProofShare = 0.4,
                 deepProofShare = 0.7;
/// The numbers of exact turns that loops get where invariants have not been
/// enough.
constexpr unsigned depths[] = {9, 40, 260};

Arcs arcsThatAre(Standing wanted, const Answer &answer,
                 const graph::Project &project) {
  Arcs arcs;
  for (auto [arc, standing] : answer.projection(project))
    if (standing == wanted)
      arcs.insert(arc);
  return arcs;
}

Arcs without(Arcs arcs, const Arcs &others) {
  std::erase_if(arcs, [&](Arc arc) { return others.contains(arc); });
  return arcs;
}

Arcs viableIn(const Answer &answer, const graph::Project &project) {
  return without(scenario::arcsOf(project.functions[answer.query.function]),
                 answer.impossible);
}

/// Applies what the graph says, given the edges that are impossible so far.
void narrow(Answer &answer, const graph::Project &project) {
  const graph::Function &function = project.functions[answer.query.function];
  std::optional<Arcs> viable =
      outline(function, answer.query, viableIn(answer, project));
  answer.impossible =
      without(scenario::arcsOf(function), viable.value_or(Arcs()));
  if (!viable)
    answer.conflict.emplace();
}

class Resolver {
public:
  Resolver(const Subject &subject, const Engines &engines, const Effort &effort,
           Answer &answer)
      : subject(subject), project(subject.project), engines(engines),
        effort(effort), answer(answer), query(answer.query) {}

  void run() {
    if (!answer.conflict) {
      answer.recorded = searchTraces(subject, query);
      start();
    }
    end = after(effort.seconds);
    search(quickSearchSeconds);
    bool hasFewInputs = finder && finder->hasFewInputs;
    prove({.turns = 0},
          after((hasFewInputs ? hastyProofShare : firstProofShare) *
                secondsUntil(end)));
    if (hasFewInputs)
      tryAll();
    Clock::time_point deepEnd = after(deepProofShare * secondsUntil(end));
    bool takesArguments = finder && finder->takesArguments;
    for (unsigned turns :
         ArrayRef(depths).take_front(takesArguments ? std::size(depths) : 1))
      for (bool isBounded : {true, false})
        if (hasLoops && (takesArguments || !isBounded))
          prove({.turns = turns, .isBounded = isBounded},
                takesArguments ? deepEnd : after(secondsUntil(deepEnd) / 3));
    search(secondsUntil(end));
    if (answer.conflict && !effort.isCancelled())
      explainConflict();
    if (finder && finder->hasMissed && !answer.conflict)
      answer.notes.emplace_back(
          "no sequence of public calls has reached the function. A larger "
          "--budget, or another --header, may help");
    checkProofs();
  }

private:
  void stage(StringRef what) {
    log.line("{:.2f} s: {}, with {} witnesses and {} impossible edges",
             -secondsUntil(begin), what, answer.witnesses.size(),
             answer.impossible.size());
    effort.onProgress(answer, what);
  }

  void start() {
    if (!engines.finderFor || effort.isCancelled())
      return;
    stage("building the harness");
    Error error = engines.finderFor(query.function).moveInto(finder);
    if (giveUp(error ? std::move(error) : finder->prepare(query)))
      return;
    answer.isIndirect = finder->isIndirect;
    if (!finder->isIndirect || !engines.infeasibleArcs)
      return;
    infeasible = engines.infeasibleArcs(query.function);
    answer.impossible.insert(infeasible.begin(), infeasible.end());
    narrow(answer, project);
  }

  bool giveUp(Error error) {
    if (!error)
      return false;
    answer.notes.push_back(fmt::format("{} was not run: {}",
                                       project.functions[query.function].name,
                                       toString(std::move(error))));
    finder = nullptr;
    return true;
  }

  /// A recorded call has no input to show, so its edges are still sought.
  Arcs unwitnessed() const {
    Arcs open = viableIn(answer, project);
    for (const Witness &witness : answer.witnesses)
      open = without(std::move(open), witness.arcs);
    return open;
  }

  /// Returns whether it has shown anything new.
  bool add(Witness witness) {
    Arcs open = unwitnessed();
    bool isNew =
        answer.witnesses.empty() || without(open, witness.arcs) != open ||
        any_of(witness.arcs,
               [&](Arc arc) { return answer.impossible.contains(arc); });
    if (isNew)
      answer.witnesses.push_back(std::move(witness));
    return isNew;
  }

  void search(double seconds) {
    Arcs wanted = unwitnessed(), viable = viableIn(answer, project);
    if (!finder || answer.conflict || effort.isCancelled() ||
        (wanted.empty() && !answer.witnesses.empty()))
      return;
    stage("searching");
    std::vector<Witness> found;
    giveUp(finder
               ->search({query, viable, std::max(seconds, leastSearchSeconds),
                         effort.isCancelled},
                        wanted)
               .moveInto(found));
    for (Witness &witness : found)
      add(std::move(witness));
  }

  void tryAll() {
    if (answer.conflict ||
        (answer.verdict() == Standing::Possible &&
         arcsThatAre(Standing::Unknown, answer, project).empty()))
      return;
    stage("trying every input");
    std::optional<std::vector<Witness>> all =
        finder->tryAll({query, viableIn(answer, project), secondsUntil(end),
                        effort.isCancelled});
    if (!all)
      return;
    hasTriedAll = true;
    for (Witness &witness : *all)
      add(std::move(witness));
    answer.impossible.merge(unwitnessed());
    if (all->empty())
      answer.conflict.emplace();
  }

  void explainConflict() {
    stage("finding why it is impossible");
    Clock::time_point deadline =
        after(std::max(secondsUntil(end), effort.seconds / 2));
    auto isProved = [&](const Query &part, std::set<uint32_t> ignored) {
      if (Clock::now() >= deadline || effort.isCancelled())
        return false;
      if (hasTriedAll)
        return ignored.empty() && !errorToBool(finder->prepare(part)) &&
               finder
                   ->tryAll(
                       {part, {}, secondsUntil(deadline), effort.isCancelled})
                   .value_or(std::vector<Witness>(1))
                   .empty();
      return engines.prove &&
             engines
                 .prove(
                     Question{
                         &part, {}, provingTurns, false, std::move(ignored)},
                     deadline)
                 .front()
                 .isImpossible;
    };
    answer.conflict = explain(project, query, infeasible, isProved);
    if (Clock::now() >= deadline)
      answer.notes.emplace_back(
          "the time ran out, so fewer points or lines may conflict too");
  }

  /// Returns whether the reply has brought anything new.
  bool take(const Question &question, const Reply &reply) {
    hasLoops |= reply.hasLoops;
    if (reply.isImpossible && question.arcs.empty()) {
      answer.conflict.emplace();
      provingTurns = question.turns;
    }
    if (reply.isImpossible)
      answer.impossible.insert(question.arcs.begin(), question.arcs.end());
    std::optional<Witness> witness = finder && !reply.arguments.empty()
                                         ? finder->tryArguments(reply.arguments)
                                         : std::nullopt;
    return reply.isImpossible || (witness && add(std::move(*witness)));
  }

  /// It asks about all unknown edges at once, which mostly settles them, and
  /// then about each.
  void prove(Question question, Clock::time_point deadline) {
    question.query = &query;
    auto isDue = [&] {
      return engines.prove && !answer.conflict && !effort.isCancelled() &&
             Clock::now() < deadline;
    };
    auto unknown = [&] {
      return arcsThatAre(Standing::Unknown, answer, project);
    };
    while (isDue()) {
      question.arcs =
          answer.verdict() == Standing::Unknown ? Arcs() : unknown();
      if (question.arcs.empty() && answer.verdict() != Standing::Unknown)
        return;
      stage("proving");
      Reply reply =
          engines.prove(question, after(secondsUntil(deadline) / 2)).front();
      // If no arguments do it within these turns for any edge, none do for one.
      if (!take(question, reply) &&
          (question.arcs.size() == 1 ||
           (question.isBounded && reply.arguments.empty())))
        return;
      if (!reply.isImpossible &&
          question.arcs ==
              (answer.verdict() == Standing::Unknown ? Arcs() : unknown()))
        break;
    }
    for (Arcs left = unknown(); isDue() && !left.empty();) {
      std::vector<Question> batch;
      for (; !left.empty() && batch.size() < batchSize;
           left.erase(left.begin()))
        batch.emplace_back(question).arcs = {*left.begin()};
      for (auto [one, reply] :
           zip(batch, engines.prove(batch, after(secondsUntil(deadline) / 2))))
        take(one, reply);
      narrow(answer, project);
      left = without(left, without(left, unknown()));
      stage("proving");
    }
  }

  /// A run that has happened outweighs a proof.
  void checkProofs() {
    Arcs possible = arcsThatAre(Standing::Possible, answer, project);
    if (without(possible, answer.impossible) != possible ||
        (answer.conflict && answer.verdict() == Standing::Possible))
      answer.notes.emplace_back(
          "warning: a call has done what a proof rules out. It has undefined "
          "behaviour, or covpath has a bug");
  }

  static constexpr size_t batchSize = 8;
  const Subject &subject;
  const graph::Project &project;
  const Engines &engines;
  const Effort &effort;
  Answer &answer;
  const Query &query;
  scenario::Finder *finder = nullptr;
  DebugLog log{project.functions[query.function].symbol, "query.log"};
  Clock::time_point begin = Clock::now(), end;
  Arcs infeasible;
  bool hasLoops = false, hasTriedAll = false;
  unsigned provingTurns = 0;
};

} // namespace

Answer firstAnswer(const graph::Project &project, Query query) {
  Answer answer{std::move(query)};
  narrow(answer, project);
  return answer;
}

void resolve(const Subject &subject, const Engines &engines,
             const Effort &effort, Answer &answer) {
  Resolver(subject, engines, effort, answer).run();
}

Expected<scenario::Finder::Tests>
writeTests(const Subject &subject, const Engines &engines, const Effort &effort,
           const std::optional<Criterion> &criterion, Answer &answer) {
  if (answer.witnesses.empty())
    return scenario::Finder::Tests();
  effort.onProgress(answer, "writing the tests");
  FunctionId function = answer.query.function;
  scenario::Finder::Wishes wishes{criterion};
  if (!criterion && subject.edges.functions[function].wasCalled) {
    Coverage pairs =
        criteria::measure(subject.data, subject.project, subject.tests,
                          cantFail(parseCriterion("edge-pair")));
    for (const Requirement &pair : pairs.requirementsOf(function))
      if (pair.status == Status::Open)
        wishes.uncovered.emplace(pair.path.begin(), pair.path.end());
  }
  Arcs viable = viableIn(answer, subject.project);
  scenario::Finder::Tests tests =
      COVPATH_TRY(COVPATH_TRY(engines.finderFor(function))
                      ->writeTests({answer.query, viable,
                                    std::min(effort.seconds, writingSeconds),
                                    effort.isCancelled},
                                   wishes));
  if (size_t missed =
          without(arcsThatAre(Standing::Possible, answer, subject.project),
                  tests.arcs)
              .size();
      missed != 0 && !criterion)
    answer.notes.push_back(
        fmt::format("the tests leave out {}, for which no input was found that "
                    "makes a sound test",
                    counted(missed, "possible edge")));
  return tests;
}

} // namespace covpath::query
