// Finds the rows of a file that covpath wrote and a person may have edited, and
// renews their answers. All other text stays as it is.

#pragma once

#include "source/SourceText.h"
#include "testgen/emit/Table.h"

#include <map>

namespace covpath::testgen {

/// A row as it stands in the file. Its places are indexes of tokens.
struct StoredRow {
  uint32_t line;
  ptrdiff_t open, afterInputs, close;
  std::vector<ptrdiff_t> cells; ///< Where each starts, the answers' too.
  /// These two are set by `compileRows`. The second has a value for each
  /// column, unless some answer is missing or does not compile.
  TestCase test;
  std::vector<DataValue> values;
};

struct StoredTable {
  uint32_t function;   ///< As in `Step`.
  Signature signature; ///< With the file's shapes.
  std::vector<Column> columns;
  /// Tokens: the name of its struct, and the brace before its rows.
  ptrdiff_t name = 0, open = 0;
  std::vector<StoredRow> rows;
  /// What each column holds where a row gives nothing.
  std::vector<DataValue> blanks;

  /// Without the elements at the end of an array that are as good as not given.
  DataValue givenPart(size_t column, DataValue value) const;
};

class Editor {
public:
  Editor(std::string path, const std::string &contents);

  /// Those that have a table, in order.
  std::vector<std::string> symbols() const;
  /// The brace before the rows of each table.
  std::vector<ptrdiff_t> rowLists() const;
  bool isCxx() const { return text.contents().contains("#include <string>"); }

  /// Finds the columns and the rows, but not their values.
  Expected<StoredTable> read(StringRef symbol, uint32_t function,
                             Signature signature) const;
  /// An error that names the token's line.
  Error faultAt(ptrdiff_t token, const llvm::Twine &what) const;
  size_t offsetOf(const char *place) const {
    return place - text.contents().data();
  }

  /// Writes the answer of the row's test, and puts back a row that was set
  /// aside. Returns whether anything changed.
  bool setAnswer(const StoredTable &table, const StoredRow &row);
  /// Puts the row between `#if 0` and `#endif`, for its test's failure.
  void setAside(const StoredRow &row);

  std::string result() const;

  const std::string path;
  const source::SourceText text;

private:
  struct Marker {
    std::string symbol;
    std::vector<std::string> shapes;
    uint32_t line;
  };

  std::optional<ptrdiff_t> rowListOf(const Marker &marker) const;
  Error readColumns(ptrdiff_t at, StoredTable &table) const;
  Error readRow(ptrdiff_t &at, StoredTable &table) const;
  bool isDisabled(uint32_t firstLine, uint32_t line) const;
  std::string commentsBetween(ptrdiff_t first, ptrdiff_t last) const;
  bool isSetAside(const StoredRow &row) const;
  void replaceLine(uint32_t line, const std::string &replacement);

  std::string newline;
  std::vector<Marker> markers;
  /// By the start and the end of what they replace.
  std::multimap<std::pair<size_t, size_t>, std::string> edits;
};

} // namespace covpath::testgen
