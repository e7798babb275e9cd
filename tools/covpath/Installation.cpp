// Finds the files that were built or installed with the command. It goes by the
// command's own place, so that the tree can move.

#include "Installation.h"

#include "support/Text.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace covpath::tool {

Expected<std::string> findLibrary(StringRef name) {
  std::string self = sys::fs::getMainExecutable("covpath", nullptr);
  SmallString<256> path;
  // As in a build folder, and as installed.
  for (StringRef folder : {"../lib", COVPATH_BIN_TO_LIB}) {
    path = sys::path::parent_path(self);
    sys::path::append(path, folder, name);
    sys::path::remove_dots(path, /*remove_dot_dot=*/true);
    if (sys::fs::exists(path))
      return std::string(path);
  }
  return failure("{} is missing. Install covpath again, and keep its bin and "
                 "lib folders side by side",
                 path.str());
}

Expected<std::string> compilerFlags(bool addsMutants) {
  std::string plugin = COVPATH_TRY(
      findLibrary(addsMutants ? "covpath-mutants.so" : "covpath.so"));
  return "-g " + shellWord("-fpass-plugin=" + plugin);
}

} // namespace covpath::tool
