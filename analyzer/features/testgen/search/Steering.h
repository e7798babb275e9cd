// Chooses where along a run the solver should look for another way: towards the
// goals that are open, and nowhere from which none can be reached.

#pragma once

#include "testgen/search/Goal.h"
#include "testgen/search/symbolic/PathCondition.h"

namespace covpath::testgen {

/// A condition to solve for.
struct Query {
  enum Urgency : uint8_t {
    Direct,   ///< It would cover a requirement, or get some way along one.
    Untried,  ///< No run has taken this way.
    Boundary, ///< It would put a comparison on its boundary.
    Other
  };
  Urgency urgency;
  Prefix prefix;
  logic::Term condition;
  uint64_t
      kind; ///< Similar queries, at other times or in other runs, share it.
  std::optional<size_t> goal; ///< It is pointless once this is met.
};

class Steering {
public:
  Steering(const Goals &goals, const Code &code);

  /// The most urgent first. Unless the run `isNovel`, it leaves out all that
  /// have been asked often.
  std::vector<Query> queriesOf(PathCondition &path,
                               ArrayRef<format::harness::Visit> visits,
                               const llvm::BitVector &open, bool isNovel);
  /// Returns how often its like had been asked before.
  unsigned count(const Query &query) { return asked[query.kind]++; }
  void forgetQueries() { asked.clear(); }

  /// Notes the ways that the runner's latest call took, which must have traced.
  void noteWays(const Runner &runner);

private:
  using Nodes = SmallVector<NodeId, 8>;

  Nodes historyAt(ArrayRef<format::harness::Visit> visits) const;
  Nodes nodesAfter(const llvm::BasicBlock &block) const;
  llvm::BitVector promisingNodes(const llvm::BitVector &open) const;
  std::optional<size_t> requirementAlong(Nodes path, NodeId next,
                                         const llvm::BitVector &open) const;
  std::optional<Query> queryOf(const Branch &untaken, const Nodes &history,
                               const llvm::BitVector &open,
                               const llvm::BitVector &promising);
  void addBoundary(PathCondition &path, const Compared &compared,
                   const Nodes &history, const llvm::BitVector &open,
                   std::vector<Query> &queries);
  uint64_t kindOf(const void *place, uint64_t detail, const Nodes &history);

  const Goals &goals;
  const Code::Target &target;
  /// A goal, one of the paths that would meet it, and a position in that.
  struct Holder {
    size_t goal, route, position;
  };
  std::vector<Path> routes;
  llvm::DenseMap<NodeId, std::vector<Holder>> holders;
  IdVector<NodeId, std::vector<NodeId>> predecessors;
  llvm::DenseMap<const llvm::Instruction *, SmallVector<size_t>>
      goalsByComparison;
  llvm::DenseSet<const llvm::BasicBlock *> reached;
  llvm::DenseMap<const void *, uint64_t> numbers;
  std::map<uint64_t, unsigned> asked;
};

} // namespace covpath::testgen
