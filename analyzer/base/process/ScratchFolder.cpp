// A temporary folder.

#include "process/ScratchFolder.h"

#include "process/Supervisor.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"

#include <filesystem>

using namespace llvm;

namespace covpath::process {

Expected<ScratchFolder> ScratchFolder::create() {
  Expected<std::string> root = Supervisor::get().temporaryFolder();
  SmallString<256> path;
  if (Error error = root ? errorCodeToError(sys::fs::createUniqueDirectory(
                               *root + "/job", path))
                         : root.takeError())
    return failure("cannot make a temporary folder: {}. Set TMPDIR to a "
                   "folder that can be written",
                   toString(std::move(error)));
  return ScratchFolder(std::string(path));
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  if (!folder.empty())
    std::filesystem::remove_all(folder, ignored);
}

} // namespace covpath::process
