// The tests of one function, and the columns that they are written in.

#include "testgen/emit/Table.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace llvm;

namespace covpath::testgen {
namespace {

/// The least that a column of arrays with a length holds.
constexpr uint64_t roomForEdits = 8;

void dropConst(DataType &type) {
  type.isConst = false;
  if (type.kind == DataType::Array)
    dropConst(type.element());
}

DataType constantText() {
  DataType text = pointerTo(*builtinType("char"));
  text.element().isConst = true;
  return text;
}

bool isLiteral(const Slot &type) {
  return type.isPointer(Shape::Terminated) && !type.isWritable() &&
         type.element()->name == "char";
}

/// The type of a column that holds what a parameter is, or leads to. A pointer
/// to one element gets that element.
DataType storageOf(const Slot &type) {
  if (isLiteral(type))
    return constantText();
  DataType held = type.kind == DataType::Pointer ? *type.element() : *type;
  dropConst(held);
  if (held.name == "void")
    held.name = "char";
  if (type.kind != DataType::Pointer || type.isPointer(Shape::One))
    return held;
  return arrayOf(held, std::max<uint64_t>(type.count(), 1));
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
    std::string own = identifier(name);
    while (!taken.insert(own).second)
      own += "_";
    columns.push_back({{std::move(type), own}, role, parameter});
  };
  // A source of C may have a `bool` of its own.
  DataType flag = *builtinType(signature.isCxx ? "bool" : "int");
  for (auto [index, parameter] : enumerate(signature.parameters)) {
    Slot type = parameter;
    if (!parameter.shape.isOutput)
      add(Column::Input, index, storageOf(type), parameter.name);
    if (type.kind == DataType::Pointer && type->reference().empty() &&
        !isLiteral(type))
      add(Column::IsNull, index, flag, parameter.name + "_is_null");
  }
  Slot result = signature.result;
  if (result.kind != DataType::Void)
    add(Column::Result, 0,
        result.isPointer(Shape::Terminated) ? constantText()
                                            : storageOf(result),
        "expected");
  if (result.isPointer(Shape::One) && result->reference().empty())
    add(Column::ResultIsNull, 0, flag, "expects_null");
  for (auto [index, parameter] : enumerate(signature.parameters))
    if (Slot(parameter).isResult())
      add(Column::After, index, storageOf(parameter),
          parameter.name + "_after");
  if (signature.isCxx)
    add(Column::Thrown, 0, constantText(), "throws");
  return columns;
}

std::vector<Column> columnsOf(const Table &table) {
  std::vector<Column> columns = possibleColumns(table.signature);
  std::erase_if(columns, [&](const Column &column) {
    return column.isOptional() && all_of(table.rows, [&](const TestCase &row) {
             return cellOf(column, table.signature, row).isZero();
           });
  });
  for (Column &column : columns) {
    if (column.type.kind != DataType::Array || column.role == Column::Result)
      continue;
    Slot type = table.signature.parameters[column.parameter];
    uint64_t &room = column.type.as<ListInfo>().count;
    if (type.isPointer(Shape::Counted))
      room = roomForEdits;
    // Text has room for the zero of its literal.
    for (const TestCase &row : table.rows)
      if (type.hasLength())
        room = std::max(room, row.input()[column.parameter].parts.size() +
                                  (type.element().size == 1 ? 1 : 0));
  }
  return columns;
}

DataValue cellOf(const Column &column, const Signature &signature,
                 const TestCase &row) {
  COVPATH_ASSERT(row.steps.size() == 1, "a row is one call");
  auto stored = [](const Slot &type, const DataValue &value) {
    return type.isPointer(Shape::One) ? value[0] : value;
  };
  switch (column.role) {
  case Column::IsNull:
    return {row.input()[column.parameter].isNull ? 1U : 0U};
  case Column::Result:
    return stored(signature.result, row.answer().result);
  case Column::ResultIsNull:
    return {row.answer().result.isNull ? 1U : 0U};
  case Column::Thrown:
    return textValue(row.answer().thrown);
  default:
    return stored(signature.parameters[column.parameter],
                  (column.role == Column::Input
                       ? row.input()
                       : row.answer().after)[column.parameter]);
  }
}

} // namespace covpath::testgen
