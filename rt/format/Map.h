// The graph part of a map: what the plugin tells the analyzer about a module.
//
// Each `fields` function lists a struct's fields in their stored order, and
// serves both the writer and the reader. See docs/formats.md.

#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <vector>

namespace covpath::format {

/// A place in the source. Line 0 means that it is not known.
struct Place {
  uint32_t file = 0; ///< An index into `Module::files`.
  uint32_t line = 0;
  uint32_t column = 0;

  auto operator<=>(const Place &) const = default;
  static void fields(auto &self, auto &io) {
    io(self.file, self.line, self.column);
  }
};

/// A source line on which a node has code.
struct Line {
  Place first; ///< The leftmost instruction.
  uint32_t lastColumn = 0;
  /// What shows that the line was reached: 0, a step that ends in the node;
  /// N, the node's Nth mark; a larger number, only a step that leaves it.
  uint32_t stage = 0;

  static void fields(auto &self, auto &io) {
    io(self.first, self.lastColumn, self.stage);
  }
};

/// A range of `case` values, in decimal.
struct Case {
  std::string low, high;
  uint32_t position = 0; ///< Among the switch's values, in source order.

  static void fields(auto &self, auto &io) {
    io(self.low, self.high, self.position);
  }
};

struct Edge {
  uint32_t to = 0;
  std::vector<Case> cases;
  bool isDefault = false;

  static void fields(auto &self, auto &io) {
    io(self.to, self.cases, self.isDefault);
  }
};

enum class DecisionKind : uint8_t {
  None,
  Branch, ///< Edge 0 is taken if the tested value is true, edge 1 if not.
  Switch,
  ComputedGoto,
  AsmGoto,  ///< Edge 0 falls through.
  FirstUse, ///< A static's guard round a decision. Edge 0 initialises it.
  Hidden,   ///< Any other branch of the compiler's round a decision.
  Last = Hidden
};

/// Clang drops a `!` by swapping a branch's targets, but keeps them in source
/// order. This says which edge leads to the earlier one.
enum class TargetOrder : uint8_t {
  NeverSwapped,
  TrueFirst,
  FalseFirst,
  Last = FalseFirst
};

/// What the analyzer needs to find a decision's text in the source.
struct Decision {
  DecisionKind kind = DecisionKind::None;
  Place place; ///< Of the tested value, or of the jump if it tests none.
  /// Of what is left of that value without negations and conversions to bool.
  Place operand;
  TargetOrder order = TargetOrder::NeverSwapped;
  /// The tested value as read from the IR, with macros expanded; or empty.
  std::string expression;

  static void fields(auto &self, auto &io) {
    io(self.kind, self.place, self.operand, self.order, self.expression);
  }
};

/// What a node does with a local or a parameter.
struct Access {
  enum Kind : uint8_t {
    Use,
    Definition,
    End, ///< Control is outside the variable's block, so its value is gone.
    Last = End
  };
  Kind kind = Use;
  uint32_t variable = 0; ///< An index into `Function::variables`.
  Place place;
  uint32_t stage = 0; ///< As for a line. A call's end shows any stage.

  static void fields(auto &self, auto &io) {
    io(self.kind, self.variable, self.place, self.stage);
  }
};

struct Variable {
  std::string name;
  Place place; ///< Its column is 0.
  bool isParameter = false;
  /// Only then has it accesses. It is a scalar whose address is never taken.
  bool isTracked = false;

  static void fields(auto &self, auto &io) {
    io(self.name, self.place, self.isParameter, self.isTracked);
  }
};

/// The record that says that a call, having reached an exit node, is over.
enum class Ending : uint8_t { Step, LastMark, ReturnMark, Last = ReturnMark };

struct Node {
  Place place;
  std::vector<Line> lines; ///< In order of first execution.
  Decision decision;
  std::vector<Edge> edges;
  bool isEntry = false; ///< Node 0, or a catch handler.
  bool isCheckpoint = false;
  bool isExcluded = false;   ///< A failed assertion, or marked unreachable.
  bool returnsTwice = false; ///< It calls `setjmp` or the like.
  uint32_t marks = 0;
  Ending ending = Ending::Step;
  std::string lastCallee;       ///< The symbol that an exit node calls last.
  std::vector<Access> accesses; ///< In order of execution.

