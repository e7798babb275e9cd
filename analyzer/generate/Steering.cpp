// Chooses where along a run the solver should look for another way.

#include "generate/Steering.h"

#include "llvm/IR/CFG.h"

using namespace llvm;
using covpath::format::harness::Relation;
using covpath::format::harness::Visit;
using covpath::graph::NodeId;
using covpath::logic::Op;
using covpath::logic::Term;

namespace covpath::generate {
namespace {

/// How often like questions are asked, by their urgency.
constexpr std::array<unsigned, 4> patience{30, 16, 4, 3};
constexpr size_t historySize = 24, maxLookBack = 400;

/// A loop asks the same at each turn. The first turns and the last are kept.
void thinOut(std::vector<Question> &questions) {
  std::map<uint64_t, std::pair<unsigned, unsigned>> seenOfAll;
  for (const Question &question : questions)
    ++seenOfAll[question.kind].second;
  std::erase_if(questions, [&](const Question &question) {
    auto &[seen, all] = seenOfAll[question.kind];
    ++seen;
    return seen > 2 && seen != all;
  });
}

} // namespace

Steering::Steering(const Goals &goals, const harness::Code &code)
    : goals(goals), target(code.targets[goals.tracker.entry]),
      holders(goals.tracker.function.nodes.size()),
      predecessors(criteria::predecessorsIn(goals.tracker.function.nodes)) {
  for (auto [index, requirement] : enumerate(goals.tracker.requirements))
    for (auto [position, node] : enumerate(requirement.path))
      if (goals.wanted[index])
        holders[node].emplace_back(index, position);
}

void Steering::noteWays(const harness::Runner &runner) {
  for (const format::harness::Event &event : runner.events())
    if (event.site < runner.code().sites.size())
      if (const auto *step =
              dyn_cast<Instruction>(runner.code().sites[event.site].value))
        reached.insert(step->getParent());
  for (const auto &[block, node] : target.starts)
    if (any_of(runner.visits().take_front(maxLookBack),
               [&, node = node](const Visit &visit) {
                 return visit.function == goals.tracker.entry &&
                        visit.node == node;
               }))
      reached.insert(block);
}

/// The latest nodes of the latest call that is still under way.
Steering::Nodes Steering::historyAt(ArrayRef<Visit> visits) const {
  Nodes history;
  std::optional<uint32_t> call;
  uint32_t ended = UINT32_MAX;
  for (const Visit &visit : reverse(visits.take_back(maxLookBack))) {
    if (visit.function != goals.tracker.entry || visit.call >= ended)
      continue;
    if (!call && visit.node == Visit::returns) {
      ended = visit.call;
    } else if (visit.node < holders.size() &&
               visit.call == call.value_or(visit.call)) {
      call = visit.call;
      history.push_back(NodeId{visit.node});
    }
    if (history.size() == historySize)
      break;
  }
  std::ranges::reverse(history);
  return history;
}

Steering::Nodes Steering::nodesAfter(const BasicBlock &block) const {
  Nodes nodes;
  SmallSetVector<const BasicBlock *, 8> blocks;
  blocks.insert(&block);
  for (size_t next = 0; next < blocks.size(); ++next) {
    if (auto start = target.starts.find(blocks[next]);
        start != target.starts.end())
      nodes.push_back(NodeId{start->second});
    else
      for (const BasicBlock *after : successors(blocks[next]))
        blocks.insert(after);
  }
  return nodes;
}

/// Those from which an open goal can be reached.
BitVector Steering::promisingNodes(const BitVector &open) const {
  std::vector<NodeId> work;
  for (size_t goal : open.set_bits()) {
    if (goal < goals.requirementCount())
      work.push_back(goals.tracker.requirements[goal].path.back());
    else if (goals.isOfBoundary(goal))
      work.push_back(goals.boundaryOf(goal).node);
  }
  BitVector promising(holders.size());
  while (!work.empty()) {
    NodeId node = work.back();
    work.pop_back();
    if (promising[static_cast<size_t>(node)])
      continue;
    promising.set(static_cast<size_t>(node));
    append_range(work, predecessors[node]);
  }
  return promising;
}

/// An open one that starts with the end of the path and `next`, and of which
/// the least is left.
std::optional<size_t> Steering::requirementAlong(Nodes path, NodeId next,
                                                 const BitVector &open) const {
  path.push_back(next);
  std::optional<size_t> best;
  size_t leastLeft = SIZE_MAX;
  for (auto [index, position] : holders[next]) {
    const criteria::Requirement &requirement =
        goals.tracker.requirements[index];
    ArrayRef<NodeId> start =
        ArrayRef(requirement.path).take_front(position + 1);
    size_t left = requirement.path.size() - start.size();
    bool isOnIt = requirement.pair
                      ? is_contained(path, start.front())
                      : ArrayRef(path).take_back(start.size()) == start;
    if (open[index] && isOnIt && left < leastLeft) {
      best = index;
      leastLeft = left;
    }
  }
  return best;
}

/// Addresses would make the search differ from run to run.
uint64_t Steering::kindOf(const void *place, uint64_t detail,
                          const Nodes &history) {
  uint64_t kind = format::mix(
      numbers.try_emplace(place, numbers.size()).first->second, detail);
  for (NodeId node : ArrayRef(history).take_back(3))
    kind = format::mix(kind, static_cast<uint64_t>(node));
  return kind;
}

std::optional<Question> Steering::questionOf(const symbolic::Fork &fork,
                                             const Nodes &history,
                                             const BitVector &open,
                                             const BitVector &promising) {
  Question question{reached.contains(fork.to) ? Question::Other
                                              : Question::Untried,
                    fork.moment, fork.condition, kindOf(fork.to, 0, history)};
  Nodes next = fork.branch->getFunction() == target.function
                   ? nodesAfter(*fork.to)
                   : Nodes(ArrayRef(history).take_back());
  if (!next.empty() && none_of(next, [&](NodeId node) {
        return promising[static_cast<size_t>(node)];
      }))
    return std::nullopt;
  for (NodeId node : next)
    if (fork.branch->getFunction() == target.function && !question.goal)
      question.goal = requirementAlong(history, node, open);
  if (question.goal)
    question.urgency = Question::Direct;
  return question;
}

void Steering::addBoundary(symbolic::Trail &trail,
                           const symbolic::Compared &compared,
                           const Nodes &history, const BitVector &open,
                           std::vector<Question> &questions) {
  auto found =
      std::ranges::find(goals.boundaries, compared.comparison, &Boundary::test);
  if (found == goals.boundaries.end())
    return;
  size_t index = found - goals.boundaries.begin();
  logic::Terms &terms = trail.terms;
  bool isFloat = found->test->isFPPredicate();
  Op less = found->test->isUnsigned() ? Op::ULess : Op::SLess;
  for (size_t goal = goals.goalOf(index, Goals::Aim::Equal);
       goal < goals.goalOf(index, Goals::Aim::Breaks); ++goal) {
    if (!open[goal])
      continue;
    Term a = compared.left, b = compared.right;
    if (goals.relationOf(goal) == Relation::Greater)
      std::swap(a, b);
    Term condition = goals.relationOf(goal) == Relation::Equal
                         ? terms.apply(isFloat ? Op::FEqual : Op::Equal, a, b)
                         : terms.apply(isFloat ? Op::FLess : less, a, b);
    if (goals.aimOf(goal) == Goals::Aim::Beside)
      condition = terms.both(
          condition, terms.apply(Op::Equal, terms.apply(Op::Add, a, 1), b));
    if (condition != Term::False && trail.valueOf(condition) == 0)
      questions.push_back({Question::Boundary, compared.moment, condition,
                           kindOf(found->test, goal, history), goal});
  }
}

std::vector<Question> Steering::questionsOf(symbolic::Trail &trail,
                                            ArrayRef<Visit> visits,
                                            const BitVector &open,
                                            bool isNovel) {
  BitVector promising = promisingNodes(open);
  std::vector<Question> questions;
  for (const symbolic::Fork &fork : trail.forks)
    if (std::optional<Question> question =
            questionOf(fork, historyAt(visits.take_front(fork.moment.visits)),
                       open, promising))
      questions.push_back(*question);
  for (const symbolic::Compared &compared : trail.comparisons)
    if (compared.comparison->getFunction() == target.function)
      addBoundary(trail, compared,
                  historyAt(visits.take_front(compared.moment.visits)), open,
                  questions);
  thinOut(questions);
  std::erase_if(questions, [&](const Question &question) {
    return asked[question.kind] >= patience[question.urgency] &&
           !(isNovel && question.urgency != Question::Boundary);
  });
  std::ranges::stable_sort(questions, {}, [&](const Question &question) {
    unsigned times = asked[question.kind];
    return std::tuple(times >= patience[question.urgency], question.urgency,
                      times);
  });
  return questions;
}

} // namespace covpath::generate
