// Finds which conditions `&&` and `||` join into one decision of MC/DC.
//
// Clang lets the operands of one expression jump straight to the same blocks,
// and gives each statement blocks of its own. So conditions that share a target
// belong together, and `if (a && b)` differs from `if (a) if (b)`. This needs
// no line information, and holds inside macros too.

#include "graph/Formulas.h"

#include "support/Compat.h"

#include "llvm/IR/InstIterator.h"

#include <map>

using namespace llvm;

namespace covpath::pass {
namespace {

/// Where an outcome leads: to a block, or to one value of a phi or a select.
using Target = std::pair<const Value *, bool>;

/// A condition, or a constant that stands in the place of one.
struct Test {
  Instruction *at;
  std::array<Target, 2> targets; ///< True first.
  std::optional<uint32_t> node;  ///< That ends with it.
  ConstantInt *constant = nullptr;
  Value *unbranched = nullptr; ///< The value of a last operand with no node.
  size_t group = 0;
};

PHINode *truthPhiOf(BasicBlock &block) {
  for (PHINode &phi : block.phis())
    if (phi.getType()->isIntegerTy(1))
      return &phi;
  return nullptr;
}

class Finder {
public:
  Finder(Function &function, const Roles &roles, const SourceGraph &graph)
      : function(function), roles(roles), layout(roles.layout()) {
    for (auto [id, node] : indexed(graph.nodes)) {
      for (const Item &item : node.items)
        nodeOf[item.at] = id;
      if (node.edges.size() == 2)
        decisions.insert(node.items.back().at);
    }
  }

  std::vector<SourceFormula> run() {
    findCircuits();
    for (Instruction &instruction : instructions(function))
      addTest(instruction);
    groupByTargets();
    for (size_t index = 0; index < tests.size(); ++index)
      settleChoice(index);
    std::vector<SourceFormula> formulas;
    for (const std::vector<size_t> &members : groups)
      if (members.size() > 1)
        if (std::optional<SourceFormula> found = formulaOf(members))
          formulas.push_back(std::move(*found));
    return formulas;
  }

private:
  /// An `&&` or `||` that clang computes in a phi.
  struct Circuit {
    Value *result;     ///< Of the whole expression.
    Instruction *test; ///< Null if the result is used as a value.
    /// The phi that takes this one as its last operand, if any.
    PHINode *outer = nullptr;
  };

  void addCircuit(const ShortCircuit &circuit, Value &result,
                  Instruction *test) {
    // Inner phis come first.
    PHINode *outer = nullptr;
    for (Instruction *link : reverse(circuit.links))
      if (auto *phi = dyn_cast<PHINode>(link))
        circuits[phi] = {&result, test, std::exchange(outer, phi)};
  }

  /// A `?:` can also give a phi of truth values, but never from a branch.
  bool isLogical(const PHINode &phi) const {
    return any_of(phi.blocks(), [&](const BasicBlock *from) {
      return from->getTerminator()->getNumSuccessors() == 2 &&
             isa<BranchInst>(from->getTerminator()) &&
             !startsHiddenBranch(*from->getTerminator(), layout);
    });
  }

  void findCircuits() {
    for (Instruction &test : instructions(function))
      if (const ShortCircuit *circuit = roles.circuitTestedBy(test))
        addCircuit(*circuit, *test.getOperand(0), &test);
    for (BasicBlock &block : reverse(function)) {
      PHINode *phi = truthPhiOf(block);
      if (!phi || circuits.count(phi) != 0 || !isLogical(*phi))
        continue;
      if (std::optional<ShortCircuit> circuit = findShortCircuitAt(*phi)) {
        addCircuit(*circuit, *phi, nullptr);
        if (circuit->lastJump)
          unbranched[circuit->lastJump] = circuit->lastOperand;
      }
    }
  }

