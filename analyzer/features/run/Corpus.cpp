// Keeps a folder of inputs from a program that changes or removes its input.

#include "run/Corpus.h"

#include "support/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

#include <filesystem>
#include <unistd.h>

using namespace llvm;
namespace fs = std::filesystem;

namespace covpath::run {

Error CorpusCopies::copy(const std::string &folder,
                         const std::string &top) const {
  std::error_code error = makeStandIn(folder, top), ignored;
  for (fs::recursive_directory_iterator entry(folder, ignored), end;
       !error && entry != end; entry.increment(ignored)) {
    std::string target = top + entry->path().string();
    if (entry->path() == dataFolder || entry->path().filename() == ".git") {
      entry.disable_recursion_pending();
    } else if (entry->is_directory(ignored) && !entry->is_symlink(ignored)) {
      fs::create_directory(target, error);
    } else if (!entry->is_regular_file(ignored) ||
               access(entry->path().c_str(), R_OK) != 0) {
      fs::create_symlink(entry->path(), target, error);
    } else if (fs::copy_file(entry->path(), target, error)) {
      fs::last_write_time(target, entry->last_write_time(ignored), ignored);
    }
  }
  if (error)
    return failure("cannot copy the inputs in {} to {}: {}. TMPDIR names "
                   "another place",
                   folder, top, error.message());
  return Error::success();
}

Error CorpusCopies::redirect(format::Launch &launch, StringRef inputName) {
  if (launch.environment.empty())
    return Error::success();
  StringRef folder = launch.environment.front();
  if (!folder.consume_front(corpusVariable) || !folder.consume_front("="))
    return Error::success();
  std::string top = scratch.path(fmt::format("{:x}", xxHash64(folder)));
  if (!copied.contains(top)) {
    COVPATH_TRY(copy(folder.str(), top));
    copied.insert(top);
  }
  std::string input = fs::path(folder.str()) / inputName.str();
  std::string standIn = top + input;
  for (std::string &argument : drop_begin(launch.arguments))
    argument = join(split(argument, input), standIn);
  launch.environment.erase(launch.environment.begin());
  return Error::success();
}

} // namespace covpath::run
