// Finds the edit of the source that has the same effect as a mutation. Each
// kind of site has a token at which clang places it, and the search starts
// there.

#include "mutants/Edits.h"

#include "mutants/Rewriter.h"
#include "source/Operands.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace covpath::source;
using covpath::format::Mutation;
using covpath::format::SiteKind;

namespace covpath::mutants {
namespace {

/// For the mutations that replace an operator, in their order.
constexpr std::array signs{"<", "<=", ">", ">=", "==", "!=", "+",
                           "-", "*",  "/", "<<", ">>", "&",  "|"};

class EditFinder : Rewriter {
public:
  EditFinder(const format::Site &site, Mutation mutation,
             const graph::Function &function, const graph::SourceFile &file)
      : Rewriter(file, function), site(site), mutation(mutation),
        function(function),
        token(text.tokenAt(site.place.line, site.place.column).value_or(-1)) {}

  MaybeEdit find() const {
    // Only some versions of clang place anything there.
    if (isInAssertion(text, token))
      return std::nullopt;
    switch (site.kind) {
    case SiteKind::Operator:
      return ofOperator();
    case SiteKind::Unary:
      return ofUnary();
    case SiteKind::MultiplyAdd:
      return ofMultiplyAdd();
    case SiteKind::TableRead:
      return ofTableRead();
    case SiteKind::Offset:
      return ofOffset();
    case SiteKind::Condition:
      return ofCondition();
    case SiteKind::Assignment:
      return ofAssignment();
    case SiteKind::Return:
      return ofReturn();
    case SiteKind::Argument:
      return ofArgument();
    case SiteKind::Connective:
      return ofConnective();
    case SiteKind::Call:
      return ofCall();
    case SiteKind::CaseLabel:
      return ofCaseLabel();
    }
    return std::nullopt;
  }

private:
  struct Operation {
    Span left, sign, right;

    Span whole() const { return {left.first, right.last}; }
  };

  StringRef at(ptrdiff_t index) const { return text[index].text; }
  bool isName() const { return text[token].isWord() && !isDigit(at(token)[0]); }
  bool isIncrement() const { return at(token) == "++" || at(token) == "--"; }
  int step() const {
    return mutation == Mutation::Zero      ? 0
           : mutation == Mutation::PlusOne ? 1
                                           : -1;
  }

  std::optional<Operation> operationAt(ptrdiff_t index) const {
    std::optional<InfixOperator> sign = infixOperatorAt(text, index);
    if (!sign || at(index) == "?")
      return std::nullopt;
    // Only an assignment groups to the right.
    Precedence own = sign->precedence, tighter = tighterThan(own);
    Operation operation{operandTo(text, sign->span.first - 1,
                                  own == Assignment ? tighter : own),
                        sign->span,
                        operandFrom(text, sign->span.last + 1,
                                    own == Assignment ? own : tighter)};
    if (operation.left.empty() || operation.right.empty())
      return std::nullopt;
    return operation;
  }

  /// The expression without binary operators that holds the token.
  Span unaryAround() const {
    return {operandTo(text, token - 1, Unary).first,
            operandFrom(text, token, Unary).last};
  }

  /// Where sites cannot be matched to the source's operands with certainty.
  bool looksConstant(Span span) const {
    return span.empty() || at(span.first) == "sizeof" ||
           all_of(seq_inclusive(span.first, span.last), [&](ptrdiff_t index) {
             return !isLower(at(index)[0]) || at(index + 1) == "::" ||
                    at(index) == "true" || at(index) == "false";
           });
  }

  MaybeEdit reverseIncrement() const {
    return replace({token, token}, at(token) == "++" ? "--" : "++",
                   unaryAround(), "increment");
  }

  /// Between `+` and `-`, also in a compound assignment.
  MaybeEdit reverseSum(const Operation &operation) const {
    StringRef sign = at(token);
    return replaceOperator(operation.whole(), operation.sign,
                           (sign[0] == '+' ? "-" : "+") + sign.substr(1).str(),
                           "arithmetic");
  }
  bool isSum() const { return is_contained({"+", "-", "+=", "-="}, at(token)); }

  MaybeEdit ofOperator() const {
    if (isIncrement())
      return mutation == Mutation::Subtract ? reverseIncrement() : std::nullopt;
    std::optional<Operation> operation = operationAt(token);
    if (!operation)
      return std::nullopt;
    StringRef sign = text[operation->sign];
    bool assigns = precedenceOf(sign) == Assignment;
    if (sign.drop_back(assigns ? 1 : 0) != site.sign)
      return std::nullopt;
    if (format::changesNumber(mutation))
      return changeConstant(site.operand == 0 ? operation->left
                                              : operation->right,
                            operation->whole(), step(), site);
    if (mutation > Mutation::Or)
      return forceTruth(operation->whole(), mutation == Mutation::True);
    return replaceOperator(operation->whole(), operation->sign,
                           std::string(signs[static_cast<size_t>(mutation)]) +
                               (assigns ? "=" : ""),
                           mutation <= Mutation::NotEqual ? "comparison"
                           : mutation <= Mutation::Divide ? "arithmetic"
                                                          : "bitwise");
  }

