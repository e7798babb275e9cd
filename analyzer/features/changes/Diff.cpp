// Finds which lines of the measured files git says have changed.

#include "changes/Diff.h"

#include "source/Language.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "vcs/Git.h"

using namespace llvm;
using covpath::graph::Files;

namespace covpath::changes {
namespace {

/// Such a change has no requirement, which must not pass for a tested one.
void noteUnmeasured(const vcs::GitDiff &diff, const Files &files,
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

Expected<graph::Changes> since(StringRef revision, const Files &files,
                               ArrayRef<FileId> selected, Notes &notes) {
  Expected<vcs::GitDiff> diff = vcs::GitDiff::open(files.root(), revision);
  if (!diff)
    return failure("--diff {}: {}", revision, toString(diff.takeError()));
  graph::Changes::Edits edits;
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
    Expected<vcs::LineRanges> lines = diff->changedLines(path);
    if (!lines)
      return failure("--diff {}: {}", revision, toString(lines.takeError()));
    if (!lines->empty())
      edits[id] = std::move(*lines);
  }
  if (inside == 0)
    return failure("--diff {}: none of the measured files lies in {}. Run it "
                   "in the checkout that was compiled",
                   revision, diff->top());
  noteUnmeasured(*diff, files, notes);
  return graph::Changes(revision.str(), std::move(edits));
}

} // namespace covpath::changes
