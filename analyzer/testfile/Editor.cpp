// Reads the rows of a file that covpath wrote, and renews their answers.

#include "testfile/Editor.h"

#include "signature/Shapes.h"
#include "testfile/Initializers.h"
#include "testfile/Literals.h"
#include "testfile/Stamp.h"
#include "testfile/TableWriter.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::testfile {
namespace {

constexpr StringLiteral asideOpening = "#if 0 // Set aside by covpath:";

std::string withoutSpace(std::string text) {
  std::erase_if(text, isSpace);
  return text;
}

/// The test passes all of an array, of which the harness is given only the part
/// that its length covers.
std::string lengthFault(const StoredTable &table, const DataValue &input) {
  for (const Column &column : table.columns) {
    if (column.role != Column::Input && column.role != Column::After)
      continue;
    const DataType &type = table.signature.parameters()[column.parameter];
    ArrayRef<DataValue> listed = input[column.parameter].parts;
    if (type.isPointer(DataType::Terminated) &&
        column.type.kind == DataType::Array &&
        listed.size() >= column.type.count)
      return fmt::format("`{}` has no room for the zero that ends the string",
                         column.name());
    bool isCounted = type.isPointer(DataType::Counted);
    uint64_t length =
        isCounted ? countedLength(table.signature.arguments, input, type)
                  : column.type.count;
    if (isUnwrapped(type))
      listed = input[column.parameter][0].parts;
    if (column.type.kind == DataType::Array && type.holds(hasDefaults) &&
        listed.size() < length && !input[column.parameter].isNull)
      return fmt::format("give each element of `{}`, since they have defaults "
                         "that covpath cannot see",
                         type.member);
    if (!isCounted)
      continue;
    std::string counter = counterText(table.signature, type);
    if (length > column.type.count)
      return fmt::format("`{}` is {}, but `{}` has room for only {}. Enlarge "
                         "it in the table's struct",
                         counter, length, column.name(), column.type.count);
    if (any_of(listed.drop_front(std::min(listed.size(), length)),
               [](const DataValue &part) { return !part.isZero(); }))
      return fmt::format("`{}` has more elements than `{}` says", type.member,
                         counter);
  }
  return "";
}

} // namespace

Editor::Editor(std::string path, const std::string &contents)
    : path(std::move(path)),
      newline(StringRef(contents).contains("\r\n") ? "\r\n" : "\n"),
      text(contents) {
  for (uint32_t line = 1; line <= text.lineCount(); ++line) {
    StringRef first = text.line(line).trim();
    if (!first.consume_front(tableMarker))
      continue;
    SmallVector<StringRef> words;
    SplitString(first, words);
    // A formatter may have wrapped the comment.
    for (uint32_t next = line + 1; text.line(next).ltrim().starts_with("//");
         ++next) {
      SmallVector<StringRef> more;
      SplitString(text.line(next).ltrim().drop_front(2), more);
      if (all_of(more, [](StringRef word) {
            return word.drop_front().drop_back().contains('=');
          }))
        append_range(words, more);
    }
    if (!words.empty() && text[text.tokenFrom(line, 1)].text == "struct")
      markers.push_back(
          {words.front().str(), {words.begin() + 1, words.end()}, line});
  }
}

std::vector<std::string> Editor::symbols() const {
  std::vector<std::string> all;
  all.reserve(markers.size());
  for (const Marker &marker : markers)
    all.push_back(marker.symbol);
  return all;
}

Error Editor::faultAt(ptrdiff_t token, const Twine &what) const {
  return failure("{}:{}: {}", path,
                 text[token].text.empty() ? text.lineCount() : text[token].line,
                 what.str());
}

