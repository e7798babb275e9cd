// Reads the rows of a file that covpath wrote and a person may have edited, and
// renews their answers. All other text stays as it is.

#ifndef COVPATH_TESTFILE_EDITOR_H
#define COVPATH_TESTFILE_EDITOR_H

#include "source/SourceText.h"
#include "testfile/Table.h"

#include <map>

namespace covpath::testfile {

/// A table as it stands in the file.
struct StoredTable {
  struct StoredRow {
    DataValue input;
    uint32_t line;
    /// Tokens: its braces, and the one after its last input.
    ptrdiff_t open, afterInputs, close;
  };

  signature::Signature signature; ///< With the file's shapes.
  std::vector<Column> columns;
  std::vector<StoredRow> rows;
};

class Editor {
public:
  Editor(std::string path, const std::string &contents);

  /// Those that have a table, in order.
  std::vector<std::string> symbols() const;
  /// An error names the line.
  llvm::Expected<StoredTable> read(llvm::StringRef symbol,
                                   signature::Signature signature) const;

  /// Also puts back a row that was set aside. Returns whether anything changed.
  bool setAnswer(const StoredTable &table, const StoredTable::StoredRow &row,
                 const signature::Answer &answer);
  /// Puts the row between `#if 0` and `#endif`.
  void setAside(const StoredTable::StoredRow &row, llvm::StringRef why);

  std::string result() const;

private:
  struct Marker {
    std::string symbol;
    std::vector<std::string> shapes;
    uint32_t line;
  };

  llvm::Error faultAt(ptrdiff_t token, const llvm::Twine &what) const;
  llvm::Error readColumns(ptrdiff_t &at, StoredTable &table) const;
  llvm::Error readRow(ptrdiff_t &at, StoredTable &table) const;
  size_t offsetOf(const char *place) const {
    return place - text.contents().data();
  }
  bool isDisabled(uint32_t firstLine, uint32_t line) const;
  std::string commentsBetween(ptrdiff_t first, ptrdiff_t last) const;
  bool isSetAside(const StoredTable::StoredRow &row) const;
  void replaceLine(uint32_t line, const std::string &replacement);

  std::string path, newline;
  source::SourceText text;
  std::vector<Marker> markers;
  /// By the start and the end of what they replace.
  std::multimap<std::pair<size_t, size_t>, std::string> edits;
};

} // namespace covpath::testfile

#endif
