// Finds the values in a file's rows, by letting clang compile them. It builds a
// copy of the file that runs no test, but prints each row and exits. So a row
// can use whatever the file can, such as the project's macros.

#include "testgen/emit/RowCompiler.h"

#include "support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace covpath::testgen {
namespace {

constexpr double printingSeconds = 30;
/// The warnings say that a value is not what its author meant.
constexpr StringLiteral extraFlags =
    " -Wno-everything -Wno-error -ferror-limit=0 -fno-color-diagnostics"
    " -Wconstant-conversion -Wliteral-conversion -Wint-conversion "
    "-Winteger-overflow"
    " -Wexcess-initializers -Wmissing-braces -ffunction-sections "
    "-Wl,--gc-sections";
constexpr StringLiteral rowMark = "covpath-row";

/// Makes the function run at start-up, once the variables above it are set.
std::string atStartUp(const std::string &name, const std::string &body) {
  return fmt::format(
      "\n#ifndef __cplusplus\n__attribute__((constructor))\n#endif\n"
      "static int {0}(void) {{ {1} return 0; }}\n"
      "#ifdef __cplusplus\nstatic int {0}_done = {0}();\n#endif\n",
      name, body);
}

/// Statements that print a `DataValue`: its bits, whether it is null, the
/// number of its parts, and then those. `file` is the text that they go in.
std::string printer(const DataType &type, const std::string &value,
                    StringRef file, unsigned depth = 0) {
  auto head = [](const std::string &bits, const std::string &isNull,
                 const std::string &count) {
    return fmt::format(
        R"(__builtin_printf(" %llu %d %lu", (unsigned long long)({}), {}, (unsigned long)({}));)",
        bits, isNull, count);
  };
  if (type.kind == DataType::Float)
    return fmt::format(
        "{{ {} covpath_x = {}; unsigned long long covpath_bits = 0; "
        "__builtin_memcpy(&covpath_bits, &covpath_x, sizeof covpath_x); {} }}",
        type.size == 4 ? "float" : "double", value,
        head("covpath_bits", "0", "0"));
  if (type.isScalar())
    return head(value, "0", "0");
  if (type.kind == DataType::Struct) {
    std::string text = head("0", "0", std::to_string(type.fields().size()));
    for (const Field &field : type.fields()) {
      // A file that declares the struct itself may have renamed the member.
      std::string renamed = identifier(field.name);
      bool isRenamed = renamed != field.name &&
                       Regex("[ *]" + renamed + " ?[;:[]").match(file);
      text +=
          printer(field.type, value + "." + (isRenamed ? renamed : field.name),
                  file, depth);
    }
    return text;
  }
  bool isPointer = type.kind == DataType::Pointer;
  std::string index = fmt::format("covpath_{}", depth),
              count =
                  isPointer
                      ? fmt::format("({0} ? __builtin_strlen({0}) : 0)", value)
                  : type.kind == DataType::Array ? lengthOf(value)
                                                 : value + ".size()";
  return head("0", isPointer ? "!" + value : "0", count) +
         fmt::format("for (unsigned long {0} = 0; {0} < {1}; ++{0}) {{ {2} }}",
                     index, count,
                     printer(type.element(), value + "[" + index + "]", file,
                             depth + 1));
}

uint64_t takeNumber(StringRef &printed) {
  uint64_t number = 0;
  printed = printed.ltrim(' ');
  printed.consumeInteger(10, number);
  return number;
}

DataValue takeValue(StringRef &printed) {
  DataValue value{takeNumber(printed), {}, takeNumber(printed) != 0};
  for (uint64_t count = takeNumber(printed); count != 0 && !printed.empty();
       --count)
    value.parts.push_back(takeValue(printed));
  return value;
}

/// Puts clang in the place of the compiler in the step that builds the tests.
std::string withClang(StringRef command, StringRef file, const Flags &clang) {
  StringRef build = command.rsplit(" && ").first;
  size_t end = std::min(build.size(), build.find(" && ", build.rfind(file)));
  size_t start = command.take_front(end).rfind(" && ");
  StringRef rest =
      command.slice(start == StringRef::npos ? 0 : start + 4, end).ltrim();
  std::string line = command.take_front(rest.begin() - command.begin()).str() +
                     join(map_range(clang, shellWord), " ");
  // There may be more than one word, as in `ccache c++`.
  do {
    line += rest.split(' ').first.contains("++") ? " --driver-mode=g++" : "";
    rest = rest.split(' ').second.ltrim();
  } while (!rest.empty() && isAlpha(rest.front()) &&
           !rest.split(' ').first.contains('.'));
  return fmt::format("{} {}{}{}", line, rest, extraFlags.str(),
                     command.substr(end));
}

/// Says why a row does not fit the lengths of its arrays. The test passes all
/// of an array, but the harness only the part that its length covers.
std::string lengthFault(const StoredTable &table, const DataValue &input) {
  for (auto [index, column] : enumerate(table.columns)) {
    if ((column.role != Column::Input && column.role != Column::After) ||
        column.type.kind != DataType::Array)
      continue;
    const Parameter &parameter = table.signature.parameters[column.parameter];
    DataValue given = input[column.parameter];
    size_t room = Slot(column.type).count();
    if (parameter.shape.extent == Shape::Terminated &&
        given.parts.size() >= room)
      return fmt::format("`{}` has no room for the zero that ends the string",
                         column.name);
    if (parameter.shape.extent != Shape::Counted)
      continue;
    uint64_t length = countedLength(table.signature, input, parameter);
    std::string counter = counterText(table.signature, parameter.shape);
    if (length > room)
      return fmt::format("`{}` is {}, but `{}` has room for only {}. Enlarge "
                         "it in the table's struct",
                         counter, length, column.name, room);
    if (column.isAnswer())
      continue;
    DataValue zero; // An empty list is written with one, since C has no `{}`.
    tidy(column.type.element(), zero);
    given = table.givenPart(index, given);
    if (any_of(drop_begin(given.parts, std::min(length, given.parts.size())),
               [&](const DataValue &extra) { return extra != zero; }))
      return fmt::format("`{}` has more elements than `{}` says",
                         parameter.name, counter);
  }
  return "";
}

class RowCompiler {
public:
  RowCompiler(const Editor &editor, MutableArrayRef<StoredTable> tables)
      : editor(editor), text(editor.text), tables(tables) {}