/// An array has the size that the file gives it.
Error Editor::readColumns(ptrdiff_t &at, StoredTable &table) const {
  std::optional<ptrdiff_t> end =
      text[at + 2].text == "{" ? text.partner(at + 2) : std::nullopt;
  if (!end)
    return faultAt(at, "the table's struct should start here");
  at += 3;
  for (Column column : possibleColumns(table.signature)) {
    std::string member;
    ptrdiff_t next = at;
    for (; next < *end && text[next].text != ";"; ++next) {
      member += text[next].text;
      if (text[next].text == column.name() && text[next + 1].text == "[")
        text[next + 2].text.getAsInteger(10, column.type.count);
    }
    std::string wanted =
        declare(column.type, column.name(), table.signature.isCxx);
    if (member != withoutSpace(wanted) && column.isOptional())
      continue;
    if (member != withoutSpace(wanted) ||
        column.type.count > signature::maxElements)
      return faultAt(
          at, fmt::format("{} now needs the column `{}` here. If its signature "
                          "has changed, generate a new file",
                          table.signature.name, wanted));
    at = next + 1;
    table.columns.push_back(column);
    if (column.role != Column::Input && column.role != Column::After)
      continue;
    DataType &type = table.signature.arguments.parts[column.parameter];
    if (type.kind == DataType::Pointer && type.count != 0)
      type.count = column.type.count;
  }
  if (at != *end && !table.columns.empty())
    return faultAt(at,
                   fmt::format("this column is nothing that {} takes or gives",
                               table.signature.name));
  at = *end;
  return Error::success();
}

Error Editor::readRow(ptrdiff_t &at, StoredTable &table) const {
  std::optional<ptrdiff_t> close =
      text[at].text == "{" ? text.partner(at) : std::nullopt;
  if (!close)
    return faultAt(at, "a row in braces should start here");
  StoredTable::StoredRow row{{}, text[at].line, at, at + 1, *close};
  ++at;
  for (const Column &column : table.columns) {
    if (column.isAnswer())
      break;
    if (text[at].text == "." && !isDigit(text[at + 1].text.front())) {
      if (text[at + 1].text != column.name() || text[at + 2].text != "=")
        return faultAt(
            at,
            fmt::format("name each input, in order: `.{} =` should stand here",
                        column.name()));
      at += 3;
    }
    if (at >= *close)
      return faultAt(row.open, fmt::format("the row has no value for `{}`",
                                           column.name()));
    Expected<DataValue> cell = readInitializer(column.type, text, at);
    if (!cell)
      return faultAt(at, fmt::format("in `{}`, {}", column.name(),
                                     toString(cell.takeError())));
    if (at != *close && text[at].text != ",")
      return faultAt(
          at, fmt::format("in `{}`, `{}` is more than covpath can work out",
                          column.name(), text[at].text));
    row.afterInputs = at++;
    DataValue &value = row.input.edit(column.parameter);
    if (column.role == Column::IsNull)
      value.isNull = cell->bits != 0;
    else if (isUnwrapped(table.signature.parameters()[column.parameter]))
      value.edit(0) = *cell;
    else
      value = *cell;
  }
  if (std::string fault = lengthFault(table, row.input); !fault.empty())
    return faultAt(row.open, fault);
  tidyArguments(table.signature.arguments, row.input);
  table.rows.push_back(std::move(row));
  at = *close + 1;
  if (text[at].text == ",")
    ++at;
  else if (text[at].text != "}")
    return faultAt(*close, "a comma should follow the row");
  return Error::success();
}

Expected<StoredTable> Editor::read(StringRef symbol,
                                   signature::Signature signature) const {
  const Marker &marker = *std::ranges::find(markers, symbol, &Marker::symbol);
  for (const Marker &other : markers)
    if (other.symbol == symbol && &other != &marker)
      return failure("{}:{}: {} has a second table. Join the two", path,
                     other.line, signature.name);
  for (StringRef word : marker.shapes)
    if (Error error = applyShape(signature, word.split('=').first,
                                 word.split('=').second))
      return failure("{}:{}: {}", path, marker.line,
                     toString(std::move(error)));
  StoredTable table{std::move(signature)};
  ptrdiff_t at = text.tokenFrom(marker.line, 1);
  if (Error error = readColumns(at, table))
    return error;
  while (!text[at].text.empty() && text[at].text != "{")
    ++at;
  std::optional<ptrdiff_t> end =
      text[at - 1].text == "=" ? text.partner(at) : std::nullopt;
  if (!end)
    return faultAt(
        at,
        "the table's rows should start here, and their braces must pair up");
  for (++at; at < *end;) {
    if (std::optional<ptrdiff_t> close = text.partner(at);
        close && isDisabled(marker.line, text[at].line))
      at = *close + (text[*close + 1].text == "," ? 2 : 1);
    else if (Error error = readRow(at, table))
      return error;
  }
  return table;
}

