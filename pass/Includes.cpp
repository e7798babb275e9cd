// Finds the headers that a file includes.

#include "Includes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace covpath::pass {
namespace {

/// With response files read, and without the words that only pass on the next.
std::vector<std::string> compilerArguments() {
  auto commandLine = MemoryBuffer::getFileAsStream("/proc/self/cmdline");
  if (!commandLine)
    return {};
  BumpPtrAllocator allocator;
  StringSaver saver(allocator);
  SmallVector<const char *> words;
  for (StringRef word : split((*commandLine)->getBuffer(), '\0'))
    words.push_back(saver.save(word).begin());
  cl::ExpandResponseFiles(saver, cl::TokenizeGNUCommandLine, words);
  std::vector<std::string> arguments;
  for (StringRef word : words)
    if (word != "-Xclang" && word != "-Xpreprocessor")
      arguments.push_back(word.str());
  return arguments;
}

void appendFolders(std::vector<std::string> &folders, const char *variable) {
  if (const char *value = std::getenv(variable))
    for (StringRef folder : split(value, ':'))
      if (!folder.empty())
        folders.push_back(folder.str());
}

} // namespace

HeaderOptions HeaderOptions::ofThisCompiler() {
  HeaderOptions options;
  const std::pair<StringRef, std::vector<std::string> *> lists[] = {
      {"-I", &options.userFolders},
      {"-iquote", &options.userFolders},
      {"--include-directory", &options.userFolders},
      {"-isystem", &options.systemFolders},
      {"-idirafter", &options.systemFolders},
      {"-include-pch", nullptr},
      {"-include", &options.forced},
      {"--include", &options.forced},
      {"-imacros", &options.forced}};
  std::vector<std::string> arguments = compilerArguments();
  for (size_t at = 0; at < arguments.size(); ++at) {
    StringRef value = arguments[at];
    const auto *option = find_if(lists, [&](const auto &list) {
      return value.consume_front(list.first);
    });
    if (option == std::end(lists) || !option->second)
      continue;
    value.consume_front("=");
    if (!value.empty() || ++at < arguments.size())
      option->second->push_back(value.empty() ? arguments[at] : value.str());
  }
  appendFolders(options.userFolders, "CPATH");
  appendFolders(options.systemFolders, "C_INCLUDE_PATH");
  appendFolders(options.systemFolders, "CPLUS_INCLUDE_PATH");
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
