// Writes one function's table, and the loop that runs it.

#include "testgen/emit/TableWriter.h"

#include "support/Text.h"
#include "testgen/data/Literals.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::testgen {
namespace {

class TableWriter {
public:
  TableWriter(const Table &table, std::string stem, std::string label,
              Style style, Expectations &expectations)
      : table(table), signature(table.signature), stem(std::move(stem)),
        label(std::move(label)), style(style), expectations(expectations),
        columns(columnsOf(table)) {}

  std::string write(const std::string &suite) {
    Lines lines{marker()}, members, rows;
    for (const Column &column : columns)
      members.push_back(declare(column.type, column.name, signature.isCxx) +
                        ";");
    if (columns.empty())
      members.emplace_back("char unused;");
    append_range(lines, block(fmt::format("struct {}_case", stem), members));
    lines.back() += ";\n";
    for (const TestCase &row : table.rows) {
      for (const std::string &line : row.comment)
        rows.push_back(commentLine(line));
      rows.push_back(rowText(row));
    }
    append_range(
        lines,
        block(fmt::format("static const struct {0}_case {0}_cases[] =", stem),
              rows));
    lines.back() += ";\n";
    append_range(lines,
                 block(!style.usesGoogleTest
                           ? fmt::format("static void run_{}_cases(void)", stem)
                           : fmt::format("TEST({}, {})", suite, stem),
                       test()));
    return "\n" + join(lines, "\n") + "\n";
  }

private:
  std::string marker() const {
    std::string text = tableMarker.str() + printable(table.symbol);
    for (const Parameter &parameter : signature.parameters) {
      if (Slot(parameter).kind != DataType::Pointer ||
          (!parameter.type.reference().empty() && !parameter.shape.isOutput))
        continue;
      std::string shape = shapeText(signature, parameter.shape);
      std::ranges::replace(shape, ' ', ':');
      text += fmt::format(" {}={}", parameter.name, shape);
    }
    return text;
  }

  std::string rowText(const TestCase &row) const {
    std::vector<std::string> cells;
    cells.reserve(columns.size());
    for (const Column &column : columns)
      cells.push_back(
          literal(column.type, cellOf(column, signature, row), style.isCxx));
    return fmt::format("{{{}}},", cells.empty() ? "0" : join(cells, ", "));
  }

  const Column *find(Column::Role role, size_t parameter = 0) const {
    auto found = find_if(columns, [&](const Column &column) {
      return column.role == role && column.parameter == parameter;
    });
    return found == columns.end() ? nullptr : &*found;
  }

  /// A local must not hide the function.
  std::string local(const std::string &name) const {
    return name == signature.name ? name + "_" : name;
  }
  std::string cell(const Column &column) const {
    return local("row") + "->" + column.name;
  }

  /// The object that is passed, or pointed to.
  std::string objectOf(size_t index) const {
    Slot type = signature.parameters[index];
    if (type.shape->isOutput)
      return local(StringRef(find(Column::After, index)->name)
                       .rsplit("_after")
                       .first.str() +
                   "_out");
    const Column &column = *find(Column::Input, index);
    return type.isWritable() ? local("copy") + "." + column.name : cell(column);
  }

  std::string argument(size_t index) const {
    Slot type = signature.parameters[index];
    std::string text = objectOf(index);
    if (type->reference() == "&&")
      return "std::move(" + text + ")";
    if (type.isPointer(Shape::One) && type->reference().empty())
      text = "&" + text;
    // A prototype takes the elements, but the source itself takes rows.
    if (type.kind == DataType::Pointer &&
        type->as<PointerInfo>().hasVariableRows && !table.needsPrototype)
      text.insert(0, type.isWritable() ? "(void *)" : "(const void *)");
    if (type.isEnd())
      text = objectOf(*type.shape->endOf) + " + " + text;
    if (const Column *isNull =
            find(Column::IsNull, type.shape->endOf.value_or(index)))
      text = fmt::format("{} ? {} : {}", cell(*isNull),
                         style.isCxx ? "nullptr" : "NULL", text);
    return text;
  }

  std::string outputDeclaration(size_t index) const {
    const Column &after = *find(Column::After, index);
    std::string name = objectOf(index);
    bool isArray = after.type.kind == DataType::Array;
    return declare(isArray ? after.type.element() : after.type,
                   isArray ? fmt::format("{}[{}]", name, lengthOf(cell(after)))
                           : name,
                   signature.isCxx) +
           (style.isCxx             ? "{};"
            : after.type.isScalar() ? " = 0;"
                                    : " = {0};");
  }