  /// Follows a jump through the phis that only pass a known value on.
  Target targetOf(BasicBlock &from, BasicBlock &to, KnownValues known) const {
    PHINode *phi = truthPhiOf(to);
    ConstantInt *value =
        phi && circuits.count(phi) != 0
            ? evaluate(phi->getIncomingValueForBlock(&from), known)
            : nullptr;
    if (!value)
      return {&to, false};
    known[phi] = value;
    Circuit circuit = circuits.lookup(phi);
    for (PHINode *outer = circuit.outer; outer;
         outer = circuits.lookup(outer).outer)
      for (Value *input : outer->incoming_values())
        if (!isa<Constant>(input)) {
          Constant *passed = evaluate(input, known);
          known[outer] = passed;
        }
    ConstantInt *result = evaluate(circuit.result, known);
    if (!result)
      return {&to, false};
    if (!isa_and_nonnull<BranchInst>(circuit.test))
      return {circuit.result, result->isOne()};
    return targetOf(*circuit.test->getParent(),
                    *circuit.test->getSuccessor(result->isOne() ? 0 : 1),
                    KnownValues());
  }

  void addTest(Instruction &instruction) {
    auto *jump = dyn_cast<BranchInst>(&instruction);
    if (!jump || startsHiddenBranch(*jump, layout))
      return;
    Test test{jump};
    if (decisions.contains(jump) && roles.testedValue(*jump))
      test.node = nodeOf.lookup(jump);
    test.unbranched = unbranched.lookup(jump);
    if (jump->isConditional())
      test.constant = evaluate(jump->getCondition());
    if (!test.node && !test.unbranched && !test.constant)
      return;
    for (unsigned outcome : {0, 1}) {
      KnownValues known;
      if (jump->isUnconditional())
        known[test.node ? roles.testedValue(*jump) : test.unbranched] =
            ConstantInt::getBool(jump->getContext(), outcome == 0);
      test.targets[outcome] = targetOf(
          *jump->getParent(),
          *jump->getSuccessor(jump->isConditional() ? outcome : 0), known);
    }
    test.group = groups.size();
    groups.push_back({tests.size()});
    tests.push_back(test);
  }

  void join(size_t kept, size_t other) {
    if (kept == other)
      return;
    if (groups[kept].size() < groups[other].size())
      std::swap(kept, other);
    for (size_t index : std::exchange(groups[other], {})) {
      tests[index].group = kept;
      groups[kept].push_back(index);
    }
  }

  void groupByTargets() {
    std::map<Target, size_t> firstTo;
    for (size_t index = 0; index < tests.size(); ++index)
      for (const Target &target : tests[index].targets)
        join(tests[firstTo.emplace(target, index).first->second].group,
             tests[index].group);
    for (std::vector<size_t> &members : groups)
      llvm::sort(members);
  }

  unsigned placeOf(size_t test) const {
    return layout[tests[test].at->getParent()];
  }
  /// A value comes after all blocks.
  unsigned placeOf(const Target &target) const {
    const auto *block = dyn_cast<BasicBlock>(target.first);
    return block ? layout[block] : UINT_MAX;
  }

  /// In `if (c ? a : b)`, the arms share their targets. They are decisions of
  /// their own there, but as an operand of `&&` or `||`, all of the `?:` is a
  /// part of that decision.
  void settleChoice(size_t selector) {
    unsigned secondArm = std::max(placeOf(tests[selector].targets[0]),
                                  placeOf(tests[selector].targets[1]));
    size_t next = std::ranges::partition_point(
                      tests,
                      [&](const Test &test) {
                        return layout[test.at->getParent()] < secondArm;
                      }) -
                  tests.begin();
    if (next <= selector + 1 || placeOf(next - 1) + 1 != secondArm)
      return;
    size_t arms = tests[next - 1].group;
    std::vector<size_t> members = groups[arms];
    if (members.back() < next || arms == tests[selector].group)
      return;
    auto second = lower_bound(members, next);
    bool isOperand =
        members.front() < selector ||
        std::any_of(
            members.begin(), second,
            [&](size_t member) {
              return any_of(tests[member].targets, [&](const Target &target) {
                return placeOf(target) >= secondArm &&
                       placeOf(target) <= placeOf(members.back());
              });
            });
    if (isOperand) {
      join(arms, tests[selector].group);
      llvm::sort(groups[tests[selector].group]);
      return;
    }
    groups[arms].assign(members.begin(), second);
    for (size_t member : groups.emplace_back(second, members.end()))
      tests[member].group = groups.size() - 1;
  }

