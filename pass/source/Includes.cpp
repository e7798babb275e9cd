// Finds the headers that a file includes.

#include "source/Includes.h"

#include "source/CompileCommand.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace covpath::pass {

HeaderOptions HeaderOptions::ofThisCompiler() {
  HeaderOptions options;
  for (const auto &[option, value, isPath] : compileFlags()) {
    if (option == "-I" || option == "-iquote")
      options.userFolders.push_back(value);
    else if (option == "-isystem" || option == "-idirafter")
      options.systemFolders.push_back(value);
    else if (isPath)
      options.forced.push_back(value);
  }
  return options;
}

std::string HeaderOptions::find(StringRef name, StringRef first) const {
  if (sys::path::is_absolute(name))
    return sys::fs::is_regular_file(name) ? name.str() : "";
  SmallVector<StringRef> folders{first};
  append_range(folders, userFolders);
  append_range(folders, systemFolders);
  for (StringRef folder : folders)
    if (!folder.empty() && sys::fs::is_regular_file(folder + "/" + name))
      return (folder + "/" + name).str();
  return "";
}

std::vector<std::string> HeaderOptions::findIncludes(StringRef path,
                                                     StringRef text) const {
  std::vector<std::string> found;
  text.consume_front("\xEF\xBB\xBF");
  for (StringRef line : split(text, '\n')) {
    line = line.ltrim();
    if (!line.consume_front("#"))
      continue;
    line = line.ltrim();
    if (!line.consume_front("include"))
      continue;
    line = line.ltrim();
    bool isQuoted = line.consume_front("\"");
    if (!isQuoted && !line.consume_front("<"))
      continue;
    std::string file = find(line.take_front(line.find_first_of("\">")),
                            isQuoted ? sys::path::parent_path(path) : "");
    if (!file.empty())
      found.push_back(std::move(file));
  }
  return found;
}

} // namespace covpath::pass
