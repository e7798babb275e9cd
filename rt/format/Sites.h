// What a map says about the mutants that were compiled into its module.
//
// A site is a value that the program can be told to replace while it runs. Each
// of its mutations makes one mutant. The plugin knows only the IR, so it offers
// too many: the analyzer keeps those that amount to an edit of the source.

#pragma once

#include "format/Map.h"

namespace covpath::format {

enum class SiteKind : uint8_t {
  Operator,    ///< The result of a binary operator or a comparison.
  Unary,       ///< The result of `-`, `~` or `!`.
  MultiplyAdd, ///< The result of `a * b + c`, which clang fuses.
  TableRead,   ///< A number from a global array.
  Offset,      ///< What is added to a pointer, or a subscript.
  Condition,   ///< What a decision tests.
  Assignment,  ///< What is stored.
  Return,
  Argument,
  // The rest change the control flow, and no single value.
  Connective, ///< The `&&` or `||` between two conditions.
  Call,
  CaseLabel,
  Last = CaseLabel
};

enum class Mutation : uint8_t {
  // Another operator takes the place of the site's.
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
  Equal,
  NotEqual,
  Add,
  Subtract,
  Multiply,
  Divide,
  ShiftLeft,
  ShiftRight,
  And,
  Or,
  // These change the site's value, or else an operator's constant operand.
  PlusOne,
  MinusOne,
  Zero,
  // The others.
  True,
  False,
  Negate,        ///< In a multiply-add, the addend.
  NegateProduct, ///< Of a multiply-add.
  Drop,          ///< The operator, assignment, call or label has no effect.
  Swap,          ///< `&&` becomes `||`, or the reverse.
  Last = Swap
};

constexpr bool changesNumber(Mutation mutation) {
  return mutation >= Mutation::PlusOne && mutation <= Mutation::Zero;
}

/// Each has a bit in one byte, beside the bit that says that the site was
/// reached.
inline constexpr size_t maxMutations = 7;

struct Site {
  SiteKind kind = SiteKind::Operator;
  uint32_t node = 0;
  Place place;
  std::vector<Mutation> mutations;
  /// The operand of the instruction that is changed, or that is constant.
  uint32_t operand = 0;
  /// An argument or a label is number `position` of `count`. For a connective,
  /// `position` is the node of the second condition if `count` is 1.
  uint32_t position = 0, count = 0;
  /// An operator, such as "<=", or the symbol that a direct call names.
  std::string sign;
  /// The bits of an integer constant. The width is 0 for any other value.
  uint64_t constant = 0;
  uint32_t width = 0;
  bool isFloat = false;

  static void fields(auto &self, auto &io) {
    io(self.kind, self.node, self.place, self.mutations, self.operand,
       self.position, self.count, self.sign, self.constant, self.width,
       self.isFloat);
  }
};

struct MutableFunction {
  /// Of its code, and of the data and the unmeasured code that it uses. It does
  /// not depend on line numbers.
  uint64_t hash = 0;
  uint64_t deepHash = 0; ///< Also of the measured functions that it can reach.
  uint32_t firstSite = 0;
  std::vector<Site> sites;

  static void fields(auto &self, auto &io) {
    io(self.hash, self.deepHash, self.firstSite, self.sites);
  }
};

/// The sites of a module are numbered. With N functions, the first N numbers
/// stand for their entries, which have no mutations. The other sites follow.
struct Schema {
  std::vector<MutableFunction> functions; ///< As in the map's `Module`.
  uint64_t dataHash = 0; ///< Of the variables that other modules can read.

  static void fields(auto &self, auto &io) {
    io(self.functions, self.dataHash);
  }
};

} // namespace covpath::format
