// Finds the assignments that a condition reads, by a search backwards.

#include "prove/Assignments.h"

#include "source/Expressions.h"

using namespace llvm;
using covpath::source::SourceText;
using covpath::source::Span;

namespace covpath::prove {
namespace {

constexpr size_t maxAssignments = 4, maxVisits = 300;

/// The variables and fields in an expression, as they are spelled.
std::set<std::string> namesIn(const SourceText &text, Span span) {
  std::set<std::string> names;
  for (ptrdiff_t token = span.first; token <= span.last; ++token) {
    if (!text[token].isWord())
      continue;
    Span access = source::accessAround(text, token);
    if (text[access.last + 1].text != "(")
      names.insert(text.spell(access.first, access.last));
  }
  return names;
}

class Finder {
public:
  Finder(const graph::Function &function, Sources &sources,
         ArrayRef<uint32_t> path, const std::set<NodeId> &tested)
      : function(function), sources(sources),
        stored(sources.storedOf(function)),
        callees(sources.calleesOf(function)),
        predecessors(graph::predecessorsIn(function.nodes)), path(path),
        tested(tested) {}

  std::vector<Assignment> run(NodeId decision) {
    // The node's last place on the path; or 0, where any way leads to it.
    size_t step = path.size();
    while (step > 0 && NodeId{path[step - 1]} != decision)
      --step;
    for (const std::string &name : namesTestedBy(decision))
      search(decision, step == 0 ? 0 : step - 1, name,
             conditionStart(decision));
    if (found.size() > maxAssignments)
      std::erase_if(found, [](const auto &one) { return one.second.isCall; });
    if (found.size() > maxAssignments || seen.size() > maxVisits)
      return {};
    auto all = make_second_range(found);
    return {all.begin(), all.end()};
  }

private:
  struct Write {
    graph::Location location;
    Span target, whole;
    /// Of a call, whose `target` is the callee's name with what it is called
    /// on.
    const Sources::Writes *callee = nullptr;
  };

  graph::Location conditionStart(NodeId id) const {
    return function.nodes[id].decision;
  }

  std::set<std::string> namesTestedBy(NodeId id) {
    const graph::Node &node = function.nodes[id];
    const SourceText &text = sources.textOf(node.decision.file);
    if (node.conditionSpan)
      return namesIn(text, *node.conditionSpan);
    ptrdiff_t keyword =
        text.tokenFrom(node.decision.line, node.decision.column);
    return text[keyword].text == "switch"
               ? namesIn(text,
                         {keyword + 1, text.partner(keyword + 1).value_or(0)})
               : std::set<std::string>();
  }

  /// In order of execution, roughly.
  std::vector<Write> writesIn(NodeId id) {
    std::vector<Write> writes;
    for (const format::Line &line :
         stored.nodes[static_cast<size_t>(id)].lines) {
      FileId file = sources.fileOf(function, line.first);
      const SourceText &text = sources.textOf(file);
      // The store of a declaration lies at its name, before the sign.
      for (ptrdiff_t token = text.tokenFrom(line.first.line, line.first.column);
           text.isOnLine(token, line.first.line) &&
           (text[token].column <= line.lastColumn ||
            (text[token].text == "=" &&
             text[token - 1].column <= line.lastColumn));
           ++token) {
        StringRef sign = text[token].text;
        graph::Location location{file, text[token].line, text[token].column};
        if (auto callee = text[token + 1].text == "(" ? callees.find(sign.str())
                                                      : callees.end();
            callee != callees.end()) {
          Span target = source::accessAround(text, token);
          writes.push_back(
              {location,
               target,
               {target.first, text.partner(token + 1).value_or(token)},
               &callee->second});
        }
        bool isStep = sign == "++" || sign == "--";
        bool isPrefix = isStep && text[token + 1].isWord();
        ptrdiff_t name = isPrefix ? token + 1 : token - 1;
        if (text[name].text == "]")
          name = text.partner(name).value_or(name) - 1;
        if (!text[name].isWord() ||
            !(isStep || (sign.ends_with("=") &&
                         !is_contained({"==", "!=", "<=", ">="}, sign))))
          continue;
        Span target = source::accessAround(text, name);
        Span whole{std::min(token, target.first), std::max(token, target.last)};
        if (!isStep)
          whole.last =
              source::operandFrom(text, token + 1, source::Assignment).last;
        writes.push_back({location, target, whole});
      }
    }
    return writes;
  }

  /// Whether the callee sets the variable that `name` starts with, or writes
  /// through a pointer and gets one to that.
  bool mayAssign(const Write &call, StringRef name) {
    const SourceText &text = sources.textOf(call.location.file);
    StringRef root = name.take_front(name.find_first_of(".-["));
    if (call.callee->variables.contains(root.str()))
      return true;
    if (!call.callee->toArgument)
      return false;
    std::vector<Span> given = source::argumentsAt(text, call.target.last + 1);
    if (call.target.first != call.target.last)
      given.push_back(call.target);
    else if (call.callee->argumentCount == given.size() + 1 &&
             !is_contained(map_range(stored.variables,
                                     std::mem_fn(&format::Variable::name)),
                           root))
      return true; // It is a member of `this`.
    return any_of(given, [&](Span argument) {
      return text[argument.first].text == "&"
                 ? text[argument.first + 1].text == root
                 : text[argument.first].text == root && root != name;
    });
  }

  /// Only what lies before `end` in the node counts, if that has a line.
  void search(NodeId node, size_t step, const std::string &name,
              graph::Location end = {}) {
    if (seen.size() > maxVisits || !seen.insert({node, step, name, end}).second)
      return;
    std::vector<Write> writes = writesIn(node);
    for (const Write &write : reverse(writes)) {
      const SourceText &text = sources.textOf(write.location.file);
      if ((end.line != 0 && write.location >= end) ||
          !(write.callee
                ? mayAssign(write, name)
                : text.spell(write.target.first, write.target.last) == name))
        continue;
      found[write.location] = {write.location, node,
                               text.spell(write.whole.first, write.whole.last),
                               write.callee != nullptr};
      if (write.callee)
        continue;
      bool isPlain = text[write.target.last + 1].text == "=";
      for (const std::string &read :
           namesIn(text, {isPlain ? write.target.last + 1 : write.whole.first,
                          write.whole.last}))
        search(node, step, read, write.location);
      return;
    }
    for (NodeId before :
         step > 0 ? std::vector{NodeId{path[step - 1]}} : predecessors[node])
      if (!tested.contains(before) || !namesTestedBy(before).contains(name))
        search(before, step > 0 ? step - 1 : 0, name);
  }

  const graph::Function &function;
  Sources &sources;
  const format::Function &stored;
  const std::map<std::string, Sources::Writes> &callees;
  const IdVector<NodeId, std::vector<NodeId>> predecessors;
  ArrayRef<uint32_t> path;
  const std::set<NodeId> &tested;
  std::set<std::tuple<NodeId, size_t, std::string, graph::Location>> seen;
  std::map<graph::Location, Assignment> found;
};

} // namespace

std::vector<Assignment> assignmentsReadBy(const graph::Function &function,
                                          Sources &sources, NodeId decision,
                                          ArrayRef<uint32_t> path,
                                          const std::set<NodeId> &tested) {
  return Finder(function, sources, path, tested).run(decision);
}

} // namespace covpath::prove
