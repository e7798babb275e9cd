// Writes a program's tests into a folder.
//
// The folder's file `.covpath-tests` has a heading, and then a line for each
// test that covpath wrote: its name, and a hash of its files.

#include "testgen/programs/emit/Folder.h"

#include "support/Lines.h"
#include "support/Paths.h"
#include "support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace covpath::testgen::programs {
namespace {

constexpr StringLiteral listName = ".covpath-tests",
                        heading = "covpath tests, format 1";
constexpr std::array extensions{".in", ".out", ".args", ".status", ".ans"};

std::string hashOfTest(const std::string &stem) {
  uint64_t hash = 0;
  for (const char *extension : extensions)
    hash = format::mix(hash, xxHash64(contentsOf(stem + extension)));
  return fmt::format("{:016x}", hash);
}

bool exists(const std::string &stem) {
  return any_of(extensions, [&](const char *extension) {
    return sys::fs::exists(stem + extension);
  });
}

Error removeOldTests(const std::string &folder, Notes &notes) {
  std::string list = fmt::format("{}/{}", folder, listName);
  if (!sys::fs::exists(list))
    return Error::success();
  std::vector<TextLine> lines = COVPATH_TRY(readLines(list));
  if (lines.empty() || lines.front().text != heading)
    return failure("{} is damaged, or from a later covpath. Remove it to keep "
                   "the folder's tests and add to them",
                   list);
  Texts edited;
  for (const TextLine &line : drop_begin(lines)) {
    auto [name, hash] = StringRef(line.text).split(' ');
    std::string stem = fmt::format("{}/{}", folder, name);
    if (!all_of(name, isDigit) || !exists(stem))
      continue;
    if (hashOfTest(stem) != hash)
      edited.push_back(name.str() + ".in");
    else
      for (const char *extension : extensions)
        COVPATH_TRY(errorCodeToError(sys::fs::remove(stem + extension)));
  }
  if (!edited.empty())
    notes.push_back(
        fmt::format("keeping {}, which you have edited", shortList(edited)));
  return Error::success();
}

} // namespace

Expected<Texts> writeFolder(const std::string &folder, ArrayRef<Specimen> tests,
                            Notes &notes) {
  if (std::error_code error = sys::fs::create_directories(folder))
    return failure("cannot make the folder {}: {}", folder, error.message());
  COVPATH_TRY(removeOldTests(folder, notes));
  auto save = [](const std::string &path, StringRef bytes) -> Error {
    if (std::error_code error = writeFile(path, bytes))
      return failure("cannot write {}: {}", path, error.message());
    return Error::success();
  };
  Texts names;
  std::string list = heading.str() + "\n";
  size_t number = 0,
         width = std::max<size_t>(2, std::to_string(tests.size()).size());
  for (const Specimen &test : tests) {
    std::string name, stem;
    do {
      name = fmt::format("{:0{}}", ++number, width);
      stem = fmt::format("{}/{}", folder, name);
    } while (exists(stem));
    COVPATH_TRY(save(stem + ".in", test.input.text));
    COVPATH_TRY(save(stem + ".out", test.output.text));
    if (!test.input.arguments.empty())
      COVPATH_TRY(
          save(stem + ".args",
               join(map_range(test.input.arguments, shellWord), " ") + "\n"));
    if (test.output.status != 0)
      COVPATH_TRY(
          save(stem + ".status", fmt::format("{}\n", test.output.status)));
    list += fmt::format("{} {}\n", name, hashOfTest(stem));
    names.push_back(name + ".in");
  }
  COVPATH_TRY(save(fmt::format("{}/{}", folder, listName), list));
  return names;
}

} // namespace covpath::testgen::programs