/// By an `#if 0` of the user's own.
bool Editor::isDisabled(uint32_t firstLine, uint32_t line) const {
  std::vector<bool> levels;
  for (; firstLine < line; ++firstLine) {
    StringRef directive = text.line(firstLine).trim();
    if (directive.starts_with("#if"))
      levels.push_back(directive.starts_with("#if 0") &&
                       !directive.starts_with(asideOpening));
    else if (directive.starts_with("#else") && !levels.empty())
      levels.back() = false;
    else if (directive.starts_with("#endif") && !levels.empty())
      levels.pop_back();
  }
  return is_contained(levels, true);
}

/// Those between two tokens, with the space round them.
std::string Editor::commentsBetween(ptrdiff_t first, ptrdiff_t last) const {
  std::string comments;
  for (; first < last; ++first)
    if (StringRef gap =
            text.contents().slice(offsetOf(text[first].text.end()),
                                  offsetOf(text[first + 1].text.begin()));
        !gap.trim().empty())
      comments += gap;
  return comments;
}

bool Editor::isSetAside(const StoredTable::StoredRow &row) const {
  return text.line(row.line - 1).ltrim().starts_with(asideOpening) &&
         text.line(text[row.close].line + 1).trim() == "#endif";
}

void Editor::replaceLine(uint32_t line, const std::string &replacement) {
  edits.emplace(std::pair(offsetOf(text.line(line).begin()),
                          offsetOf(text.line(line + 1).begin())),
                replacement);
}

bool Editor::setAnswer(const StoredTable &table,
                       const StoredTable::StoredRow &row,
                       const signature::Answer &answer) {
  bool isCxx =
      table.signature.isCxx || text.contents().contains("#include <string>");
  bool hasInputs = row.afterInputs != row.open + 1, isSame = true;
  bool namesColumns =
      text[row.open + 1].text == "." && text[row.open + 3].text == "=";
  std::string cells;
  ptrdiff_t at = row.afterInputs + (hasInputs ? 1 : 0);
  for (const Column &column : table.columns) {
    if (!column.isAnswer())
      continue;
    std::string cell =
        literal(column.type,
                cellOf(column, table.signature, {row.input, answer}), isCxx);
    cells += cells.empty() && !hasInputs ? "" : ", ";
    cells += namesColumns ? fmt::format(".{} = {}", column.name(), cell) : cell;
    if (text[at].text == "." && text[at + 1].text == column.name())
      at += 3;
    // An answer that is right keeps its spelling.
    std::optional<DataValue> old;
    if (isSame && at < row.close)
      old = expectedToOptional(readInitializer(column.type, text, at));
    isSame = old && literal(column.type, *old, isCxx) == cell &&
             (at == row.close || text[at].text == ",");
    ++at;
  }
  if (!isSame)
    edits.emplace(std::pair(offsetOf(text[row.afterInputs - 1].text.end()),
                            offsetOf(text[row.close].text.begin())),
                  cells + commentsBetween(row.afterInputs - 1, row.close));
  if (isSetAside(row)) {
    replaceLine(row.line - 1, "");
    replaceLine(text[row.close].line + 1, "");
  }
  return !isSame || isSetAside(row);
}

void Editor::setAside(const StoredTable::StoredRow &row, StringRef why) {
  std::string opening =
      asideOpening.str() + commentLine(why).substr(2) + newline;
  if (isSetAside(row))
    return replaceLine(row.line - 1, opening);
  ptrdiff_t last = text[row.close + 1].text == "," ? row.close + 1 : row.close;
  bool startsLine = text[row.open - 1].line != row.line,
       endsLine = text[last + 1].line != text[last].line;
  size_t start = offsetOf(startsLine ? text.line(row.line).begin()
                                     : text[row.open].text.begin());
  size_t end = offsetOf(endsLine ? text.line(text[last].line + 1).begin()
                                 : text[last].text.end());
  edits.emplace(std::pair(start, start), (startsLine ? "" : newline) + opening);
  edits.emplace(std::pair(end, end),
                (endsLine ? "" : newline) + "#endif" + newline);
}

std::string Editor::result() const {
  StringRef contents = text.contents();
  std::string changed;
  size_t done = 0;
  for (const auto &[range, replacement] : edits) {
    changed += contents.slice(done, range.first);
    changed += replacement;
    done = range.second;
  }
  changed += contents.substr(done);
  return originOf(contents) == Origin::Unedited ? stamped(changed) : changed;
}

} // namespace covpath::testfile
