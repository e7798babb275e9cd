// How to start a program. Run files store it.

#pragma once

#include <string>
#include <vector>

namespace covpath::format {

using Texts = std::vector<std::string>;

struct Launch {
  Texts arguments;
  std::string directory;
  Texts environment; ///< NAME=VALUE sets a variable, and NAME unsets it.
  std::string input; ///< A file for standard input, or empty.

  static void fields(auto &self, auto &io) {
    io(self.arguments, self.directory, self.environment, self.input);
  }
};

} // namespace covpath::format
