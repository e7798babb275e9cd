// The tests of one function, and the columns that they are written in.

#pragma once

#include "testgen/data/TestCase.h"

namespace covpath::testgen {

struct Table {
  std::string symbol;
  Signature signature;
  std::vector<TestCase> rows; ///< Each is one call.
  bool needsPrototype = true;
  bool readsInput = false; ///< Its answers are those for empty standard input.
};

/// A field of the table's struct.
struct Column : Field {
  /// The inputs come first.
  enum Role : uint8_t { Input, IsNull, Result, ResultIsNull, After, Thrown };
  Role role;
  size_t parameter;

  bool isAnswer() const { return role >= Result; }
  /// It is there only if some row needs it.
  bool isOptional() const { return role == IsNull || role == Thrown; }
};

/// All that the signature could need. An array with a length has room for one.
std::vector<Column> possibleColumns(const Signature &signature);
/// Those that the rows need, with room for them.
std::vector<Column> columnsOf(const Table &table);

/// As a value of the column's type.
DataValue cellOf(const Column &column, const Signature &signature,
                 const TestCase &row);

/// Makes a name valid in both C and C++.
std::string identifier(StringRef name);

} // namespace covpath::testgen
