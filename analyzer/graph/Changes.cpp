// The lines that have changed since a git revision.

#include "graph/Changes.h"

#include "source/Language.h"
#include "source/Statements.h"
#include "support/Paths.h"
#include "support/Text.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace covpath::graph {
namespace {

/// Such a change has no requirement, which must not pass for a tested one.
void noteUnmeasured(const source::GitDiff &diff, const Files &files,
                    Notes &notes) {
  std::set<std::string> known;
  for (FileId id : files.ids())
    known.insert(absolutePath(files[id].path));
  std::vector<std::string> missing;
  for (const std::string &path : diff.changedFiles())
    if (source::isSource(path) && !known.contains(diff.top() + "/" + path))
      missing.push_back(path);
  if (!missing.empty())
    notes.push_back(fmt::format(
        "warning: the data has no code of {} ({}). --binary adds code that no "
        "test loaded",
        counted(missing.size(), "changed file"), shortList(missing)));
}

} // namespace

Expected<Changes> Changes::since(StringRef revision, const Files &files,
                                 ArrayRef<FileId> selected, Notes &notes) {
  Expected<source::GitDiff> diff =
      source::GitDiff::open(files.root(), revision);
  if (!diff)
    return failure("--diff {}: {}", revision, toString(diff.takeError()));
  Changes changes;
  changes.given = revision;
  size_t inside = 0;
  for (FileId id : selected) {
    std::string absolute = absolutePath(files[id].path);
    StringRef path = absolute;
    if (!path.consume_front(diff->top() + "/"))
      continue;
    ++inside;
    if (files.differsOnDisk(id))
      return failure("--diff cannot match lines, since {} has changed since it "
                     "was compiled. Build and run the tests again",
                     files[id].shown);
    Expected<source::LineRanges> lines = diff->changedLines(path);
    if (!lines)
      return failure("--diff {}: {}", revision, toString(lines.takeError()));
    if (!lines->empty())
      changes.ranges[id] = std::move(*lines);
  }
  if (inside == 0)
    return failure("--diff {}: none of the measured files lies in {}. Run it "
                   "in the checkout that was compiled",
                   revision, diff->top());
  noteUnmeasured(*diff, files, notes);
  return changes;
}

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
                                        &source::LineRange::last);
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
