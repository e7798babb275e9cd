// Lays out rows of text in columns.

#include "report/Table.h"

#include "support/Text.h"

#include "llvm/Support/Unicode.h"

using namespace llvm;

namespace covpath::report {
namespace {

constexpr size_t maxLabelWidth = 56;

size_t widthOf(StringRef text) {
  int width = sys::unicode::columnWidthUTF8(text);
  return width < 0 ? text.size() : width;
}

} // namespace

void writeStyled(raw_ostream &out, StringRef text, Color color, bool bold) {
  bool isStyled = color != Color::SAVEDCOLOR || bold;
  if (isStyled)
    out.changeColor(color, bold);
  out << text;
  if (isStyled)
    out.resetColor();
}

void writeTable(raw_ostream &out, const std::vector<Row> &rows) {
  size_t labelWidth = 0;
  std::vector<size_t> widths;
  for (const Row &row : rows) {
    labelWidth =
        std::clamp(widthOf(printable(row.label)), labelWidth, maxLabelWidth);
    widths.resize(std::max(widths.size(), row.figures.size()));
    for (auto [width, figure] : zip(widths, row.figures))
      width = std::max(width, figure.size());
  }
  for (const Row &row : rows) {
    std::string label = printable(row.label);
    writeStyled(out, label, Color::SAVEDCOLOR, row.isBold);
    if (widthOf(label) > labelWidth)
      (out << '\n').indent(labelWidth);
    else
      out.indent(labelWidth - widthOf(label));
    for (auto [width, figure] : zip(widths, row.figures)) {
      out.indent(2 + width - figure.size());
      writeStyled(out, figure,
                  &figure == &row.figures.back() ? row.lastColor
                                                 : Color::SAVEDCOLOR,
                  row.isBold);
    }
    out << '\n';
  }
}

} // namespace covpath::report
