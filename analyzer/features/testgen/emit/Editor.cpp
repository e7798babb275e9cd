// Finds the rows of a file that covpath wrote, and renews their answers.

#include "testgen/emit/Editor.h"

#include "testgen/data/Literals.h"
#include "testgen/data/Stamp.h"
#include "testgen/emit/TableWriter.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::testgen {
namespace {

constexpr StringLiteral asideOpening = "#if 0 // Set aside by covpath:";

std::string withoutSpace(std::string text) {
  std::erase_if(text, isSpace);
  return text;
}

} // namespace

DataValue StoredTable::givenPart(size_t column, DataValue value) const {
  tidy(columns[column].type, value);
  while (columns[column].type.kind == DataType::Array && !value.parts.empty() &&
         value.parts.back() == blanks[column][value.parts.size() - 1])
    value.parts.pop_back();
  return value;
}

Editor::Editor(std::string path, const std::string &contents)
    : path(std::move(path)), text(contents),
      newline(StringRef(contents).contains("\r\n") ? "\r\n" : "\n") {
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

std::optional<ptrdiff_t> Editor::rowListOf(const Marker &marker) const {
  ptrdiff_t at = text.tokenFrom(marker.line, 1) + 2;
  for (at = text.partner(at).value_or(at);
       !text[at].text.empty() && text[at].text != "{";)
    ++at;
  return text[at - 1].text == "=" && text.partner(at) ? std::optional(at)
                                                      : std::nullopt;
}

std::vector<ptrdiff_t> Editor::rowLists() const {
  std::vector<ptrdiff_t> all;
  for (const Marker &marker : markers)
    if (std::optional<ptrdiff_t> open = rowListOf(marker))
      all.push_back(*open);
  return all;
}

Error Editor::faultAt(ptrdiff_t token, const Twine &what) const {
  return failure("{}:{}: {}", path,
                 text[token].text.empty() ? text.lineCount() : text[token].line,
                 what.str());
}

/// An array has the size that the file gives it.
Error Editor::readColumns(ptrdiff_t at, StoredTable &table) const {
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
      if (column.type.kind == DataType::Array &&
          text[next].text == column.name && text[next + 1].text == "[")
        text[next + 2].text.getAsInteger(10, column.type.as<ListInfo>().count);
    }
    std::string wanted =
        declare(column.type, column.name, table.signature.isCxx);
    if (member != withoutSpace(wanted) && column.isOptional())
      continue;
    if (member != withoutSpace(wanted) ||
        Slot(column.type).count() > maxElements)
      return faultAt(
          at, fmt::format("{} now needs the column `{}` here. If its signature "
                          "has changed, generate a new file",
                          table.signature.name, wanted));
    at = next + 1;
    table.columns.push_back(column);
    if (column.role != Column::Input && column.role != Column::After)
      continue;
    if (Shape &shape = table.signature.parameters[column.parameter].shape;
        shape.count != 0)
      shape.count = Slot(column.type).count();
  }
  if (at != *end && !table.columns.empty())
    return faultAt(at,
                   fmt::format("this column is nothing that {} takes or gives",
                               table.signature.name));
  return Error::success();
}

Error Editor::readRow(ptrdiff_t &at, StoredTable &table) const {
  std::optional<ptrdiff_t> close =
      text[at].text == "{" ? text.partner(at) : std::nullopt;
  if (!close)
    return faultAt(at, "a row in braces should start here");
  StoredRow row{text[at].line, at, at + 1, *close};
  auto passCell = [&] {
    row.cells.push_back(at);
    while (at < *close && text[at].text != ",")
      at = std::max(at, text.partner(at).value_or(at)) + 1;
  };
  ++at;
  for (const Column &column : table.columns) {
    if (column.isAnswer())
      break;
    if (text[at].text == "." && !isDigit(text[at + 1].text.front())) {
      if (text[at + 1].text != column.name || text[at + 2].text != "=")
        return faultAt(
            at,
            fmt::format("name each input, in order: `.{} =` should stand here",
                        column.name));
      at += 3;
    }
    if (at >= *close)
      return faultAt(row.open,
                     fmt::format("the row has no value for `{}`", column.name));
    passCell();
    row.afterInputs = at++;
  }
  for (; at < *close; ++at)
    passCell();
  table.rows.push_back(std::move(row));
  at = *close + 1;
  if (text[at].text == ",")
    ++at;
  else if (text[at].text != "}")
    return faultAt(*close, "a comma should follow the row");
  return Error::success();
}

Expected<StoredTable> Editor::read(StringRef symbol, uint32_t function,
                                   Signature signature) const {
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
  ptrdiff_t at = text.tokenFrom(marker.line, 1);
  StoredTable table{function, std::move(signature), {}, at + 1};
  COVPATH_TRY(readColumns(at, table));
  std::optional<ptrdiff_t> open = rowListOf(marker);
  if (!open)
    return faultAt(
        *text.partner(at + 2) + 2,
        "the table's rows should start here, and their braces must pair up");
  table.open = *open;
  for (at = *open + 1; at < *text.partner(*open);) {
    if (std::optional<ptrdiff_t> close = text.partner(at);
        close && isDisabled(marker.line, text[at].line))
      at = *close + (text[*close + 1].text == "," ? 2 : 1);
    else
      COVPATH_TRY(readRow(at, table));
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

bool Editor::isSetAside(const StoredRow &row) const {
  return text.line(row.line - 1).ltrim().starts_with(asideOpening) &&
         text.line(text[row.close].line + 1).trim() == "#endif";
}

void Editor::replaceLine(uint32_t line, const std::string &replacement) {
  edits.emplace(std::pair(offsetOf(text.line(line).begin()),
                          offsetOf(text.line(line + 1).begin())),
                replacement);
}

bool Editor::setAnswer(const StoredTable &table, const StoredRow &row) {
  bool hasInputs = row.afterInputs != row.open + 1, isSame = true;
  bool namesColumns =
      text[row.open + 1].text == "." && text[row.open + 3].text == "=";
  std::string cells;
  for (auto [index, column] : enumerate(table.columns)) {
    if (!column.isAnswer())
      continue;
    DataValue value = cellOf(column, table.signature, row.test);
    std::string cell =
        literal(column.type, value, table.signature.isCxx || isCxx());
    cells += cells.empty() && !hasInputs ? "" : ", ";
    cells += namesColumns ? fmt::format(".{} = {}", column.name, cell) : cell;
    // An answer that is right keeps its spelling.
    isSame &=
        !row.values.empty() && table.givenPart(index, value) ==
                                   table.givenPart(index, row.values[index]);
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

void Editor::setAside(const StoredRow &row) {
  std::string opening = asideOpening.str() +
                        commentLine(row.test.observed().what).substr(2) +
                        newline;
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

} // namespace covpath::testgen