  Error run(const Destination &destination,
            const process::Confinement &confinement, std::string command) {
    while (true) {
      Trial trial = COVPATH_TRY(tryFile(destination, confinement, source(),
                                        printingSeconds, command));
      size_t before = withoutAnswers.size();
      COVPATH_TRY(readDiagnostics(trial.buildLog, destination.name));
      static const Regex refused("(unknown argument|unsupported option):? "
                                 "'([^']+)'"); // One that only gcc has.
      SmallVector<StringRef> groups;
      if (refused.match(trial.buildLog, &groups) &&
          StringRef(command).contains(groups[2])) {
        command.erase(command.rfind(groups[2]), groups[2].size());
      } else if (trial.result == Trial::LacksFramework &&
                 !std::exchange(lacksFramework, true)) {
        static const Regex library(" -lgtest(_main)?");
        while (library.match(command))
          command = library.sub("", command);
      } else if (withoutAnswers.size() == before) {
        return trial.result == Trial::Finished
                   ? readValues(trial.runLog)
                   : failure("cannot compile the rows of {}: {}", editor.path,
                             trial.complaint);
      }
    }
  }

private:
  size_t startOf(ptrdiff_t token) const {
    return editor.offsetOf(text[token].text.begin());
  }

  /// Each row becomes a variable, which stands on the row's own line and column
  /// as far as clang's messages go.
  std::string printerFor(const StoredTable &table) const {
    size_t number = &table - tables.data();
    StringRef name = text[table.name].text;
    std::string body;
    for (const Column &column : table.columns)
      body +=
          printer(column.type, "covpath_row->" + column.name, text.contents());
    std::string code =
        fmt::format("\nstatic void covpath_print_{0}(const struct {1} "
                    "*covpath_row, int covpath_n) {{"
                    " __builtin_printf(\"\\n{2} {0} %d\", covpath_n); {3} }}\n"
                    "static const struct {1} covpath_blank_{0} = {{}};\n",
                    number, name, rowMark.str(), body);
    body = fmt::format("covpath_print_{0}(&covpath_blank_{0}, 0);", number);
    for (auto [index, row] : enumerate(table.rows)) {
      ptrdiff_t end =
          withoutAnswers.contains(&row) ? row.afterInputs : row.close;
      code += fmt::format(
          "static const struct {} covpath_{}_{} =\n#line {}\n{:{}}{}}};\n",
          name, number, index, row.line, "", text[row.open].column - 1,
          text.contents().slice(startOf(row.open), startOf(end)));
      body += fmt::format("covpath_print_{0}(&covpath_{0}_{1}, {2});", number,
                          index, index + 1);
    }
    return code + atStartUp(fmt::format("covpath_table_{}", number), body);
  }

