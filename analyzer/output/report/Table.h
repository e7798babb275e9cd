// Lays out rows of text in columns.

#pragma once

#include "llvm/Support/raw_ostream.h"

#include <string>
#include <vector>

namespace covpath::report {

using Color = llvm::raw_ostream::Colors;

/// Writes `text` in a colour, if `out` has colours enabled.
void writeStyled(llvm::raw_ostream &out, llvm::StringRef text, Color color,
                 bool bold = false);

struct Row {
  std::string label;
  std::vector<std::string> figures;
  Color lastColor = Color::SAVEDCOLOR; ///< Of the last figure.
  bool isBold = false;
};

/// Labels are aligned left and figures right. A label too long for its column
/// gets a line of its own, so nothing is cut.
void writeTable(llvm::raw_ostream &out, const std::vector<Row> &rows);

} // namespace covpath::report
