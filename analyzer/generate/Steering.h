// Chooses where along a run the solver should look for another way: towards the
// goals that are open, and nowhere from which none can be reached.

#ifndef COVPATH_GENERATE_STEERING_H
#define COVPATH_GENERATE_STEERING_H

#include "generate/Goals.h"
#include "symbolic/Trail.h"

namespace covpath::generate {

/// A condition to solve for.
struct Question {
  enum Urgency : uint8_t {
    Direct,   ///< It would cover a requirement, or get some way along one.
    Untried,  ///< No run has taken this way.
    Boundary, ///< It would put a comparison on its boundary.
    Other
  };
  Urgency urgency;
  symbolic::Moment moment;
  logic::Term condition;
  uint64_t kind; ///< Like questions, at other times or in other runs, share it.
  std::optional<size_t> goal; ///< It is pointless once this is met.
};

class Steering {
public:
  Steering(const Goals &goals, const harness::Code &code);

  /// The most urgent first. Unless the run `isNovel`, it leaves out all that
  /// have been asked often.
  std::vector<Question>
  questionsOf(symbolic::Trail &trail,
              llvm::ArrayRef<format::harness::Visit> visits,
              const llvm::BitVector &open, bool isNovel);
  /// Returns how often its like had been asked before.
  unsigned count(const Question &question) { return asked[question.kind]++; }
  void forgetQuestions() { asked.clear(); }

  /// Notes the ways that the runner's latest call took, which must have traced.
  void noteWays(const harness::Runner &runner);

private:
  using Nodes = llvm::SmallVector<graph::NodeId, 8>;

  Nodes historyAt(llvm::ArrayRef<format::harness::Visit> visits) const;
  Nodes nodesAfter(const llvm::BasicBlock &block) const;
  llvm::BitVector promisingNodes(const llvm::BitVector &open) const;
  std::optional<size_t> requirementAlong(Nodes path, graph::NodeId next,
                                         const llvm::BitVector &open) const;
  std::optional<Question> questionOf(const symbolic::Fork &fork,
                                     const Nodes &history,
                                     const llvm::BitVector &open,
                                     const llvm::BitVector &promising);
  void addBoundary(symbolic::Trail &trail, const symbolic::Compared &compared,
                   const Nodes &history, const llvm::BitVector &open,
                   std::vector<Question> &questions);
  uint64_t kindOf(const void *place, uint64_t detail, const Nodes &history);

  const Goals &goals;
  const harness::Code::Target &target;
  /// The requirements that hold each node, and where.
  IdVector<graph::NodeId, std::vector<std::pair<size_t, size_t>>> holders;
  IdVector<graph::NodeId, std::vector<graph::NodeId>> predecessors;
  llvm::DenseSet<const llvm::BasicBlock *> reached;
  llvm::DenseMap<const void *, uint64_t> numbers;
  std::map<uint64_t, unsigned> asked;
};

} // namespace covpath::generate

#endif