  std::string source() const {
    std::string copy = text.contents().str();
    // Only the tokens go, so that lines and directives stay.
    auto empty = [&](ptrdiff_t open) {
      for (ptrdiff_t at = open + 1; at < *text.partner(open); ++at)
        for (char &letter :
             MutableArrayRef(&copy[startOf(at)], text[at].text.size()))
          letter = letter == '\n' ? letter : ' ';
    };
    std::vector<ptrdiff_t> lists = editor.rowLists();
    for (ptrdiff_t open : reverse(lists)) {
      ptrdiff_t semicolon = *text.partner(open) + 1, loop = semicolon;
      while (!text[loop].text.empty() && text[loop].text != "{")
        ++loop;
      // The function that runs the rows may no longer compile.
      if (text[loop - 1].text == ")" && text.partner(loop))
        empty(loop);
      empty(open);
      auto table = std::ranges::find(tables, open, &StoredTable::open);
      if (table != tables.end() && text[semicolon].text == ";")
        copy.insert(startOf(semicolon) + 1,
                    fmt::format("{}#line {}\n", printerFor(*table),
                                text[semicolon].line));
    }
    constexpr StringLiteral framework = "#include <gtest/gtest.h>";
    if (size_t at = copy.find(framework);
        lacksFramework && at != std::string::npos)
      copy.replace(
          at, framework.size(),
          "#define TEST(suite, name) static void covpath_test_##name()");
    return copy + "\nvoid covpath_exit(int) __asm__(\"exit\");" +
           atStartUp("covpath_end", "covpath_exit(0);") +
           (lacksFramework ? "int main() {}\n" : "");
  }

  /// Returns what to tell the user, or "" if the value is fine after all.
  std::string reword(StringRef message, ptrdiff_t token) const {
    static const Regex changed(
        "'([^']*)'\\)? changes value from (-?[0-9.]+) to (-?[0-9]+)");
    static const Regex call(
        "compile-time constant|(undeclared|declaration of) function");
    SmallVector<StringRef> groups;
    if (changed.match(message, &groups)) {
      // As in 0xff for a `char`, whose bits all stay.
      int64_t from = 0, to = 0;
      int width = groups[1].contains("char")    ? 8
                  : groups[1].contains("short") ? 16
                                                : 32;
      bool keepsBits = to_integer(groups[2], from, 10) &&
                       to_integer(groups[3], to, 10) && to < 0 && from > 0 &&
                       from == to + (int64_t{1} << width);
      return keepsBits
                 ? ""
                 : fmt::format("{} is no value of {}", groups[2], groups[1]);
    }
    if (call.match(message))
      return fmt::format(
          "a number, a character or an enumerator should stand where `{}` does",
          text[token].text);
    if (message.contains("-Wmissing-braces"))
      return text[token].text == "0" && text[token + 1].text == "}"
                 ? ""
                 : fmt::format("a list in braces should stand where `{}` does",
                               text[token].text);
    if (message.contains("-Winteger-overflow"))
      return "a signed integer overflows";
    if (message.contains("excess elements") || message.contains("is too long"))
      return "there is no room for so much. A column can be enlarged in the "
             "table's struct";
    return message.split(" [-W").first.str();
  }

