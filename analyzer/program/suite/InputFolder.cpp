// Reads a folder whose files are the tests of a whole program.

#include "suite/InputFolder.h"

#include "support/Lines.h"
#include "support/Text.h"

#include "llvm/ADT/StringExtras.h"

#include <filesystem>

using namespace llvm;
namespace fs = std::filesystem;

namespace covpath::suite {

Expected<std::vector<std::string>> filesBelow(const std::string &folder,
                                              const std::string &skipped) {
  std::vector<std::string> files;
  std::error_code error, ignored;
  for (fs::recursive_directory_iterator entry(folder, error), end;
       !error && entry != end; entry.increment(error)) {
    if (entry->path() == skipped || entry->path().filename() == ".git")
      entry.disable_recursion_pending();
    else if (entry->is_regular_file(ignored))
      files.push_back(entry->path().lexically_relative(folder));
  }
  if (error)
    return failure("cannot read the inputs in {}: {}", folder, error.message());
  std::ranges::sort(files);
  return files;
}

Expected<std::vector<InputFile>> readInputFolder(const std::string &folder) {
  std::vector<std::string> files = COVPATH_TRY(filesBelow(folder));
  std::vector<InputFile> inputs;
  for (const std::string &name : files) {
    // macOS leaves a `._NAME` beside each file of an archive.
    if (fs::path(name).extension() != ".in" ||
        fs::path(name).filename().string().starts_with("._"))
      continue;
    auto beside = [&](const char *extension) {
      std::string other = fs::path(name).replace_extension(extension);
      return std::ranges::binary_search(files, other) ? other : "";
    };
    auto pathOf = [&](const std::string &file) -> std::string {
      return fs::path(folder) / file;
    };
    std::string out = beside("out"), ans = beside("ans");
    if (!out.empty() && !ans.empty())
      return failure("{} has two answers, {} and {}. Remove one", pathOf(name),
                     out, ans);
    InputFile &input = inputs.emplace_back(InputFile{name, out + ans});
    if (std::string file = beside("args"); !file.empty())
      input.arguments = shellWords(COVPATH_TRY(readText(pathOf(file))));
    if (std::string file = beside("status"); !file.empty()) {
      std::string text = COVPATH_TRY(readText(pathOf(file)));
      uint8_t status = 0;
      if (!to_integer(StringRef(text).trim(), status, 10))
        return failure("{} must hold an exit status from 0 to 255",
                       pathOf(file));
      input.status = status;
    }
  }
  if (inputs.empty())
    return failure("{} holds no input. Name each NAME.in{}", folder,
                   files.empty() ? "" : ", unlike " + shortList(files));
  return inputs;
}

} // namespace covpath::suite
