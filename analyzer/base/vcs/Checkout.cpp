// Checks commits out into folders of their own.

#include "vcs/Checkout.h"

#include "support/Paths.h"

#include "llvm/ADT/StringExtras.h"

#include <filesystem>

using namespace llvm;

namespace covpath::vcs {
namespace {

Expected<std::string> gitPath(StringRef top, StringRef name) {
  std::string path = COVPATH_TRY(git(top, {"rev-parse", "--git-path", name}));
  return (std::filesystem::path(top.str()) / StringRef(path).rtrim('\n').str())
      .string();
}

} // namespace

Error checkOut(StringRef top, StringRef commit, const std::string &folder) {
  COVPATH_TRY(
      git(top, {"init", "--quiet", "--template=",
                commit.size() > 40 ? "--object-format=sha256" : "--", folder}));
  COVPATH_TRY(
      errorCodeToError(writeFile(folder + "/.git/objects/info/alternates",
                                 COVPATH_TRY(gitPath(top, "objects")) + "\n")));
  if (std::string cuts = contentsOf(COVPATH_TRY(gitPath(top, "shallow")));
      !cuts.empty())
    COVPATH_TRY(errorCodeToError(writeFile(folder + "/.git/shallow", cuts)));
  // A merge wants a name, even if it makes no commit.
  for (auto [key, value] : {std::pair{"core.hooksPath", "/dev/null"},
                            {"user.name", "covpath"},
                            {"user.email", "covpath@localhost"}})
    COVPATH_TRY(git(folder, {"config", key, value}));
  return git(folder, {"checkout", "--quiet", "--detach", commit}).takeError();
}

Expected<std::vector<std::string>> mergeInto(StringRef folder,
                                             StringRef commit) {
  Error error = git(folder, {"merge", "--no-commit", "--no-ff",
                             "--no-verify-signatures", commit})
                    .takeError();
  std::vector<std::string> conflicts;
  if (!error)
    return conflicts;
  std::string listing =
      expectedToOptional(
          git(folder, {"diff", "-z", "--name-only", "--diff-filter=U"}))
          .value_or("");
  for (StringRef file : split(listing, '\0'))
    if (!file.empty())
      conflicts.push_back(file.str());
  if (conflicts.empty())
    return error;
  consumeError(std::move(error));
  return conflicts;
}

} // namespace covpath::vcs
