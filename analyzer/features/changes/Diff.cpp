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

bool hasCode(const source::SourceText &text, vcs::LineRange lines) {
  const source::Token &first = text[text.tokenFrom(lines.first, 0)];
  return !first.text.empty() && first.line <= lines.second;
}

Expected<graph::Changes::FileEdits> editsOf(const vcs::GitDiff &diff,
                                            StringRef path) {
  graph::Changes::FileEdits edits;
  std::vector<vcs::Hunk> hunks = COVPATH_TRY(diff.hunksOf(path));
  if (hunks.empty())
    return edits;
  source::SourceText before(COVPATH_TRY(diff.oldText(path)));
  source::SourceText now(contentsOf(diff.top() + "/" + path.str()));
  for (const auto &[removed, added] : hunks) {
    if (added.first <= added.second)
      edits.ranges.push_back(added);
    if (hasCode(before, removed) && !hasCode(now, added))
      edits.gaps.push_back(added.first);
  }
  return edits;
}

} // namespace

Expected<graph::Changes> since(StringRef revision, const Files &files,
                               ArrayRef<FileId> selected, Notes &notes) {
  Expected<vcs::GitDiff> diff = vcs::GitDiff::open(files.root(), revision);
  if (!diff)
    return failure("--diff {}: {}", revision, toString(diff.takeError()));
  graph::Changes::Edits edits;
  std::vector<std::string> deletions;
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
    auto own = editsOf(*diff, path);
    if (!own)
      return failure("--diff {}: {}", revision, toString(own.takeError()));
    for (uint32_t gap : own->gaps)
      deletions.push_back(fmt::format("{}:{}", files[id].shown, gap));
    if (!own->ranges.empty() || !own->gaps.empty())
      edits[id] = std::move(*own);
  }
  if (inside == 0)
    return failure("--diff {}: none of the measured files lies in {}. Run it "
                   "in the checkout that was compiled",
                   revision, diff->top());
  noteUnmeasured(*diff, files, notes);
  if (!deletions.empty())
    notes.push_back(
        fmt::format("code was deleted before {}. The code beside it counts as "
                    "changed, but no coverage shows whether it was needed",
                    shortList(deletions)));
  return graph::Changes(revision.str(), std::move(edits));
}

} // namespace covpath::changes
