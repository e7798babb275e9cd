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

namespace {

/// Also removes what a program such as gzip has made of the input.
void restoreInput(const fs::path &input, const fs::path &standIn) {
  std::error_code ignored;
  fs::file_time_type time = fs::last_write_time(input, ignored);
  if (fs::last_write_time(standIn, ignored) == time)
    return;
  for (const fs::path &other :
       fs::directory_iterator(standIn.parent_path(), ignored))
    if ((other.stem() == input.filename() ||
         other.filename() == input.stem()) &&
        !fs::exists(input.parent_path() / other.filename(), ignored))
      fs::remove(other, ignored);
  fs::remove(standIn, ignored);
  fs::copy_file(input, standIn, ignored);
  fs::last_write_time(standIn, time, ignored);
}

} // namespace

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
  if (!usedInputs.insert(standIn).second)
    restoreInput(input, standIn);
  for (std::string &argument : drop_begin(launch.arguments))
    argument = join(split(argument, input), standIn);
  launch.environment.erase(launch.environment.begin());
  return Error::success();
}

} // namespace covpath::run
