// Finds the header through which a test reaches a function of the project.

#include "testgen/emit/Headers.h"

#include "support/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace covpath::testgen {
namespace {

StringRef firstWord(StringRef text) {
  return text.take_while(
      [](char letter) { return isAlnum(letter) || letter == '_'; });
}

/// "define" and "N 3" for `#define N 3`. Both are empty for a line of code.
std::pair<StringRef, StringRef> directiveIn(StringRef line) {
  line = line.trim();
  if (!line.consume_front("#"))
    return {};
  StringRef name = firstWord(line.ltrim());
  return {name, line.ltrim().drop_front(name.size()).ltrim()};
}

/// Some libraries put the name in parentheses, to keep macros away.
bool declares(const source::SourceText &text, StringRef name) {
  for (ptrdiff_t at = 0; !text[at].text.empty(); ++at)
    if (text[at].text == name &&
        text[at + (text[at + 1].text == ")" ? 2 : 1)].text == "(" &&
        !is_contained({"return", "=", ".", "->"}, text[at - 1].text))
      return true;
  return false;
}

} // namespace

Headers::File::File(const std::string &path)
    : path(path), text(contentsOf(path)), macros(macrosOf(text.contents())) {}

Headers::Headers(const store::Map &map) {
  for (const format::File &file : map.module.files)
    files.emplace_back(file.path);
  for (File &file : files)
    for (uint32_t line = 1; line <= file.text.lineCount(); ++line) {
      auto [directive, rest] = directiveIn(file.text.line(line));
      StringRef name = rest.substr(1);
      if (directive == "include")
        if (const File *header =
                find(name.take_front(name.find_first_of("\">")), file))
          file.includes.emplace_back(header, line);
    }
}

const Headers::File *Headers::find(StringRef name, const File &includer) const {
  std::string beside =
      absolutePath((sys::path::parent_path(includer.path) + "/" + name).str());
  auto found = std::ranges::find(files, beside, &File::path);
  if (found == files.end())
    found = find_if(files, [&](const File &file) {
      return file.path.ends_with("/" + name.str());
    });
  return found == files.end() ? nullptr : &*found;
}

std::string Headers::declaring(StringRef name) const {
  std::string found;
  for (const File &header : drop_begin(files)) {
    // A test must call the function, not a macro that stands in for it.
    if (header.macros.contains(name.str()))
      return "";
    if (found.empty() && declares(header.text, name))
      found = header.path;
  }
  return found;
}

std::string
Headers::outermost(const std::string &path,
                   function_ref<bool(const std::string &)> isPublic) const {
  std::map<std::string, const File *> includers;
  std::vector<const File *> queue{&files.front()};
  for (size_t next = 0; next < queue.size(); ++next)
    for (const File *header : make_first_range(queue[next]->includes))
      if (includers.try_emplace(header->path, queue[next]).second)
        queue.push_back(header);
  std::string outer = path;
  while (const File *includer = includers[outer]) {
    if (includer == &files.front() || !isPublic(includer->path))
      break;
    outer = includer->path;
  }
  return outer;
}

std::vector<std::string> Headers::settingsFor(const std::string &header) const {
  const File &source = files.front();
  auto inclusion = find_if(source.includes, [&](const auto &include) {
    return reachedFrom(include.first->path).contains(header);
  });
  if (inclusion == source.includes.end())
    return {};
  std::set<std::string> reached = reachedFrom(header);
  std::vector<std::string> settings;
  int depth = 0;     // Of `#if`.
  StringRef guarded; // By the line before, as in `#ifndef N`.
  for (uint32_t line = 1; line < inclusion->second; ++line) {
    auto [directive, rest] = directiveIn(source.text.line(line));
    depth += directive.starts_with("if") ? 1 : directive == "endif" ? -1 : 0;
    auto readsIt = [&, macro = firstWord(rest)](const File &file) {
      return reached.contains(file.path) &&
             file.text.contents().contains(macro);
    };
    bool isSure = depth == 0 || (depth == 1 && guarded == firstWord(rest));
    guarded = directive == "ifndef" ? firstWord(rest) : "";
    // A comment may go on in the next line.
    if (size_t at = rest.rfind("/*"); !rest.substr(at).contains("*/"))
      rest = rest.take_front(at).rtrim();
    if (directive == "define" && isSure && !rest.ends_with("\\") &&
        any_of(files, readsIt))
      settings.push_back("#define " + rest.str());
  }
  return settings;
}

std::set<std::string> Headers::reachedFrom(const std::string &path) const {
  std::set<std::string> reached{path};
  std::vector<const File *> queue;
  if (auto start = std::ranges::find(files, path, &File::path);
      start != files.end())
    queue.push_back(&*start);
  for (size_t next = 0; next < queue.size(); ++next)
    for (const File *header : make_first_range(queue[next]->includes))
      if (reached.insert(header->path).second)
        queue.push_back(header);
  return reached;
}

std::set<std::string> macrosOf(StringRef text) {
  std::set<std::string> names;
  for (StringRef line : split(text, '\n'))
    if (auto [directive, rest] = directiveIn(line); directive == "define")
      names.insert(firstWord(rest).str());
  return names;
}

} // namespace covpath::testgen
