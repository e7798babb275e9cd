// Finds the lines of a function that hold only a jump.

#include "graph/Jumps.h"

#include "source/Statements.h"

using namespace llvm;

namespace covpath::graph {
namespace {

bool isJumpWord(StringRef word) {
  return is_contained({"break", "continue", "goto", "return"}, word);
}

void addCompiledJumps(Function &function, const Copy &copy, Files &files,
                      Notes &notes, std::set<Jump> &jumps) {
  for (const format::Jump &stored : copy.stored->jumps) {
    Jump jump{locate(files, copy.map, stored.place), NodeId{stored.node}};
    const auto &[file, line, column] = jump.location;
    files.loadText(file, notes);
    const source::SourceText &text = *files[file].text;
    if (!isJumpWord(text[text.tokenAt(line, column).value_or(-1)].text) ||
        binary_search(function.lines, Location{file, line}))
      continue;
    if (stored.to != format::noNode)
      jump.to = NodeId{stored.to};
    if (Node &target = function.nodes[jump.to.value_or(jump.node)];
        jump.to && target.lines.empty() && !target.jump) {
      target.jump = jump.location;
      target.code = source::statementAt(text, line, column);
    }
    jumps.insert(jump);
  }
}

/// A jump that is the only way out of a block with destructors leaves no
/// instruction. If it follows a plain statement, it ends that one's node.
void addFoldedJumps(const Function &function, const source::SourceText &text,
                    std::set<Jump> &jumps) {
  FileId file = function.location.file;
  std::map<uint32_t, std::vector<NodeId>> nodesOn;
  for (NodeId id : function.nodes.ids())
    for (const Location &line : function.nodes[id].lines)
      if (line.file == file)
        nodesOn[line.line].push_back(id);
  std::set<uint32_t> known;
  for (const Jump &jump : jumps)
    known.insert(jump.location.line);
  for (const auto &[line, nodes] : nodesOn) {
    const Node &node = function.nodes[nodes.front()];
    if (nodes.size() != 1 || node.edges.size() > 1 ||
        node.lines.back().line != line)
      continue;
    ptrdiff_t next = source::afterPlainStatement(text, line).value_or(-1);
    const source::Token &word = text[next];
    if (!isJumpWord(word.text) || nodesOn.contains(word.line) ||
        known.contains(word.line) ||
        (word.text == "return" ? text[next + 1].text != ";"
                               : node.edges.empty()))
      continue;
    Jump jump{{file, word.line, word.column},
              nodes.front(),
              std::nullopt,
              /*isFolded=*/true};
    if (!node.edges.empty())
      jump.to = node.edges.front().to;
    jumps.insert(jump);
  }
}

} // namespace

void addJumps(Function &function, ArrayRef<Copy> copies, Files &files,
              Notes &notes) {
  std::set<Jump> jumps;
  for (const Copy &copy : copies)
    addCompiledJumps(function, copy, files, notes, jumps);
  addFoldedJumps(function, *files[function.location.file].text, jumps);
  function.jumps.assign(jumps.begin(), jumps.end());
}

} // namespace covpath::graph
