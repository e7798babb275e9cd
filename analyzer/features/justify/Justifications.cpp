// Reads the users' reasons for leaving requirements open.

#include "justify/Justifications.h"

#include "coverage/Criterion.h"
#include "source/Walker.h"
#include "support/Lines.h"
#include "support/Text.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::justify {
namespace {

constexpr StringLiteral marker = "COVPATH_JUSTIFY", separator = "because";

/// Reads `[(CRITERION)][:] [CLAIM] because REASON`.
Justification parse(StringRef text) {
  Justification result;
  if (text.consume_front("(")) {
    auto [name, rest] = text.split(')');
    result.criterion = name.trim();
    text = rest;
    if (Error error = parseCriterion(result.criterion).takeError())
      result.fault = toString(std::move(error));
  }
  text = text.ltrim(": \t");
  bool isQuoted = false;
  for (size_t at = 0; at < text.size() && result.reason.empty(); ++at) {
    isQuoted ^= text[at] == '`';
    if (StringRef rest = text.substr(at);
        !isQuoted && (at == 0 || isSpace(text[at - 1])) &&
        rest.consume_front(separator) && rest.ltrim().size() != rest.size()) {
      result.claim = text.take_front(at).rtrim(", \t");
      result.reason = rest.trim();
    }
  }
  if (result.reason.empty())
    result.fault = "it has no reason. End it with `because` and the reason";
  return result;
}

void place(Justification &one, const graph::SourceFile &file,
           graph::Location line) {
  one.line = line;
  one.lastLine = line.line;
  if (!file.text ||
      !file.text->isOnLine(file.text->tokenFrom(line.line, 0), line.line))
    return;
  const source::SourceText &text = *file.text;
  for (ptrdiff_t at = text.tokenFrom(line.line, 0);
       !is_contained({"", ";", "{", "}"}, text[at].text); ++at) {
    at = std::max(at, text.partner(at).value_or(at));
    one.lastLine = text[at].line;
    // What an `if` or a loop governs is another statement.
    if (source::Walker(text).closesControlHead(at))
      break;
  }
}

/// What follows `start` in its comment, on one line.
std::string restOfComment(StringRef contents, StringRef line, size_t start) {
  if (!line.take_front(start).contains("/*"))
    return line.substr(start).split("*/").first.str();
  std::string rest;
  for (StringRef part :
       split(contents.substr(line.begin() + start - contents.begin())
                 .split("*/")
                 .first,
             '\n'))
    rest += (rest.empty() ? part : part.ltrim(" \t*")).str() + " ";
  return singleSpaced(rest);
}

void addComments(const graph::SourceFile &file, FileId id,
                 std::vector<Justification> &all) {
  if (!file.text || !file.text->contents().contains(marker))
    return;
  const source::SourceText &text = *file.text;
  for (uint32_t number = 1; number <= text.lineCount(); ++number) {
    StringRef line = text.line(number);
    size_t column = line.find(marker);
    if (column == StringRef::npos || line.ltrim().starts_with("#"))
      continue;
    ptrdiff_t next = text.tokenFrom(number, column + 2);
    const source::Token &before = text[next - 1];
    // Then it is no comment, but a word or a string.
    if (!before.text.empty() && before.text.end() > line.begin() + column)
      continue;
    Justification &one = all.emplace_back(
        parse(restOfComment(text.contents(), line, column + marker.size())));
    place(one, file,
          {id, before.line == number || text[next].line == 0
                   ? number
                   : text[next].line});
    one.origin = fmt::format("{}:{}", file.shown, number);
  }
}

Error addFile(const graph::Files &files, const std::string &path,
              std::vector<Justification> &all) {
  std::map<StringRef, FileId> byName;
  for (FileId id : files.ids())
    byName[files[id].shown] = byName[files[id].path] = id;
  for (const TextLine &line : COVPATH_TRY(readLines(path))) {
    // Text that was copied from a page can have no-break spaces.
    std::string plain = join(split(line.text, "\u00a0"), " ");
    StringRef text = plain;
    if (text.starts_with("#"))
      continue;
    // The first colon before a number ends the file's name.
    size_t colon = text.find(':');
    while (colon != StringRef::npos &&
           text.substr(colon + 1).take_while(isDigit).empty())
      colon = text.find(':', colon + 1);
    StringRef name = text.take_front(colon),
              rest = text.substr(name.size() + 1);
    uint32_t number = 0;
    if (rest.consumeInteger(10, number) || number == 0)
      return failure("{}:{}: a justification starts with FILE:LINE, as in "
                     "`parse.c:12: because REASON`",
                     path, line.number);
    Justification one = parse(rest.ltrim());
    if (!one.fault.empty())
      return failure("{}:{}: {}", path, line.number, one.fault);
    name.consume_front("./");
    if (auto file = byName.find(name); file != byName.end())
      place(one, files[file->second], {file->second, number});
    else
      one.fault = fmt::format("it matches nothing: the data has no file {}. "
                              "Paths are relative to {}",
                              name, files.root());
    one.origin = fmt::format("{}:{}", path, line.number);
    all.push_back(std::move(one));
  }
  return Error::success();
}

} // namespace

Expected<std::vector<Justification>>
readJustifications(const graph::Project &project, ArrayRef<std::string> files) {
  std::vector<Justification> all;
  for (FileId id : project.files.ids())
    addComments(project.files[id], id, all);
  for (const std::string &path : files)
    COVPATH_TRY(addFile(project.files, path, all));
  return all;
}

} // namespace covpath::justify