  static void fields(auto &self, auto &io) {
    io(self.place, self.lines, self.decision, self.edges, self.isEntry,
       self.isCheckpoint, self.isExcluded, self.returnsTwice, self.marks,
       self.ending, self.lastCallee, self.accesses);
  }
};

inline constexpr uint32_t noNode = UINT32_MAX;

/// An operand of `&&` or `||`.
struct Condition {
  /// The node that ends by testing it. For a last operand that is not branched
  /// on, the node that computes it, or `noNode`.
  uint32_t node = 0;
  /// What follows each of the node's edges: a later condition's index; or the
  /// number of conditions, plus 1 if the formula is then false.
  std::array<uint32_t, 2> next{};

  auto operator<=>(const Condition &) const = default;
  static void fields(auto &self, auto &io) {
    io(self.node, self.next[0], self.next[1]);
  }
};

/// The conditions that `&&` and `||` join into one decision of MC/DC.
struct Formula {
  std::vector<Condition> conditions; ///< In source order.
  /// Its kind is `None` unless the formula's value is used without a branch.
  /// Then the vectors that reach the last operand have a probe.
  Decision lastOperand;
  /// All vectors have a probe, since the steps would not tell them apart.
  bool probesAll = false;

  bool endsUnbranched() const { return lastOperand.kind != DecisionKind::None; }
  static void fields(auto &self, auto &io) {
    io(self.conditions, self.lastOperand, self.probesAll);
  }
};

/// An unconditional jump, which may be a `break`, `continue`, `goto` or
/// `return`.
struct Jump {
  Place place;
  uint32_t node = 0;
  uint32_t to = noNode; ///< If it lies on an edge, and not within the node.
  uint32_t stage = 0;   ///< Within the node, as for a line.
  /// Otherwise the edge or the stage can be on record without it.
  bool isSure = true;

  static void fields(auto &self, auto &io) {
    io(self.place, self.node, self.to, self.stage, self.isSure);
  }
};

struct Function {
  std::string symbol;
  Place place;
  bool isCoroutine = false;
  bool runsTests = false; ///< It hands tests to Unity, cmocka or covpath.h.
  uint32_t firstId = 0;   ///< `Numbering` gives the ids from here on a meaning.
  std::vector<Node> nodes;
  bool knowsVariables = false; ///< It was compiled with full `-g`.
  std::vector<Variable> variables;
  // A map of version 3 stores these after the module, one function at a time.
  std::vector<Formula> formulas; ///< Any other branch is a decision by itself.
  std::vector<Jump> jumps;

  static void laterFields(auto &self, auto &io) {
    io(self.formulas, self.jumps);
  }
  static void fields(auto &self, auto &io) {
    io(self.symbol, self.place, self.isCoroutine, self.runsTests, self.firstId,
       self.nodes, self.knowsVariables, self.variables);
  }
};

/// A function of the programmer's that could not be measured.
struct Skipped {
  std::string symbol;
  Place place;
  std::string reason;

  static void fields(auto &self, auto &io) {
    io(self.symbol, self.place, self.reason);
  }
};

struct File {
  std::string path; ///< Absolute.
  std::string hash; ///< MD5 of the text, in hex; empty if it is not known.
  /// Where the text lies in the source part. Its size is 0 if it is missing.
  uint32_t textOffset = 0, textSize = 0;
  /// It has none of the module's code, but may hold its macros or its data.
  bool isOnlyIncluded = false;

  static void fields(auto &self, auto &io) {
    io(self.path, self.hash, self.textOffset, self.textSize,
       self.isOnlyIncluded);
  }
};

struct Module {
  std::vector<File> files;         ///< The first is the file that was compiled.
  std::vector<Function> functions; ///< In order of `firstId`.
  std::vector<Skipped> skipped;
  uint32_t idCount = 0; ///< Of the functions, without the bundles.

  static void fields(auto &self, auto &io) {
    io(self.files, self.functions, self.skipped, self.idCount);
  }
};

} // namespace covpath::format
