// A temporary folder.

#pragma once

#include "support/Support.h"

namespace covpath::process {

/// It is removed with all that it holds, even if covpath is killed.
class ScratchFolder {
public:
  static Expected<ScratchFolder> create();
  ScratchFolder(ScratchFolder &&other) noexcept
      : folder(std::exchange(other.folder, "")) {}
  ~ScratchFolder();

  std::string path(StringRef name) const {
    return fmt::format("{}/{}", folder, name);
  }

private:
  explicit ScratchFolder(std::string folder) : folder(std::move(folder)) {}

  std::string folder;
};

} // namespace covpath::process
