// The tests of one function, and the columns that they are written in.

#ifndef COVPATH_TESTFILE_TABLE_H
#define COVPATH_TESTFILE_TABLE_H

#include "signature/DataValue.h"
#include "signature/Signature.h"

namespace covpath::testfile {

using signature::DataType;
using signature::DataValue;

struct Row {
  DataValue input;
  signature::Answer answer;
  std::vector<std::string> comment; ///< Its lines.
};

struct Table {
  std::string symbol;
  signature::Signature signature;
  std::vector<Row> rows;
  bool needsPrototype = true;
  bool readsInput = false; ///< Its answers are those for empty standard input.
};

struct Column {
  /// The inputs come first.
  enum Role : uint8_t { Input, IsNull, Result, ResultIsNull, After, Thrown };
  Role role;
  size_t parameter;
  DataType type; ///< Of the member that holds it, whose name it has.

  const std::string &name() const { return type.member; }
  bool isAnswer() const { return role >= Result; }
  /// It is there only if some row needs it.
  bool isOptional() const { return role == IsNull || role == Thrown; }
};

/// All that the signature could need. An array with a length has room for one.
std::vector<Column> possibleColumns(const signature::Signature &signature);
/// Those that the rows need, with room for them.
std::vector<Column> columnsOf(const Table &table);

/// As a value of the column's type.
DataValue cellOf(const Column &column, const signature::Signature &signature,
                 const Row &row);

/// Whether a pointer's column is the one element that it leads to.
inline bool isUnwrapped(const DataType &type) {
  return type.isPointer(DataType::One);
}

inline bool hasDefaults(const DataType &type) { return type.hasDefaults; }

/// Makes a name valid in both C and C++.
std::string identifier(llvm::StringRef name);

} // namespace covpath::testfile

#endif
