// Lists the functions of which the compiler made no code.

#include "graph/Unused.h"

#include "source/Definitions.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace covpath::graph {
namespace {

/// For each file, the sorted lines on which some map has a function or code.
std::map<FileId, std::vector<uint32_t>> compiledLines(const store::Data &data,
                                                      const Files &files) {
  std::map<FileId, std::set<uint32_t>> found;
  for (MapId map : data.maps.ids()) {
    auto add = [&](const format::Place &place) {
      if (!files.isOutdated(map, place.file))
        found[files.find(map, place.file)].insert(place.line);
    };
    // The file that was compiled counts even if it has no function.
    add({});
    for (const format::Function &function : data.maps[map].module.functions) {
      add(function.place);
      add(function.nodes.front().place);
    }
    for (const format::Skipped &function : data.maps[map].module.skipped)
      add(function.place);
  }
  std::map<FileId, std::vector<uint32_t>> lines;
  for (const auto &[file, set] : found)
    lines[file].assign(set.upper_bound(0), set.end());
  return lines;
}

Function describe(const SourceFile &file, FileId id,
                  const source::Definition &definition,
                  const source::SeenLines &seen) {
  const source::SourceText &text = *file.text;
  Function function{.location = {id, text[definition.word].line,
                                 text[definition.word].column}};
  function.id =
      fmt::format("{:016x}", format::mix(xxHash64(file.hash), definition.word));
  function.symbol = function.name = definition.name;
  if (sys::path::extension(file.path) != ".c")
    function.name += text.spell(
        definition.parameters.first,
        definition.parameters.last +
            (text[definition.parameters.last + 1].text == "const" ? 1 : 0));
  function.instances = {function.name};
  for (ptrdiff_t token = definition.body.first; token < definition.body.last;
       ++token)
    if (Location line{id, text[token].line};
        text[token].isWord() && seen.contains(line.line) &&
        (function.lines.empty() || function.lines.back() != line))
      function.lines.push_back(line);
  function.nodes.add(
      {.location = function.location,
       .isEntry = true,
       .isExcluded = file.exclusions.lines.contains(function.location.line),
       .lines = function.lines});
  return function;
}

/// The one file that an `#include` can mean.
std::optional<FileId> includedFile(const Files &files, FileId from,
                                   StringRef name) {
  SmallString<128> beside = sys::path::parent_path(files[from].path);
  sys::path::append(beside, name);
  sys::path::remove_dots(beside, /*remove_dot_dot=*/true);
  std::vector<FileId> matches;
  for (FileId id : files.ids()) {
    StringRef path = files[id].path;
    if (path == beside)
      return id;
    if (path.consume_back(name) && path.ends_with("/"))
      matches.push_back(id);
  }
  return matches.size() == 1 ? std::optional(matches.front()) : std::nullopt;
}

} // namespace

std::vector<Function> listUnused(const store::Data &data, Files &files,
                                 Selector &selector, Notes &notes) {
  std::map<FileId, std::vector<uint32_t>> compiled = compiledLines(data, files);
  // Without lines, any function may be one that was compiled.
  for (const store::Map &map : data.maps)
    if (!map.module.functions.empty() &&
        all_of(map.module.functions, [](const format::Function &function) {
          return function.place.line == 0;
        }))
      return {};
  // One that is not measured may have no line either.
  std::set<std::string> skipped;
  for (const store::Map &map : data.maps)
    for (const format::Skipped &function : map.module.skipped)
      skipped.insert(Name(function.symbol).base);
  std::vector<Function> unused;
  auto known = make_first_range(compiled);
  for (std::vector<FileId> todo(known.begin(), known.end()); !todo.empty();) {
    FileId id = todo.back();
    todo.pop_back();
    bool isWanted = selector.admitsUnused(id);
    Notes unwanted;
    files.loadText(id, isWanted && files[id].holdsCode ? notes : unwanted);
    const source::SourceText &text = *files[id].text;
    ArrayRef lines = compiled[id];
    source::SeenLines seen(text, lines);
    for (StringRef name : seen.includes())
      if (std::optional<FileId> header = includedFile(files, id, name))
        if (compiled.try_emplace(*header).second)
          todo.push_back(*header);
    for (const source::Definition &definition :
         isWanted ? findOptionalDefinitions(text)
                  : std::vector<source::Definition>()) {
      const uint32_t *next = lower_bound(lines, text[definition.first].line);
      if ((next == lines.end() || *next > text[definition.body.last].line) &&
          seen.contains(text[definition.word].line) &&
          !skipped.contains(text[definition.word].text.str()) &&
          selector.admits(Name(definition.name)))
        unused.push_back(describe(files[id], id, definition, seen));
    }
  }
  return unused;
}

} // namespace covpath::graph
