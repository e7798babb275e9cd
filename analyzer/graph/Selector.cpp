// Applies `--include`, `--exclude` and `--function`.

#include "graph/Selector.h"

#include "support/Text.h"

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
                            std::vector<std::string> &idle) {
  std::set<FileId> matched;
  for (const std::string &pattern : patterns) {
    Filter filter(pattern);
    for (auto path : {&SourceFile::shown, &SourceFile::path})
      if (filter.unused())
        for (FileId file : files.ids())
          if (files[file].holdsCode &&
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
      matchFiles(selection.include, files, idleIncludes);
  std::set<FileId> excluded =
      matchFiles(selection.exclude, files, idleExcludes);
  for (FileId file : files.ids())
    if ((selection.include.empty() || included.contains(file)) &&
        !excluded.contains(file))
      admitted.insert(file);
  if (selection.include.empty() && !selection.keepsTestCode)
    leaveOutTestCode(data);
}

/// Leaves out as much as it can while some function remains.
void Selector::leaveOutTestCode(const store::Data &data) {
  std::set<FileId> withCode;
  bool hasOthers = false, hasProduct = false, hasNonTest = false;
  for (store::MapId map : data.maps.ids()) {
    for (const format::Function &function : data.maps[map].module.functions) {
      FileId file = files.find(map, function.place.file);
      if (!admits(file))
        continue;
      withCode.insert(file);
      if (testCode.isFramework(file))
        continue;
      hasOthers = true;
      hasProduct |= !testCode.holdsTests(file);
      hasNonTest = hasNonTest || !testCode.isTest(function);
    }
  }
  dropsTestFunctions = !hasProduct && hasNonTest;
  for (FileId file : withCode) {
    if (testCode.isFramework(file) ? hasOthers
                                   : hasProduct && testCode.holdsTests(file)) {
      admitted.erase(file);
      testFiles.push_back(file);
    }
  }
  std::ranges::sort(testFiles, {}, [&](FileId file) {
    return std::pair(testCode.isFramework(file), StringRef(files[file].shown));
  });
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
  std::vector<std::string> names;
  names.reserve(testFiles.size());
  for (FileId file : testFiles)
    names.push_back(files[file].shown);
  if (!names.empty())
    notes.push_back(fmt::format(
        "leaving out {} of test code ({}); --include brings them back",
        counted(names.size(), "file"), shortList(names)));
  if (droppedTest)
    notes.emplace_back("every file is test code, so only the tests' own "
                       "functions are left out");
  if (const std::string *pattern = functions.unused())
    return failure("{} {} matches no function in the selected files. Try "
                   "{}, or list them with `covpath report --all`",
                   selection.functionOption, shellWord(*pattern),
                   shellWord("*" + StringRef(*pattern).trim('*').str() + "*"));
  if (!foundAny && !selection.exclude.empty())
    return failure("--exclude leaves no function. Narrow it; the files are {}",
                   someFiles());
  if (!foundAny)
    return failure("the data holds no function that can be read. Run `covpath "
                   "clean`, rebuild and run the tests again");
  return Error::success();
}

} // namespace covpath::graph