  /// Whether the result is the caller's to free is not known.
  bool keepsResult() const {
    return Slot(signature.result).isWritable() &&
           signature.result.reference().empty();
  }

  Lines checkResult(const Column &expected) {
    std::string result = local("result");
    const Column *isNull = find(Column::ResultIsNull);
    if (!isNull)
      return expectations.compare(expected.type, result, cell(expected));
    Lines lines =
        expectations.compare(isNull->type, "!" + result, cell(*isNull));
    append_range(lines,
                 block(fmt::format("if ({} && !{})", result, cell(*isNull)),
                       expectations.compare(expected.type, "(*" + result + ")",
                                            cell(expected))));
    return lines;
  }

  Lines callAndCheck() {
    std::vector<std::string> arguments(signature.parameters.size());
    for (auto [index, text] : enumerate(arguments))
      text = argument(index);
    Lines lines{fmt::format("{}{}({});", style.isCxx ? "::" : "",
                            signature.name, join(arguments, ", "))};
    if (const Column *expected = find(Column::Result)) {
      lines.front().insert(
          0,
          declare(signature.result, local("result"), signature.isCxx) + " = ");
      if (keepsResult())
        lines.push_back(fmt::format("{}[{}] = {};", local("kept"), local("i"),
                                    local("result")));
      append_range(lines, checkResult(*expected));
    }
    for (const Column &column : columns) {
      if (column.role != Column::After)
        continue;
      Slot type = signature.parameters[column.parameter];
      std::string cast = type.element()->name == "char" ? "" : "(const char *)";
      if (type.isText())
        lines.push_back(expectations.compareText(
            cast + objectOf(column.parameter), cast + cell(column)));
      else
        append_range(lines, expectations.compare(column.type,
                                                 objectOf(column.parameter),
                                                 cell(column)));
    }
    return lines;
  }

  Lines turn() {
    Lines lines{fmt::format("const struct {0}_case *{1} = &{0}_cases[{2}];",
                            stem, local("row"), local("i"))};
    if (columns.empty())
      lines.clear();
    if (any_of(signature.parameters, [](const Slot &type) {
          return type.isWritable() && !type.shape->isOutput;
        }))
      lines.push_back(fmt::format("struct {}_case {} = *{};", stem,
                                  local("copy"), local("row")));
    for (auto [index, parameter] : enumerate(signature.parameters))
      if (parameter.shape.isOutput)
        lines.push_back(outputDeclaration(index));
    lines.push_back(
        !style.usesGoogleTest
            ? fmt::format("covpath_start_row({}, {});", testgen::quoted(label),
                          local("i"))
            : fmt::format("SCOPED_TRACE(\"row \" + std::to_string({} + 1));",
                          local("i")));
    const Column *thrown = find(Column::Thrown);
    if (!thrown) {
      append_range(lines, callAndCheck());
      return lines;
    }
    lines.push_back(fmt::format("std::string {};", local("thrown")));
    append_range(lines, block("try", callAndCheck()));
    lines.pop_back();
    append_range(lines, block("} catch (...)",
                              {fmt::format("{} = {};", local("thrown"),
                                           expectations.thrownType())}));
    lines.push_back(
        expectations.compareText(local("thrown") + ".c_str()", cell(*thrown)));
    return lines;
  }

  Lines test() {
    std::string count = lengthOf(stem + "_cases");
    Lines lines;
    if (keepsResult())
      lines = {"// A result may have to be freed. It is kept, so that it is no "
               "leak.",
               fmt::format("static const void *volatile {}[{}];", local("kept"),
                           count),
               fmt::format("(void){};", local("kept"))};
    if (table.readsInput)
      append_range(lines, block(R"(if (!freopen("/dev/null", "r", stdin)))",
                                {R"(perror("/dev/null");)"}));
    append_range(lines,
                 block(fmt::format("for (size_t {0} = 0; {0} < {1}; ++{0})",
                                   local("i"), count),
                       turn()));
    return lines;
  }

  const Table &table;
  const Signature &signature;
  std::string stem, label;
  Style style;
  Expectations &expectations;
  std::vector<Column> columns;
};

} // namespace

std::string commentLine(StringRef text) {
  std::string line = StringRef("// " + printable(text)).rtrim().str();
  // The second is a trigraph for the first.
  return line.ends_with('\\') || line.ends_with("?/") ? line + "." : line;
}

std::string writeTable(const Table &table, const std::string &stem,
                       const std::string &label, const std::string &suite,
                       Style style, Expectations &expectations) {
  return TableWriter(table, stem, label, style, expectations).write(suite);
}

} // namespace covpath::testgen
