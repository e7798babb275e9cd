// Reads the keys and values of an INI file, as people save one.

#include "IniFile.h"

#include "support/Lines.h"

#include "llvm/ADT/StringExtras.h"

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <sstream>

using namespace llvm;
namespace po = boost::program_options;

namespace covpath::tool {
namespace {

bool isQuote(char letter) { return letter == '"' || letter == '\''; }

/// A comment starts at a `#` or `;` that begins a word, outside a quoted value.
StringRef withoutComment(StringRef line) {
  for (size_t at = 0; at < line.size(); ++at) {
    if ((line[at] == '#' || line[at] == ';') &&
        (at == 0 || isSpace(line[at - 1])))
      return line.take_front(at).rtrim();
    if (isQuote(line[at]) && line.take_front(at).rtrim().ends_with("="))
      at = std::min(line.find(line[at], at + 1), line.size());
  }
  return line;
}

/// Boost would end the line at any `#`, so it sees a NUL, which text never has.
std::optional<po::option> parseAssignment(std::string line) {
  std::ranges::replace(line, '#', '\0');
  std::istringstream stream(line);
  try {
    po::option option = po::parse_config_file(stream, po::options_description(),
                                              /*allow_unregistered=*/true)
                            .options.at(0);
    for (std::string *text : {&option.string_key, &option.value.at(0)})
      std::ranges::replace(*text, '\0', '#');
    return option.string_key.empty() ? std::nullopt : std::optional(option);
  } catch (const std::exception &) {
    return std::nullopt;
  }
}

} // namespace

Expected<std::vector<IniEntry>> readIni(const std::string &path) {
  std::vector<TextLine> lines = COVPATH_TRY(readLines(path));
  std::vector<IniEntry> entries;
  std::string section;
  for (const TextLine &line : lines) {
    // Text that is pasted from a page can have no-break spaces.
    std::string plain =
        StringRef(line.text).find_first_of("\"'") == StringRef::npos
            ? join(split(line.text, "\xc2\xa0"), " ")
            : line.text;
    StringRef text = withoutComment(StringRef(plain).trim());
    if (text.empty())
      continue;
    if (text.starts_with("[") && text.ends_with("]")) {
      section = text.drop_front().drop_back().trim();
      entries.push_back({line.number, section});
      continue;
    }
    std::optional<po::option> option = parseAssignment(text.str());
    if (!option)
      return failure("{}:{}: '{}' is neither `key = value` nor `[command]`",
                     path, line.number, text);
    StringRef value = option->value.front();
    if (!value.empty() && isQuote(value.front())) {
      if (value.find(value.front(), 1) != value.size() - 1)
        return failure("{}:{}: quotes must enclose the whole value. For a "
                       "second value, repeat the key",
                       path, line.number);
      value = value.drop_front().drop_back();
    }
    entries.push_back({line.number, section, option->string_key, value.str()});
  }
  return entries;
}

} // namespace covpath::tool