  /// A fault in an input is an error. A row with one in its answers is compiled
  /// again without them.
  Error readDiagnostics(StringRef log, StringRef fileName) {
    static const Regex diagnostic(
        "^(.*):([0-9]+):([0-9]+): (error|warning): (.*)$");
    SmallVector<StringRef> groups;
    for (StringRef line : split(log, '\n')) {
      uint32_t number = 0, column = 0;
      if (!diagnostic.match(line, &groups) ||
          sys::path::filename(groups[1]) != fileName ||
          !to_integer(groups[2], number, 10) ||
          !to_integer(groups[3], column, 10))
        continue;
      ptrdiff_t token = text.tokenFrom(number, column + 1) - 1;
      std::string what = reword(groups[5], token);
      for (const StoredTable &table : tables) {
        for (const StoredRow &row : table.rows) {
          if (what.empty() || token <= row.open || token > row.close ||
              table.columns.empty())
            continue;
          size_t cell = upper_bound(row.cells, token) - row.cells.begin();
          if (token < row.afterInputs)
            return editor.faultAt(
                token,
                fmt::format("in `{}`, {}",
                            table.columns[std::max<size_t>(cell, 1) - 1].name,
                            what));
          withoutAnswers.insert(&row);
        }
      }
    }
    return Error::success();
  }

  Error makeTest(const StoredTable &table, StoredRow &row) const {
    DataValue input;
    for (auto [column, cell] : zip(table.columns, row.values)) {
      if (column.isAnswer())
        break;
      DataValue &value = input.edit(column.parameter);
      if (column.role == Column::IsNull)
        value.isNull = cell.bits != 0;
      else if (Slot(table.signature.parameters[column.parameter])
                   .isPointer(Shape::One))
        value.edit(0) = cell;
      else
        value = cell;
    }
    if (std::string fault = lengthFault(table, input); !fault.empty())
      return editor.faultAt(row.open, fault);
    tidyArguments(table.signature, input);
    row.test = TestCase::ofCall(table.function, std::move(input));
    if (row.cells.size() < table.columns.size() ||
        withoutAnswers.contains(&row))
      row.values.clear();
    return Error::success();
  }

  Error readValues(StringRef log) {
    for (StringRef line : split(log, '\n')) {
      if (!line.consume_front(rowMark))
        continue;
      size_t number = takeNumber(line), index = takeNumber(line);
      if (number >= tables.size() || index > tables[number].rows.size())
        continue;
      StoredTable &table = tables[number];
      std::vector<DataValue> &values =
          index == 0 ? table.blanks : table.rows[index - 1].values;
      for (const Column &column : table.columns)
        tidy(column.type, values.emplace_back(takeValue(line)));
      if (index != 0)
        COVPATH_TRY(makeTest(table, table.rows[index - 1]));
    }
    for (StoredTable &table : tables)
      std::erase_if(table.rows, [](const StoredRow &row) {
        return row.test.steps.empty();
      });
    return Error::success();
  }

  const Editor &editor;
  const source::SourceText &text;
  MutableArrayRef<StoredTable> tables;
  std::set<const StoredRow *> withoutAnswers;
  bool lacksFramework = false;
};

} // namespace

Error compileRows(const Editor &editor, MutableArrayRef<StoredTable> tables,
                  const Destination &destination, StringRef command,
                  const Toolchain &toolchain) {
  return RowCompiler(editor, tables)
      .run(destination, toolchain.confinement,
           withClang(command, destination.name, toolchain.compiler));
}

} // namespace covpath::testgen
