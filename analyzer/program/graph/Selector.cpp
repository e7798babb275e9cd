// Applies `--include`, `--exclude` and `--function`.

#include "graph/Selector.h"

#include "support/Text.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace covpath::graph {
namespace {

/// A pattern may also name a folder that holds the file.
std::vector<std::string> pathNames(StringRef path) {
  std::vector<std::string> names{path.str(), ("./" + path).str()};
  while (!(path = sys::path::parent_path(path)).empty())
    for (const std::string &folder : {path.str(), ("./" + path).str()})
      append_range(names, std::array{folder, folder + "/"});
  return names;
}

/// Absolute paths are tried only if no relative one fits. Otherwise `*test*`
/// would match all of a project that lies in /home/tester.
std::set<FileId> matchFiles(ArrayRef<std::string> patterns, const Files &files,
                            bool takesAll, std::vector<std::string> &idle) {
  std::set<FileId> matched;
  for (const std::string &pattern : patterns) {
    Filter filter(pattern);
    for (auto path : {&SourceFile::shown, &SourceFile::path})
      if (filter.unused())
        for (FileId file : files.ids())
          if ((takesAll || files[file].holdsCode) &&
              filter.matches(pathNames(files[file].*path)))
            matched.insert(file);
    if (filter.unused())
      idle.push_back(shellWord(pattern));
  }
  return matched;
}

} // namespace

Selector::Selector(const Selection &selection, const store::Data &data,
                   const Files &files)
    : selection(selection), files(files), functions(selection.functions),
      testCode(data, files) {
  std::set<FileId> included =
      matchFiles(selection.include, files, selection.listsUnused, idleIncludes);
  std::set<FileId> excluded =
      matchFiles(selection.exclude, files, selection.listsUnused, idleExcludes);
  for (FileId file : files.ids()) {
    bool passes = (selection.include.empty() || included.contains(file)) &&
                  !excluded.contains(file);
    (passes ? admitted : filtered).insert(file);
  }
  if (selection.include.empty() && !selection.keepsTestCode)
    keepToProduct(data);
}

bool Selector::admitsUnused(FileId file) const {
  return admits(file) && (!selection.include.empty() ||
                          (testCode.purposeOf(file) == Purpose::Product &&
                           sys::path::is_relative(files[file].shown)));
}

/// Leaves out as much as it can while some function remains.
void Selector::keepToProduct(const store::Data &data) {
  std::set<FileId> withCode;
  Purpose kept = Purpose::Framework;
  bool hasNonTest = false;
  for (MapId map : data.maps.ids()) {
    for (const format::Function &function : data.maps[map].module.functions) {
      FileId file = files.find(map, function.place.file);
      if (!admits(file))
        continue;
      withCode.insert(file);
      Purpose purpose = testCode.purposeOf(file);
      kept = std::min(kept, purpose);
      hasNonTest = hasNonTest ||
                   (purpose == Purpose::Tests && !testCode.isTest(function));
    }
  }
  dropsTestFunctions = kept == Purpose::Tests && hasNonTest;
  std::vector<FileId> sorted(withCode.begin(), withCode.end());
  std::ranges::sort(sorted, {}, [&](FileId file) {
    return std::pair(testCode.purposeOf(file), StringRef(files[file].shown));
  });
  for (FileId file : sorted) {
    if (Purpose purpose = testCode.purposeOf(file); purpose > kept) {
      admitted.erase(file);
      (purpose == Purpose::Side ? leftOutSide : leftOutTests).push_back(file);
    }
  }
}

std::set<FileId> Selector::besideProduct(const store::Data &data) const {
  std::set<FileId> beside(leftOutSide.begin(), leftOutSide.end());
  for (FileId file : files.ids())
    if (testCode.purposeOf(file) >= Purpose::Tests)
      beside.insert(file);
  for (MapId map : data.maps.ids())
    for (const format::Function &function : data.maps[map].module.functions)
      if (FileId file = files.find(map, function.place.file); admits(file))
        beside.erase(file);
  return beside;
}

/// `#line` or `#include` can put a part of a function in another file.
bool Selector::reachesAdmitted(MapId map, const format::Node &node) const {
  auto isAdmitted = [&](const format::Place &place) {
    return place.line != 0 && admits(files.find(map, place.file));
  };
  return isAdmitted(node.decision.place) ||
         (!node.lines.empty() &&
          all_of(node.lines, [&](const format::Line &line) {
            return isAdmitted(line.first);
          }));
}

bool Selector::admits(MapId map, const format::Function &function) {
  FileId file = files.find(map, function.place.file);
  if (!admits(file))
    return filtered.contains(file) &&
           testCode.purposeOf(file) == Purpose::Product &&
           any_of(function.nodes, [&](const format::Node &node) {
             return reachesAdmitted(map, node);
           });
  // Where all files hold tests, only the tests themselves are left out.
  bool isDropped = dropsTestFunctions && testCode.isTest(function);
  droppedTest |= isDropped;
  return !isDropped;
}

std::string Selector::someFiles() const {
  std::set<std::string> shown;
  for (FileId file : files.ids())
    if (files[file].holdsCode)
      shown.insert(files[file].shown);
  return shortList(std::vector(shown.begin(), shown.end()));
}

Error Selector::check(bool foundAny, Notes &notes) const {
  if (!idleIncludes.empty())
    return failure("--include {} matches no source file. Paths are relative to "
                   "{}, such as {}",
                   idleIncludes.front(), files.root(), someFiles());
  for (const std::string &pattern : idleExcludes)
    notes.push_back(
        fmt::format("--exclude {} matches no source file", pattern));
  auto noteLeftOut = [&](ArrayRef<FileId> ids, StringRef what) {
    auto names = map_to_vector(ids, [&](FileId id) { return files[id].shown; });
    if (!names.empty())
      notes.push_back(
          fmt::format("leaving out {} of {} ({}); --include brings them back",
                      counted(names.size(), "file"), what, shortList(names)));
  };
  noteLeftOut(leftOutTests, "test code");
  noteLeftOut(leftOutSide, "examples, benchmarks or other projects");
  if (droppedTest)
    notes.emplace_back("every file is test code, so only the tests' own "
                       "functions are left out");
  if (const std::string *pattern = functions.unused()) {
    std::string wider = "*" + StringRef(*pattern).trim('*').str() + "*";
    return failure("{} {} matches no function in the selected files. {} them "
                   "with `covpath report --all`",
                   selection.functionOption, shellWord(*pattern),
                   wider == *pattern || wider == "**"
                       ? "List"
                       : "Try " + shellWord(wider) + ", or list");
  }
  if (!foundAny && !selection.exclude.empty())
    return failure("--exclude leaves no function. Narrow it; the files are {}",
                   someFiles());
  if (!foundAny)
    return failure("the data holds no function that can be read. Run `covpath "
                   "clean`, rebuild and run the tests again");
  return Error::success();
}

} // namespace covpath::graph
