// The lines that have changed since a git revision.

#include "graph/Changes.h"

#include "source/Statements.h"

using namespace llvm;

namespace covpath::graph {
void Changes::extendOver(const Function &function,
                         const source::SourceText &text) {
  const Location &start = function.location;
  if (!touch(start.file) || start.line == 0)
    return;
  uint32_t last = source::endOfFunction(text, start.line, function.lastLine());
  for (Location line{start.file, start.line + 1};
       line.line <= std::min(last, text.lineCount()); ++line.line)
    if (isEdited(line) && !binary_search(function.lines, line))
      for (uint32_t other : source::linesAffectedBy(text, line.line))
        affected.insert({start.file, other});
}

bool Changes::touch(const Location &line) const {
  return isEdited(line) || affected.contains({line.file, line.line});
}

bool Changes::isEdited(const Location &line) const {
  auto file = ranges.find(line.file);
  if (file == ranges.end())
    return false;
  // Without line information, any change to the file may be to this code.
  auto range = std::ranges::lower_bound(file->second, line.line, {},
                                        &std::pair<uint32_t, uint32_t>::second);
  return line.line == 0 ||
         (range != file->second.end() && range->first <= line.line);
}

bool Changes::touch(const Node &node) const {
  return touch(node.location) ||
         (node.edges.size() > 1 && touch(node.decision)) ||
         any_of(node.lines, [&](const Location &line) { return touch(line); });
}

bool Changes::touch(const Function &function) const {
  return any_of(function.nodes, [&](const Node &node) { return touch(node); });
}

} // namespace covpath::graph
