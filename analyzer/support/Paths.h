// Small jobs on files and folders.

#ifndef COVPATH_SUPPORT_PATHS_H
#define COVPATH_SUPPORT_PATHS_H

#include "support/Support.h"

namespace covpath {

/// Also resolves links, if the path exists.
std::string absolutePath(llvm::StringRef path);

/// Empty if the file cannot be read.
std::string contentsOf(const std::string &path);

std::error_code writeFile(const std::string &path, llvm::StringRef bytes);

/// Makes the empty folder `top + folder`. Links in the folders above it let a
/// path that starts with `..` lead where it does from `folder`.
std::error_code makeStandIn(const std::string &folder, const std::string &top);

/// A temporary folder, which is removed with all that it holds.
class ScratchFolder {
public:
  static llvm::Expected<ScratchFolder> create();
  ScratchFolder(ScratchFolder &&other) noexcept
      : folder(std::exchange(other.folder, "")) {}
  ~ScratchFolder();

  std::string path(llvm::StringRef name) const {
    return fmt::format("{}/{}", folder, name);
  }

private:
  explicit ScratchFolder(std::string folder) : folder(std::move(folder)) {}

  std::string folder;
};

} // namespace covpath

#endif
