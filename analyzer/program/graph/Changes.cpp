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
  for (uint32_t gap : edits.at(start.file).gaps) {
    if (gap <= start.line || gap > last)
      continue;
    // At the end of a block, it is what comes before that now goes on
    // otherwise.
    auto beside = lower_bound(function.lines, Location{start.file, gap});
    if (beside != function.lines.begin() &&
        (beside == function.lines.end() ||
         text[text.tokenFrom(gap, 0)].text == "}"))
      --beside;
    if (beside != function.lines.end())
      affected.insert(*beside);
  }
}

bool Changes::touch(const Location &line) const {
  return isEdited(line) || affected.contains({line.file, line.line});
}

bool Changes::isEdited(const Location &line) const {
  auto file = edits.find(line.file);
  if (file == edits.end())
    return false;
  // Without line information, any change to the file may be to this code.
  auto range = std::ranges::lower_bound(file->second.ranges, line.line, {},
                                        &std::pair<uint32_t, uint32_t>::second);
  return line.line == 0 ||
         (range != file->second.ranges.end() && range->first <= line.line);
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
