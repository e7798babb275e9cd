// The file that `covpath generate` writes.

#include "TestOutput.h"

#include "Command.h"
#include "support/Paths.h"
#include "testgen/data/Stamp.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using covpath::testgen::Origin;

namespace covpath::tool {

Error TestOutput::open(bool updates) {
  StringRef folder = sys::path::parent_path(path);
  if (!folder.empty() && !sys::fs::is_directory(folder))
    return failure("cannot write {}: there is no folder {}", path, folder);
  if (!isFile() || !sys::fs::exists(path))
    return updates ? failure("there is no file {} to update", path)
                   : Error::success();
  if (!sys::fs::is_regular_file(path))
    return failure("cannot write {}: it is no plain file", path);
  oldText = contentsOf(path);
  Origin origin = testgen::originOf(oldText);
  if (origin == Origin::Foreign)
    return failure(
        "covpath did not write {}, so it will not change it. Name another file",
        path);
  if (origin == Origin::Newer)
    return failure("a newer covpath wrote {}. Use that, or name another file",
                   path);
  if (origin == Origin::Edited && !updates)
    return failure(
        "{} has been edited by hand, so it will not be replaced. Name another "
        "file, or renew its answers with --update-answers",
        path);
  old.emplace(path, oldText);
  return Error::success();
}

Error TestOutput::save(const std::string &text) const {
  if (isFile() && contentsOf(path) != oldText)
    return failure("{} has changed in the meantime, so it is left as it is",
                   path);
  if (text == oldText)
    return Error::success();
  return writeOutput(path, [&](raw_ostream &out) { out << text; });
}

Error TestOutput::summarize(function_ref<void(raw_ostream &)> write) const {
  if (isFile())
    return writeOutput("", write);
  errs().enable_colors(false);
  write(errs());
  return Error::success();
}

} // namespace covpath::tool
