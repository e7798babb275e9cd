// Reads the command line of the clang that has loaded the plugin, which LLVM
// does not pass on. That is the driver's command or the frontend's, depending
// on whether clang has several jobs; both give the same flags here.

#pragma once

#include <optional>
#include <string>
#include <vector>

namespace covpath::pass {

struct CompileFlag {
  std::string option; ///< "-I", "-std=", "-fwrapv".
  std::string value;  ///< As it was given.
  bool isPath = false;
};

/// Those that decide what the source means, in order, and then those that
/// variables such as CPATH stand for, in one language or in both.
std::vector<CompileFlag> compileFlags(std::optional<bool> isCxx = {});

/// Those that can change the compiled code without showing in the IR.
std::vector<std::string> codeFlags();

} // namespace covpath::pass
