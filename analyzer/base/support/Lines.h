// Turns a file that a person typed, or that a spreadsheet saved, into text. No
// other file of the analyzer knows of encodings.

#pragma once

#include "support/Support.h"

namespace covpath {

/// Drops the byte-order mark that some editors put before UTF-8. It is all that
/// source code needs, since clang reads no other encoding.
StringRef withoutByteOrderMark(StringRef bytes);

/// A file's bytes. If they are text, they come as UTF-8 without a byte-order
/// mark, and with each line ended by a line feed alone.
Expected<std::string> readText(const std::string &path);

struct TextLine {
  size_t number; ///< From 1.
  std::string text;
};

/// The lines that are not blank, without their outer blanks. It takes any line
/// ending, and UTF-16 that has a byte-order mark.
Expected<std::vector<TextLine>> readLines(const std::string &path);

} // namespace covpath