  /// The node that has run last when a last operand jumps to its phi.
  uint32_t nodeBefore(const Instruction &jump) const {
    for (const BasicBlock *block = jump.getParent(); block;
         block = block->getSinglePredecessor()) {
      for (const Instruction &step : reverse(*block))
        if (auto node = nodeOf.find(&step); node != nodeOf.end())
          return decisions.contains(&step) ? format::noNode : node->second;
    }
    return format::noNode;
  }

  /// A member's position, or else a way out of the decision.
  struct Way {
    std::optional<size_t> member;
    Target exit;
  };

  /// It passes over constants.
  Way follow(ArrayRef<size_t> members, size_t from, unsigned outcome) const {
    for (;;) {
      const Target &target = tests[members[from]].targets[outcome];
      const size_t *next = partition_point(members, [&](size_t member) {
        return placeOf(member) < placeOf(target);
      });
      // A loop's body can come before its test.
      if (next == members.end() || next <= &members[from])
        return {std::nullopt, target};
      from = next - members.begin();
      if (!tests[*next].constant)
        return {from, {}};
      outcome = tests[*next].constant->isOne() ? 0 : 1;
    }
  }

  /// The first is where the decision's value is true. For a statement that is
  /// the earlier block, but a loop may leave through one before its body.
  std::array<Target, 2> exitsOf(ArrayRef<size_t> members) const {
    std::array<Target, 2> exits = tests[members.back()].targets;
    const Test &last = tests[members.back()];
    PHINode *phi = truthPhiOf(*last.at->getSuccessor(0));
    const Instruction *test = circuits.lookup(phi).test;
    bool isSwapped = placeOf(exits[0]) > placeOf(exits[1]);
    if (!isa<BasicBlock>(exits[0].first))
      isSwapped = !exits[0].second;
    else if (isa_and_nonnull<BranchInst>(test))
      isSwapped = exits[0].first != test->getSuccessor(0);
    if (isSwapped)
      std::swap(exits[0], exits[1]);
    return exits;
  }

  /// Nothing if the conditions do not form a decision after all.
  std::optional<SourceFormula> formulaOf(ArrayRef<size_t> members) const {
    const ConstantInt *first = tests[members.front()].constant;
    Way start = first ? follow(members, 0, first->isOne() ? 0 : 1) : Way{0, {}};
    if (!start.member || !tests[members[*start.member]].node)
      return std::nullopt;
    // Each way leads to a later member, so this visits all that can run.
    std::map<size_t, std::array<Way, 2>> ways{{*start.member, {}}};
    for (auto &[member, both] : ways)
      for (unsigned outcome : {0, 1})
        if (both[outcome] = follow(members, member, outcome);
            both[outcome].member)
          ways[*both[outcome].member];
    std::vector<size_t> order(make_first_range(ways).begin(),
                              make_first_range(ways).end());
    std::array<Target, 2> exits = exitsOf(members);
    SourceFormula result;
    for (const auto &[member, both] : ways) {
      const Test &test = tests[members[member]];
      if (result.lastJump || any_of(both, [&](const Way &way) {
            return !way.member && !is_contained(exits, way.exit);
          }))
        return std::nullopt;
      format::Condition &condition = result.formula.conditions.emplace_back();
      condition.node = test.node ? *test.node : nodeBefore(*test.at);
      for (auto [next, way] : zip(condition.next, both))
        next = way.member ? lower_bound(order, *way.member) - order.begin()
                          : order.size() + (way.exit == exits[0] ? 0 : 1);
      if (!test.node) {
        result.lastOperand = test.unbranched;
        result.lastJump = test.at;
      }
    }
    return result;
  }

  Function &function;
  const Roles &roles;
  const Layout &layout;
  DenseMap<const Instruction *, uint32_t> nodeOf;
  DenseSet<const Instruction *> decisions;
  DenseMap<const PHINode *, Circuit> circuits;
  DenseMap<const Instruction *, Value *> unbranched; ///< By their jumps.
  std::vector<Test> tests;                           ///< In source order.
  std::vector<std::vector<size_t>> groups;
};

} // namespace

std::vector<SourceFormula> findFormulas(Function &function, const Roles &roles,
                                        const SourceGraph &graph) {
  return Finder(function, roles, graph).run();
}

} // namespace covpath::pass