  /// Without its `!`, a truth value must still be 0 or 1.
  MaybeEdit ofUnary() const {
    if (at(token) != site.sign || infixOperatorAt(text, token))
      return std::nullopt;
    return replace({token, token}, site.sign == "!" ? "!!" : "",
                   operandFrom(text, token, Unary), "negation");
  }

  /// Clang fuses the left operand if that is a product, and else the right.
  MaybeEdit ofMultiplyAdd() const {
    std::optional<Operation> operation = operationAt(token);
    if (!operation || !isSum())
      return std::nullopt;
    auto isProduct = [&](Span span) {
      span = withoutParentheses(text, span);
      return loosestIn(text, span) == Multiplicative &&
             at(operandTo(text, span.last, Unary).first - 1) == "*";
    };
    bool fits = mutation == Mutation::Negate ? isProduct(operation->left)
                                             : !isProduct(operation->left) &&
                                                   isProduct(operation->right);
    return fits ? reverseSum(*operation) : std::nullopt;
  }

  MaybeEdit ofTableRead() const {
    Span read = accessAround(text, token);
    if (!isName() || !text[read].contains('[') || at(read.last + 1) == "(" ||
        // The site is then a part of a larger access.
        is_contained({".", "->"}, at(token + 1)) ||
        (at(read.last) != "]" && read.last != token))
      return std::nullopt;
    return step() == 0 ? force(read, "0", read, "table")
                       : add(read, step(), read, "table");
  }

  MaybeEdit ofOffset() const {
    bool negates = mutation == Mutation::Negate;
    if (isIncrement())
      return negates ? reverseIncrement() : std::nullopt;
    if (std::optional<Operation> sum = operationAt(token); sum && isSum()) {
      if (negates)
        return site.width != 0 &&
                       (site.constant == 0 || !looksConstant(sum->right))
                   ? std::nullopt
                   : reverseSum(*sum);
      return looksConstant(sum->right)
                 ? changeConstant(sum->right, sum->whole(), step(), site,
                                  at(token)[0] == '-' ? -1 : 1)
                 : std::nullopt;
    }
    // Clang places a subscript at the start of the access, or at its last name.
    // Newer versions place the sum in `(p + 1)->a[1]` at that name too.
    if (at(token - 1) == "->" && at(token - 2) == ")")
      return std::nullopt;
    ptrdiff_t open = token + 1;
    while (is_contained({".", "->", "::"}, at(open)))
      open += 2;
    ptrdiff_t close = text.partner(open).value_or(open);
    Span index{open + 1, close - 1};
    if (negates || !isName() || at(open) != "[" || index.empty() ||
        at(close + 1) == "[" || !looksConstant(index))
      return std::nullopt;
    return changeConstant(index, accessAround(text, token), step(), site);
  }

  const graph::Node &nodeAt(uint32_t index) const {
    return function.nodes[NodeId{index}];
  }

  MaybeEdit ofCondition() const {
    const graph::Node &node = nodeAt(site.node);
    if (!node.conditionSpan)
      return std::nullopt;
    Span span = *node.conditionSpan;
    // It may declare a variable.
    if (loosestIn(text, span) == Assignment && text[span.first - 2].isWord())
      return std::nullopt;
    if (mutation != Mutation::Negate)
      return forceTruth(span, (mutation == Mutation::True) ==
                                  (node.edges.front().outcome == "true"));
    if (at(span.first) != "!" || loosestIn(text, span) != Unary)
      return std::nullopt;
    return replace({span.first, span.first}, "", span, "negation");
  }

  MaybeEdit ofConnective() const {
    std::optional<Span> first = nodeAt(site.node).conditionSpan;
    if (!first || (site.count != 0 && (site.position >= function.nodes.size() ||
                                       !nodeAt(site.position).conditionSpan)))
      return std::nullopt;
    while (at(first->first - 1) == "(" && at(first->last + 1) == ")")
      first = {first->first - 1, first->last + 1};
    ptrdiff_t sign = first->last + 1;
    Span second = operandFrom(text, sign + 1, BitwiseOr);
    bool isAnd = precedenceOf(at(sign)) == LogicalAnd;
    if ((!isAnd && precedenceOf(at(sign)) != LogicalOr) || second.empty() ||
        operandTo(text, sign - 1, BitwiseOr) != *first ||
        any_of(seq_inclusive(second.first, second.last), [&](ptrdiff_t index) {
          return is_contained({"&&", "||", "and", "or", "?"}, at(index));
        }))
      return std::nullopt;
    Span whole{first->first, second.last};
    MaybeEdit edit =
        replaceOperator(whole, {sign, sign}, isAnd ? "||" : "&&", "logic");
    // The mutant cannot skip the second condition.
    if (edit && hasEffects(text, second)) {
      edit->span = whole;
      edit->replacement = fmt::format("(!!({}) {} !!({}))", text[*first],
                                      isAnd ? '|' : '&', text[second]);
      edit->description += ", with both sides evaluated";
    }
    return edit;
  }

