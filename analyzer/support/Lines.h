// Reads a text file that a person typed or a spreadsheet saved.

#ifndef COVPATH_SUPPORT_LINES_H
#define COVPATH_SUPPORT_LINES_H

#include "support/Support.h"

namespace covpath {

struct TextLine {
  size_t number; ///< From 1.
  std::string text;
};

/// The lines that are not blank, without their outer blanks. It takes any line
/// ending, a byte-order mark, and UTF-16 that has one.
llvm::Expected<std::vector<TextLine>> readLines(const std::string &path);

} // namespace covpath

#endif
