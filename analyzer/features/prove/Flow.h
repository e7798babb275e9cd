// Runs a function's blocks on terms, all ways at once.
//
// The result has no cycles. A loop runs for some exact turns, perhaps none, and
// then for one that starts in any state and stands for each later turn. So for
// any moment of any real run, some assignment follows the blocks to that state.
//
// The flow can also start in a caller. At each call that leads down the chain
// it then branches off into the callee, and never returns from there.

#pragma once

#include "prove/Calls.h"

#include <random>

namespace covpath::prove {

/// One run of a block, or a merge of several ways.
struct Point {
  const Point *dominator;
  /// Whether control comes here, given that it came to the dominator.
  Term guard;
  /// Each branch splits it at random. If a merge has all of its dominator's
  /// share, no way was lost between them, and it needs no guard.
  uint64_t share;
  unsigned depth = 0;
  const llvm::BasicBlock *block = nullptr;
  /// The last answer of `guardBetween` for this point, and its top.
  mutable std::optional<std::pair<const Point *, Term>> lastGuard;
  bool isInvariant = false; ///< The guard is what holds on a loop's every turn.
  uint8_t level = 0;        ///< Its function's index in the chain.
};

/// The state at the start of a block.
struct State {
  Point *point;
  MemoryId memory;
  SmallVector<Datum, 2> phis;
  const Lemma *known = nullptr; ///< What the code on the way has shown.
};

/// A loop's turn that stands for all later ones.
struct GeneralTurn {
  const llvm::Loop *loop;
  SmallVector<Datum, 2> entry; ///< The phis before the loop's first turn.
  State before;                ///< After the exact turns.
  State start;                 ///< Its point's guard is a late term.
  std::optional<State> next;
  /// For each phi, what the loop compares it with. None depends on `start`.
  std::vector<SmallVector<Term, 2>> bounds;
};

/// A function of the chain.
struct Level {
  SymbolId symbol;
  const ControlFlow *cfg;
  uint64_t caller = 0; ///< As in a cause.
  /// Its calls of the level below, and the blocks that lead to one.
  llvm::SetVector<const llvm::Instruction *> calls;
  llvm::DenseSet<const llvm::BasicBlock *> leadingBlocks;
  bool hasCalled = false; ///< The flow has got to one of them.
};

/// What the flows of one function, of its helpers and of its callers share.
struct Exploration {
  /// Sees each run of a node's first block, before its phis are set.
  using NodeVisitor = function_ref<void(const llvm::BasicBlock &, const State &,
                                        const Frame &)>;

  Machine machine;
  /// Loops get exact turns until the machine has executed this much.
  uint64_t unrollUntil = 0;
  /// All calls are followed, since the outermost function `isCompact`.
  bool isCompact = false;
  uint64_t followUntil = 0; ///< Likewise for the calls within one helper.
  /// Within that budget, each loop gets so many exact turns.
  unsigned leastTurns = 0;
  /// Runs that need more turns are left out, so nothing is proved.
  bool isBounded = false;
  std::vector<Term> arguments; ///< Of the outermost function.
  Calls calls{machine};
  /// The function whose paths are asked about, and then its callers.
  std::vector<Level> chain;
  NodeVisitor visitor;
  /// Sees each call of that function, with the arguments in the frame.
  function_ref<void(const State &, const Frame &)> entryVisitor;
  size_t loopCount = 0;
  /// What the function's own loops, or its helpers', change on each turn.
  std::vector<Term> loopVariables;
  bool hasSummarised = false; ///< It has not followed a callee that is known.
  bool hasUnrolled = false;   ///< Some loop has had more than one exact turn.
  std::deque<Point> points;
  std::deque<GeneralTurn> turns;
  std::deque<Effects> loopEffects;
  std::mt19937_64 random;

  /// Returns false if one of the functions cannot be read.
  bool setChain(ArrayRef<SymbolId> functions);
  /// Runs the outermost function of the chain. With `knowsArguments`, its
  /// arguments are among those that its calls pass.
  void run(bool knowsArguments);

  /// The conjunction of the guards from `point` up to `top`, without its own.
  Term guardBetween(const Point *top, const Point *point);
};

class Flow {
public:
  using Arrivals = SmallVector<std::pair<const llvm::BasicBlock *, State>, 1>;

  Flow(Exploration &exploration, const ControlFlow &cfg, Frame &frame,
       unsigned level = 0, unsigned callDepth = 0)
      : exploration(exploration), machine(exploration.machine),
        terms(machine.terms), cfg(cfg), frame(frame), level(level),
        callDepth(callDepth) {}

  /// Returns the state in which the function returns, with the result as a phi.
  /// The guards count from the point of `start`, which may be null.
  std::optional<State> runFunction(State start);

  /// Runs from the start of one node to that of the next, exactly and along any
  /// edge. The guards of the results count from `state`. Fails on control flow
  /// that it cannot follow.
  std::optional<Arrivals> runLeg(const llvm::BasicBlock &start, State state,
                                 uint32_t node);

private:
  struct Edge {
    const Point *from;
    Term condition;
    uint64_t share;
    MemoryId memory;
    const Lemma *known;
    SmallVector<Datum, 2> phis;
  };

  /// Of a call, if it returns.
  struct Outcome {
    Term returns = Term::True;
    MemoryId memory;
    const Lemma *known;
    Datum result{};
  };

  bool isCaller() const { return level != 0 && callDepth == 0; }
  bool isWanted(const llvm::BasicBlock &block) const;
  void standAt(const llvm::Instruction &instruction);
  Point *newPoint(const Point *dominator, Term guard, uint64_t share);
  std::optional<State> arrive(const llvm::BasicBlock *block);
  SmallVector<Datum, 2> arbitraryPhis(const llvm::BasicBlock &block);
  void runBody(const llvm::Loop *loop, const State &start);
  void runLoop(const llvm::Loop &loop, State state);
  void runBlock(const llvm::BasicBlock &block, const State &state);
  void runInstruction(const llvm::Instruction &instruction, Edge &onward);
  void runCall(const llvm::CallBase &call, Edge &onward);
  Outcome runCallee(const llvm::CallBase &call, const Calls::Callee &callee,
                    const Edge &onward);
  Outcome follow(const llvm::CallBase &call, const ControlFlow &helper,
                 const Edge &onward);
  void descend(const llvm::CallBase &call, const Edge &onward);
  Frame frameFor(const llvm::CallBase &call, const llvm::Function &callee);
  void leave(const llvm::BasicBlock &block, Edge onward);
  Edge branchOff(Edge &onward);
  void send(const llvm::BasicBlock &from, const llvm::BasicBlock &to,
            Edge edge);

  Exploration &exploration;
  Machine &machine;
  logic::Terms &terms;
  const ControlFlow &cfg;
  Frame &frame;
  unsigned level;     ///< In the chain; a helper has that of its caller.
  unsigned callDepth; ///< 0 for a function of the chain.
  const Leg *leg = nullptr;
  /// By target. Null stands for the return.
  llvm::DenseMap<const llvm::BasicBlock *, std::vector<Edge>> pending;
};

} // namespace covpath::prove