  MaybeEdit ofAssignment() const {
    bool drops = mutation == Mutation::Drop;
    if (isIncrement())
      return drops ? dropIncrement() : std::nullopt;
    if (std::optional<Operation> operation = operationAt(token);
        operation && precedenceOf(at(token)) == Assignment) {
      if (!drops)
        return changeConstant(operation->right, operation->whole(), step(),
                              site);
      return isStatement(text, operation->whole())
                 ? remove(operation->whole(),
                          {operation->left, operation->right}, "assignment")
                 : std::nullopt;
    }
    // What initialises a variable or a member is placed at its name.
    bool hasBracket = at(token + 1) == "(" || at(token + 1) == "{";
    if (drops || !isName() || (!hasBracket && at(token + 1) != "="))
      return std::nullopt;
    Span value = operandFrom(text, token + 2, Assignment);
    if (hasBracket && (text.partner(token + 1) != value.last + 1 ||
                       !looksConstant(value) || at(token) == at(token).upper()))
      return std::nullopt;
    return changeConstant(value, {token, value.last + (hasBracket ? 1 : 0)},
                          step(), site);
  }

  MaybeEdit dropIncrement() const {
    Span whole = unaryAround();
    Span rest = whole.first == token ? Span{token + 1, whole.last}
                                     : Span{whole.first, token - 1};
    if (isStatement(text, whole) &&
        (whole.first == token || whole.last == token))
      return remove(whole, {rest}, "increment");
    return replace({token, token}, "", whole, "increment");
  }

  MaybeEdit ofReturn() const {
    Span value = operandFrom(text, token + 1, Assignment);
    Span whole{token, value.last};
    if (at(token) != "return" || value.empty() || at(token + 1) == "{" ||
        at(value.last + 1) != ";")
      return std::nullopt;
    if (!format::changesNumber(mutation))
      return forceTruth(value, mutation == Mutation::True);
    MaybeEdit edit = site.width != 0 || (site.isFloat && looksConstant(value))
                         ? changeConstant(value, whole, step(), site)
                     : step() == 0 ? force(value, "0", whole, "")
                                   : add(value, step(), whole, "");
    if (edit)
      edit->category = "return";
    return edit;
  }

  /// A member call has `this` before the arguments that the source lists.
  MaybeEdit ofArgument() const {
    Span callee = accessAround(text, token);
    if (!isName() || at(callee.last + 1) != "(")
      return std::nullopt;
    std::vector<Span> arguments = argumentsAt(text, callee.last + 1);
    bool isMember = at(token - 1) == "." || at(token - 1) == "->";
    size_t hidden = isMember && site.count > arguments.size() ? 1 : 0;
    size_t index = site.position - hidden;
    if (site.count != arguments.size() + hidden || index >= arguments.size() ||
        arguments[index].empty() || !looksConstant(arguments[index]))
      return std::nullopt;
    return changeConstant(arguments[index],
                          {callee.first, arguments.back().last + 1}, step(),
                          site);
  }

  MaybeEdit ofCall() const {
    // These are overloaded operators.
    if (isIncrement())
      return isStatement(text, unaryAround()) ? dropIncrement() : std::nullopt;
    if (std::optional<Operation> operation = operationAt(token))
      return isStatement(text, operation->whole())
                 ? remove(operation->whole(),
                          {operation->left, operation->right}, "call")
                 : std::nullopt;
    Span call = unaryAround();
    if (call.empty() || at(call.last) != ")" || !isStatement(text, call) ||
        at(call.first) == "delete")
      return std::nullopt;
    ptrdiff_t open = text.partner(call.last).value_or(call.first);
    std::vector<Span> parts = argumentsAt(text, open);
    if (at(open - 2) == "." || at(open - 2) == "->")
      parts.insert(parts.begin(), {call.first, open - 3});
    // If the name is a macro's, the site may be a call in one of its arguments.
    else if (text[open - 1].isWord() && hasEffects(text, {open, call.last}) &&
             !StringRef(site.sign).contains(at(open - 1)))
      return std::nullopt;
    return remove(call, parts, "call");
  }

  MaybeEdit ofCaseLabel() const {
    std::vector<Span> labels =
        at(token) == "switch" ? caseLabelsOf(text, token) : std::vector<Span>();
    if (labels.size() != site.count || site.position >= labels.size())
      return std::nullopt;
    Span label{labels[site.position].first - 1, labels[site.position].last + 1};
    return Edit{label, "", fmt::format("`{}` was removed", spell(label)),
                "case"};
  }

  const format::Site &site;
  Mutation mutation;
  const graph::Function &function;
  ptrdiff_t token; ///< -1 if none starts at the site's place.
};

} // namespace

std::optional<Edit> editFor(const format::Site &site, Mutation mutation,
                            const graph::Function &function,
                            const graph::SourceFile &file) {
  return EditFinder(site, mutation, function, file).find();
}

} // namespace covpath::mutants
