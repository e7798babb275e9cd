// Reads the command line of the clang that has loaded the plugin.

#include "source/CompileCommand.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace covpath::pass {
namespace {

struct KnownOption {
  enum Operand : uint8_t { None, Text, Path };

  StringRef spelling;
  Operand operand = None;
  StringRef option = spelling; ///< Empty if it is to be passed over.
};

/// The first that fits a word applies. The driver itself adds the first one.
const KnownOption knownOptions[] = {
    {"-D__GCC_HAVE_DWARF2_CFI_ASM=1", KnownOption::None, ""},
    {"-D", KnownOption::Text},
    {"-U", KnownOption::Text},
    {"-std=", KnownOption::Text},
    {"--std", KnownOption::Text, "-std="},
    {"-I", KnownOption::Path},
    {"--include-directory", KnownOption::Path, "-I"},
    {"-iquote", KnownOption::Path},
    {"-isystem", KnownOption::Path},
    {"-idirafter", KnownOption::Path},
    {"-include-pch", KnownOption::Path, ""},
    {"-include", KnownOption::Path},
    {"--include", KnownOption::Path, "-include"},
    {"-imacros", KnownOption::Path},
    {"-fshort-enums"},
    {"-fno-short-enums"},
    {"-funsigned-char"},
    {"-fno-signed-char"},
    {"-fsigned-char"},
    {"-fwrapv"},
    {"-fno-wrapv"}};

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

} // namespace

std::vector<CompileFlag> compileFlags(std::optional<bool> isCxx) {
  std::vector<CompileFlag> flags;
  std::vector<std::string> words = compilerArguments();
  for (size_t at = 0; at < words.size(); ++at) {
    StringRef value = words[at];
    const KnownOption *known =
        find_if(knownOptions, [&](const KnownOption &one) {
          // Only a short option's operand can follow it directly.
          bool isWhole = one.operand == KnownOption::None ||
                         one.spelling.take_front(2) == "--";
          return (!isWhole || value == one.spelling ||
                  value.split('=').first == one.spelling) &&
                 value.consume_front(one.spelling);
        });
    if (known == std::end(knownOptions))
      continue;
    value.consume_front("=");
    if (value.empty() && known->operand != KnownOption::None &&
        ++at < words.size())
      value = words[at];
    if (!known->option.empty())
      flags.push_back({known->option.str(), value.str(),
                       known->operand == KnownOption::Path});
  }
  for (auto [variable, option] :
       {std::pair{"CPATH", "-I"},
        {isCxx != true ? "C_INCLUDE_PATH" : "", "-isystem"},
        {isCxx != false ? "CPLUS_INCLUDE_PATH" : "", "-isystem"}})
    if (const char *folders = std::getenv(variable))
      for (StringRef folder : split(folders, ':'))
        if (!folder.empty())
          flags.push_back({option, folder.str(), /*isPath=*/true});
  return flags;
}

std::vector<std::string> codeFlags() {
  static const Regex matters(
      "^-(O.*|flto.*|f(no-)?(sanitize.*|strict-.*|builtin.*|inline.*|"
      "(slp-)?vectorize|unroll-loops|trivial-auto-var-init.*|"
      "optimize-sibling-calls))$");
  std::vector<std::string> words = compilerArguments();
  llvm::erase_if(words, [](StringRef word) {
    return !matters.match(word) || word.contains('/');
  });
  return words;
}

} // namespace covpath::pass
