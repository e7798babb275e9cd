// Finds the headers that a file includes.

#include "Includes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace covpath::pass {

std::vector<std::string> includeFolders() {
  std::vector<std::string> folders;
  auto commandLine = MemoryBuffer::getFileAsStream("/proc/self/cmdline");
  if (!commandLine)
    return folders;
  bool isValue = false;
  for (StringRef argument : split((*commandLine)->getBuffer(), '\0')) {
    bool isFolder = isValue || argument.consume_front("-I") ||
                    argument.consume_front("-iquote");
    isValue = isFolder && argument.empty();
    if (isFolder && !isValue)
      folders.push_back(argument.str());
  }
  return folders;
}

std::vector<std::string> findIncludes(StringRef path, StringRef text,
                                      ArrayRef<std::string> folders) {
  std::vector<std::string> found;
  for (StringRef line : split(text, '\n')) {
    line = line.ltrim();
    if (!line.consume_front("#"))
      continue;
    line = line.ltrim();
    if (!line.consume_front("include"))
      continue;
    line = line.ltrim();
    SmallVector<StringRef> places;
    if (line.consume_front("\""))
      places.push_back(sys::path::parent_path(path));
    else if (!line.consume_front("<"))
      continue;
    append_range(places, folders);
    StringRef name = line.take_front(line.find_first_of("\">"));
    const auto *place = find_if(places, [&](StringRef folder) {
      return sys::fs::is_regular_file(folder + "/" + name);
    });
    if (place != places.end())
      found.push_back((*place + "/" + name).str());
  }
  return found;
}

} // namespace covpath::pass
