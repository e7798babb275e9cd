// Words a function's decisions and their outcomes in the source's terms.

#include "graph/Decisions.h"

#include "source/Operands.h"

#include "llvm/ADT/StringExtras.h"

#include <deque>

using namespace llvm;
using covpath::format::DecisionKind;
using covpath::format::TargetOrder;
using covpath::source::Operand;
using covpath::source::SourceText;

namespace covpath::graph {
namespace {

/// One decision on its way to a description.
struct Draft {
  Node &node;
  const format::Node &stored;
  const SourceText &text;
  /// A token of its condition. For one in a macro, that is the macro's name.
  std::optional<ptrdiff_t> anchor;
  std::optional<Operand> operand;
  /// What its clauses are about, such as "`n < 2`".
  std::string subject;
  /// Of a switch, one for each of its values; or none.
  std::vector<std::string> labels;
  bool isInverted = false; ///< Edge 0 is the false outcome of the subject.

  const format::Decision &decision() const { return stored.decision; }
  /// Whether the anchor is surely no macro: an operator, or a name in the IR.
  bool isPlain() const {
    StringRef firstName = StringRef(decision().expression)
                              .ltrim("!*&(")
                              .take_while([](char letter) {
                                return isAlnum(letter) || letter == '_';
                              });
    return !anchor || !isAnchoredAtWord() || text[*anchor].text == firstName;
  }
  bool isAnchoredAtWord() const { return anchor && text[*anchor].isWord(); }
};

/// Clang places the conversion of a value to bool at whatever asked for it.
std::optional<ptrdiff_t> findAnchor(const SourceText &text,
                                    const format::Decision &decision) {
  std::optional<ptrdiff_t> test =
      text.tokenAt(decision.place.line, decision.place.column);
  StringRef word = test ? text[*test].text : "";
  if (decision.kind != DecisionKind::Branch || word == "==" || word == "!=")
    return test;
  if (decision.operand.file == decision.place.file)
    if (auto operand =
            text.tokenAt(decision.operand.line, decision.operand.column))
      return operand;
  if (!test || word == "while" || word == "for" || word == ":")
    return test;
  // What is left is the value of a `?:`, which has the place of its first part.
  return source::keywordOfTestedChoice(text, *test);
}

/// Where several decisions claim one operand, all but the outermost lie in a
/// macro within it.
void keepOutermost(std::vector<Draft> &drafts) {
  std::map<std::tuple<const SourceText *, ptrdiff_t, ptrdiff_t>,
           std::vector<Draft *>>
      claims;
  for (Draft &draft : drafts)
    if (draft.operand)
      claims[{&draft.text, draft.operand->first, draft.operand->last}]
          .push_back(&draft);
  for (auto &entry : claims) {
    std::vector<Draft *> &rivals = entry.second;
    auto rank = [](const Draft *draft) {
      return std::pair(draft->operand ? draft->operand->depth : 0,
                       draft->isAnchoredAtWord());
    };
    std::ranges::stable_sort(rivals, {}, rank);
    bool isTie = rivals.size() > 1 && rank(rivals[0]) == rank(rivals[1]);
    for (Draft *draft : drop_begin(rivals, isTie ? 0 : 1))
      draft->operand.reset();
  }
}

/// Uses the operand's text, unless a macro may have negated it unseen.
bool quoteOperand(Draft &draft, const Operand &operand) {
  const format::Decision &decision = draft.decision();
  const SourceText &text = draft.text;
  // Clang left out each `!` that stands before the value that it tests.
  ptrdiff_t tested = text.tokenFrom(decision.place.line, decision.place.column);
  bool isInverted = count_if(operand.negations,
                             [&](ptrdiff_t sign) { return sign < tested; }) %
                        2 !=
                    0;
  bool fitsTargets =
      decision.order == TargetOrder::NeverSwapped || operand.isWholeLoopTest ||
      ((decision.order == TargetOrder::TrueFirst) != isInverted) ==
          operand.trueComesFirst;
  if ((!fitsTargets && !draft.isPlain()) ||
      text.hasDirective(operand.first, operand.last))
    return false;
  draft.isInverted = isInverted;
  draft.node.decision.line = text[operand.first].line;
  draft.node.decision.column = text[operand.first].column;
  draft.node.condition = text.spell(operand.first, operand.last);
  if (!operand.isRangeFor)
    draft.node.conditionSpan = {operand.first, operand.last};
  draft.subject = "`" + draft.node.condition + "`";
  return true;
}

/// The word at the anchor, if it seems to be a macro.
std::string macroName(const Draft &draft) {
  const format::Place &place = draft.decision().place;
  ptrdiff_t name = draft.anchor.value_or(
      draft.text.tokenAt(place.line, place.column).value_or(-1));
  if (!draft.text[name].isWord() || (draft.anchor && draft.isPlain()))
    return "";
  StringRef word = draft.text[name].text;
  bool looksLikeMacro = draft.text[name + 1].text == "(" ||
                        (word.size() > 1 && word == word.upper());
  if (!looksLikeMacro || is_contained({"if", "for", "while"}, word))
    return "";
  return word.str();
}

void quoteExpression(Draft &draft, StringRef noun) {
  const std::string &expression = draft.decision().expression;
  std::string macro = macroName(draft);
  draft.node.condition = expression;
  draft.subject =
      expression.empty() ? fmt::format("the {}", noun) : "`" + expression + "`";
  if (!macro.empty())
    draft.subject += fmt::format(" (in {})", macro);
}

void findSubject(Draft &draft) {
  switch (draft.decision().kind) {
  case DecisionKind::Branch:
    if (!draft.operand || !quoteOperand(draft, *draft.operand))
      quoteExpression(draft, "condition");
    break;
  case DecisionKind::Switch:
    if (ptrdiff_t keyword = draft.anchor.value_or(-1);
        draft.text[keyword].text == "switch") {
      draft.node.condition = draft.text.spell(
          keyword + 2, draft.text.partner(keyword + 1).value_or(0) - 1);
      draft.subject = "`" + draft.node.condition + "`";
      for (auto [first, last] : source::caseLabelsOf(draft.text, keyword))
        draft.labels.push_back(draft.text.spell(first, last));
      size_t values = 0;
      for (const format::Edge &edge : draft.stored.edges)
        values += edge.cases.size();
      if (draft.labels.size() != values)
        draft.labels.clear();
    } else {
      quoteExpression(draft, "switch's value");
    }
    break;
  case DecisionKind::FirstUse:
    draft.subject = "the static variable";
    break;
  case DecisionKind::Hidden:
    draft.subject = "a test that the compiler added";
    break;
  default:
    draft.subject = "the goto";
  }
}

/// Numbers the decisions that would read alike.
void tellApart(std::vector<Draft> &drafts) {
  std::map<std::tuple<FileId, uint32_t, std::string>, std::vector<Draft *>>
      groups;
  for (Draft &draft : drafts)
    groups[{draft.node.decision.file, draft.node.decision.line, draft.subject}]
        .push_back(&draft);
  for (auto &entry : groups) {
    std::vector<Draft *> &alike = entry.second;
    std::ranges::stable_sort(
        alike, {}, [](const Draft *draft) { return draft->node.decision; });
    if (alike.size() > 1)
      for (auto [index, draft] : enumerate(alike))
        draft->subject += fmt::format(" ({} of {})", index + 1, alike.size());
  }
}

/// Prefers the labels as written: those of the whole switch, or else those that
/// stand right before the target.
std::vector<std::string> caseLabels(const Draft &draft,
                                    const format::Edge &edge,
                                    const format::Node &target) {
  std::vector<std::string> labels;
  for (const format::Case &value : edge.cases)
    if (value.position < draft.labels.size())
      labels.push_back(draft.labels[value.position]);
  if (labels.empty() && !target.lines.empty() &&
      target.place.file == draft.decision().place.file &&
      target.place > draft.decision().place)
    labels = source::caseLabelsBefore(
        draft.text,
        draft.text.tokenFrom(target.place.line, target.place.column));
  if (labels.size() == edge.cases.size())
    return labels;
  labels.clear();
  for (const format::Case &values : edge.cases)
    labels.push_back(values.low == values.high
                         ? values.low
                         : values.low + " ... " + values.high);
  return labels;
}

/// An outcome, and the rest of its clause.
using Wording = std::pair<std::string, std::string>;

Wording wordCase(const Draft &draft, const format::Edge &edge,
                 const format::Node &target) {
  if (edge.cases.empty())
    return {"default", "takes the default"};
  std::vector<std::string> labels = caseLabels(draft, edge, target);
  std::string outcome = "case " + join(labels, ", ");
  if (labels.size() > 4) {
    labels[3] = fmt::format("one of {} more", labels.size() - 3);
    labels.resize(4);
  }
  if (edge.isDefault)
    return {outcome + ", default",
            "is " + join(labels, " or ") + " or takes the default"};
  return {outcome, "is " + join(labels, " or ")};
}

Wording wordEdge(const Draft &draft, size_t index,
                 const format::Function &copy) {
  const format::Edge &edge = draft.stored.edges[index];
  const format::Node &target = copy.nodes[edge.to];
  bool isTrue = (index == 0) != draft.isInverted;
  std::string truth = isTrue ? "true" : "false";
  switch (draft.decision().kind) {
  case DecisionKind::Switch:
    return wordCase(draft, edge, target);
  case DecisionKind::FirstUse:
    return {truth, isTrue ? "is initialised" : "was initialised before"};
  case DecisionKind::AsmGoto:
    if (index == 0)
      return {"fall through", "falls through"};
    [[fallthrough]];
  case DecisionKind::ComputedGoto:
    truth = target.place.line != 0 ? fmt::format("line {}", target.place.line)
                                   : fmt::format("node {}", edge.to);
    return {truth, "jumps to " + truth};
  default:
    if (draft.operand && draft.operand->isRangeFor)
      return {truth, isTrue ? "has another element" : "has no more elements"};
    return {truth, "is " + truth};
  }
}

} // namespace

void describeDecisions(Function &function, const format::Function &copy,
                       const Files &files) {
  std::vector<Draft> drafts;
  bool hasValues =
      any_of(copy.formulas, std::mem_fn(&format::Formula::endsUnbranched));
  auto addDraft = [&](Node &node, const format::Node &stored) {
    node.order = stored.decision.order;
    const SourceText &text = *files[node.decision.file].text;
    Draft draft{node, stored, text, findAnchor(text, stored.decision)};
    if (draft.anchor && stored.decision.kind == DecisionKind::Branch)
      draft.operand = source::findOperand(text, *draft.anchor, hasValues);
    drafts.push_back(std::move(draft));
  };
  for (auto [node, stored] : zip(function.nodes, copy.nodes)) {
    function.callsSetjmp |= stored.returnsTwice;
    if (stored.decision.kind != DecisionKind::None)
      addDraft(node, stored);
  }
  size_t nodeDrafts = drafts.size();
  std::deque<format::Node> operands;
  for (Formula &formula : function.formulas)
    if (formula.lastOperand)
      addDraft(*formula.lastOperand,
               operands.emplace_back(format::Node{
                   .decision = formula.shape.lastOperand, .edges = {{}, {}}}));
  keepOutermost(drafts);
  for (auto [index, draft] : enumerate(drafts)) {
    findSubject(draft);
    if (draft.node.decision.line == 0 && index < nodeDrafts)
      draft.subject +=
          fmt::format(" of node {}", &draft.stored - copy.nodes.data());
  }
  tellApart(drafts);
  for (Draft &draft : drafts) {
    for (auto [index, edge] : enumerate(draft.node.edges)) {
      auto [outcome, predicate] = wordEdge(draft, index, copy);
      edge.outcome = outcome;
      edge.clause = draft.subject + " " + predicate;
      draft.node.subject = draft.subject;
    }
  }
}

} // namespace covpath::graph
