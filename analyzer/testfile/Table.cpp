// The tests of one function, and the columns that they are written in.

#include "testfile/Table.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace llvm;
using covpath::signature::builtinType;
using covpath::signature::Signature;

namespace covpath::testfile {
namespace {

/// The least that a column of arrays with a length holds.
constexpr uint64_t roomForEdits = 8;

void dropConst(DataType &type) {
  type.isConst = false;
  if (type.kind == DataType::Array)
    dropConst(type.parts.front());
}

DataType constantText() {
  DataType text = wrap(DataType::Pointer, *builtinType("char"), 8);
  text.extent = DataType::Terminated;
  text.parts.front().isConst = true;
  return text;
}

bool isLiteral(const DataType &type) {
  return type.isPointer(DataType::Terminated) && !type.isWritable() &&
         type.element().name == "char";
}

/// The type of a member that holds what a parameter is, or leads to.
DataType storageOf(const DataType &type) {
  if (isLiteral(type))
    return constantText();
  if (type.isEnd) {
    DataType count = type;
    count.isEnd = false;
    return count;
  }
  DataType held = type.kind == DataType::Pointer ? type.element() : type;
  dropConst(held);
  if (held.name == "void")
    held.name = "char";
  if (type.kind != DataType::Pointer || isUnwrapped(type))
    return held;
  DataType array = wrap(DataType::Array, held, 0);
  array.count = std::max<uint64_t>(type.count, 1);
  return array;
}

} // namespace

std::string identifier(StringRef name) {
  static const std::set<StringRef> keywords{
      "and",     "bool",      "catch",    "class",    "compl",    "concept",
      "delete",  "errno",     "explicit", "export",   "false",    "friend",
      "mutable", "namespace", "new",      "not",      "operator", "or",
      "private", "protected", "public",   "requires", "stderr",   "stdin",
      "stdout",  "template",  "this",     "throw",    "true",     "try",
      "typeid",  "typename",  "using",    "virtual",  "xor"};
  std::string word;
  for (char letter : name)
    if (isAlnum(letter) || letter == '_' || !isASCII(letter))
      word += letter;
    else if (!word.ends_with('_'))
      word += '_';
  return keywords.contains(word) ? word + "_" : word;
}

std::vector<Column> possibleColumns(const Signature &signature) {
  std::vector<Column> columns;
  std::set<std::string> taken;
  auto add = [&](Column::Role role, size_t parameter, DataType type,
                 StringRef name) {
    for (type.member = identifier(name); !taken.insert(type.member).second;)
      type.member += "_";
    columns.push_back({role, parameter, std::move(type)});
  };
  // A source of C may have a `bool` of its own.
  DataType flag = *builtinType(signature.isCxx ? "bool" : "int");
  for (auto [index, type] : enumerate(signature.parameters())) {
    if (!type.isOutput)
      add(Column::Input, index, storageOf(type), type.member);
    if (type.kind == DataType::Pointer && type.reference.empty() &&
        !isLiteral(type))
      add(Column::IsNull, index, flag, type.member + "_is_null");
  }
  const DataType &result = signature.result;
  if (result.kind != DataType::Void)
    add(Column::Result, 0,
        result.isPointer(DataType::Terminated) ? constantText()
                                               : storageOf(result),
        "expected");
  if (isUnwrapped(result) && result.reference.empty())
    add(Column::ResultIsNull, 0, flag, "expects_null");
  for (auto [index, type] : enumerate(signature.parameters()))
    if (type.isWritable() && type.reference != "&&")
      add(Column::After, index, storageOf(type), type.member + "_after");
  if (signature.isCxx)
    add(Column::Thrown, 0, constantText(), "throws");
  return columns;
}

std::vector<Column> columnsOf(const Table &table) {
  std::vector<Column> columns = possibleColumns(table.signature);
  std::erase_if(columns, [&](const Column &column) {
    return column.isOptional() && all_of(table.rows, [&](const Row &row) {
             return cellOf(column, table.signature, row).isZero();
           });
  });
  for (Column &column : columns) {
    if (column.type.kind != DataType::Array || column.role == Column::Result)
      continue;
    const DataType &type = table.signature.parameters()[column.parameter];
    if (type.isPointer(DataType::Counted))
      column.type.count = roomForEdits;
    // Text has room for the zero of its literal.
    for (const Row &row : table.rows)
      if (type.hasLength())
        column.type.count = std::max(column.type.count,
                                     row.input[column.parameter].parts.size() +
                                         (type.element().size == 1 ? 1 : 0));
  }
  return columns;
}

DataValue cellOf(const Column &column, const Signature &signature,
                 const Row &row) {
  auto stored = [](const DataType &type, const DataValue &value) {
    return isUnwrapped(type) ? value[0] : value;
  };
  switch (column.role) {
  case Column::IsNull:
    return {row.input[column.parameter].isNull ? 1U : 0U};
  case Column::Result:
    return stored(signature.result, row.answer.result);
  case Column::ResultIsNull:
    return {row.answer.result.isNull ? 1U : 0U};
  case Column::Thrown:
    return signature::textValue(row.answer.thrown);
  default:
    return stored(signature.parameters()[column.parameter],
                  (column.role == Column::Input
                       ? row.input
                       : row.answer.after)[column.parameter]);
  }
}

} // namespace covpath::testfile
