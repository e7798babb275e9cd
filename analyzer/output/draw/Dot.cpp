// Describes a function's graph in Graphviz's language.

#include "draw/Dot.h"

#include "support/Text.h"

#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Unicode.h"

using namespace llvm;

namespace covpath::draw {
namespace {

constexpr size_t maxNodeText = 34, maxEdgeText = 20;
/// Beyond these numbers of edges, the layout takes short cuts. Past the
/// second it draws straight lines, since routing curves can take seconds.
constexpr size_t manyEdges = 150, veryManyEdges = 250;
constexpr double letterPoints = 7.3, pointsPerInch = 72;

std::string shortened(StringRef raw, size_t most) {
  std::string text = printable(raw);
  size_t end = 0;
  for (size_t count = 0; count < most && end < text.size(); ++count)
    end += getNumBytesForUTF8(text[end]);
  return text.size() <= end + 1 ? text : text.substr(0, end) + "\u2026";
}

size_t columnsOf(StringRef text) {
  int width = sys::unicode::columnWidthUTF8(text);
  return width < 0 ? text.size() : width;
}

/// Graphviz reads both backslashes and entities in a label.
std::string dotText(StringRef text) {
  std::string result;
  for (char letter : text) {
    if (letter == '"' || letter == '\\')
      result += '\\';
    result += letter;
    if (letter == '&')
      result += "amp;";
  }
  return result;
}

std::string effortFor(const graph::Function &function) {
  size_t edges = function.edgeCount();
  if (edges > veryManyEdges)
    return ", nslimit=0.5, nslimit1=2, mclimit=0.05, remincross=false, "
           "splines=line";
  return edges > manyEdges ? ", nslimit=4, mclimit=0.3" : "";
}

/// The line's pattern says what the colour does.
std::string styleOf(Look look, bool isNode) {
  struct Pen {
    const char *line, *colour, *fill;
  };
  constexpr std::array<Pen, 4> pens{{{"solid", "#1a7f4b", "#e3f5ea"},
                                     {"dotted", "#5b5fc7", "#ececfb"},
                                     {"dotted", "#757b85", "#ffffff"},
                                     {"dashed", "#c4321f", "#fdebe7"}}};
  auto [line, colour, fill] = pens[static_cast<size_t>(look.status)];
  return fmt::format(R"(class="{}", color="{}", )", look.name, colour) +
         (isNode ? fmt::format(R"(style="rounded,filled,{}", fillcolor="{}")",
                               line, fill)
                 : fmt::format(R"(style={}, fontcolor="{}")", line, colour));
}

/// Infeasible and excluded have the same pattern, so they are named.
std::string remarkOn(Look look) {
  return look.status == Status::Covered || look.status == Status::Open
             ? ""
             : fmt::format(" ({})", look.name);
}

} // namespace

Label labelOf(const graph::Function &function, NodeId id) {
  const graph::Node &node = function.nodes[id];
  Label label{node.location.line == 0
                  ? fmt::format("node {}", static_cast<uint32_t>(id))
                  : fmt::format("line {}", node.shownAt().line),
              node.condition};
  if (node.edges.size() > 1 && node.decision.file == node.location.file &&
      node.decision.line > node.location.line)
    label.place =
        fmt::format("lines {}-{}", node.location.line, node.decision.line);
  if (node.isEntry)
    label.place += id == NodeId{0} ? ", entry" : ", catch";
  if (node.edges.empty())
    label.place += ", exit";
  if (label.code.empty())
    label.code = node.code;
  label.code = shortened(label.code, maxNodeText);
  return label;
}

std::string labelOf(const graph::Edge &edge) {
  return shortened(edge.outcome, maxEdgeText);
}

std::string colouredDot(const graph::Project &project, FunctionId id,
                        StringRef legend,
                        function_ref<Look(ArrayRef<NodeId>)> lookOf) {
  const graph::Function &function = project.functions[id];
  std::string dot = fmt::format(
      R"(digraph covpath {{
  graph [label="{}\n{}\n ", labelloc=t,
         fontname=Helvetica, fontsize=12, ranksep=0.3{}];
  node [shape=box, fontname=Courier, fontsize=12, penwidth=1.4];
  edge [fontname=Helvetica, fontsize=11, penwidth=1.4, arrowsize=0.7];
)",
      dotText(shortened(function.name, 200)), legend, effortFor(function));
  for (NodeId node : function.nodes.ids()) {
    Label label = labelOf(function, node);
    Look look = lookOf(node);
    dot += fmt::format("  {} [label=\"{}{}{}{}\", {}];\n",
                       static_cast<uint32_t>(node), label.place, remarkOn(look),
                       label.code.empty() ? "" : "\\n", dotText(label.code),
                       styleOf(look, true));
  }
  for (NodeId from : function.nodes.ids()) {
    for (const graph::Edge &edge : function.nodes[from].edges) {
      Look look = lookOf({from, edge.to});
      dot += fmt::format("  {} -> {} [label=\" {}{}\", {}];\n",
                         static_cast<uint32_t>(from),
                         static_cast<uint32_t>(edge.to), dotText(labelOf(edge)),
                         remarkOn(look), styleOf(look, false));
    }
  }
  return dot + "}\n";
}

std::string colouredDot(const graph::Project &project, FunctionId id,
                        const Coverage &nodes, const Coverage &edges) {
  std::map<Path, Status> statuses;
  for (const Requirement &requirement : concat<const Requirement>(
           edges.requirementsOf(id), nodes.requirementsOf(id)))
    statuses[requirement.path] = requirement.status;
  return colouredDot(
      project, id,
      "solid: covered, dashed: open, dotted: infeasible or excluded",
      [&](ArrayRef<NodeId> path) {
        Status status =
            statuses.try_emplace(Path(path), Status::Excluded).first->second;
        return Look{status, statusName(status)};
      });
}

std::string bareDot(const graph::Project &project, FunctionId id) {
  const graph::Function &function = project.functions[id];
  std::string dot = fmt::format(
      R"(digraph {{ graph [ranksep=0.2, nodesep=0.22{}];
  node [shape=box, label="", fixedsize=true]; edge [arrowsize=0.7];
)",
      effortFor(function));
  for (NodeId node : function.nodes.ids()) {
    Label label = labelOf(function, node);
    // A mark of the status stands before the place.
    size_t columns = std::max(label.place.size() + 2, columnsOf(label.code));
    dot += fmt::format(
        "{} [width={:.3f}, height={}];\n", static_cast<uint32_t>(node),
        (static_cast<double>(columns) * letterPoints + 18) / pointsPerInch,
        label.code.empty() ? 0.36 : 0.56);
  }
  // A table of a fixed size spares Graphviz the search for a font.
  for (NodeId node : function.nodes.ids()) {
    for (const graph::Edge &edge : function.nodes[node].edges) {
      dot += fmt::format("{} -> {}", static_cast<uint32_t>(node),
                         static_cast<uint32_t>(edge.to));
      if (size_t columns = columnsOf(labelOf(edge)))
        dot += fmt::format(
            R"( [label=<<table fixedsize="true" width="{}" height="14"><tr><td></td></tr></table>>])",
            7 * columns + 8);
      dot += ";\n";
    }
  }
  return dot + "}\n";
}

} // namespace covpath::draw
