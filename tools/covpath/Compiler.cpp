// Finds the user's clang.

#include "Compiler.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace covpath::tool {

std::string installedClang() {
  if (sys::findProgramByName("clang"))
    return "clang";
  for (int version = COVPATH_NEWEST_LLVM; version >= COVPATH_OLDEST_LLVM;
       --version)
    if (std::string name = fmt::format("clang-{}", version);
        sys::findProgramByName(name))
      return name;
  return "clang";
}

std::vector<std::string> commandWords(StringRef command) {
  if (sys::fs::exists(command))
    return {command.str()};
  SmallVector<StringRef> words;
  SplitString(command, words, " ");
  return {words.begin(), words.end()};
}

} // namespace covpath::tool
