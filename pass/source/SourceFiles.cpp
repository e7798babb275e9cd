// The source files of a module: where they really are, and what they hold.

#include "source/SourceFiles.h"

#include "format/SystemPaths.h"
#include "support/Compat.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace covpath::pass {
namespace {

/// Absolute, and free of symbolic links if the file exists.
std::string normalize(StringRef path) {
  SmallString<256> result;
  if (!sys::fs::real_path(path, result))
    return std::string(result);
  result = path;
  if (!sys::fs::make_absolute(result))
    sys::path::remove_dots(result, /*remove_dot_dot=*/true);
  return std::string(result);
}

std::string writtenPath(const DIFile &file) {
  SmallString<256> path;
  if (!sys::path::is_absolute(file.getFilename()))
    path = file.getDirectory();
  sys::path::append(path, file.getFilename());
  sys::path::remove_dots(path);
  return std::string(path);
}

std::string hashOf(const MemoryBuffer &text) {
  return toHex(MD5::hash(arrayRefFromStringRef(text.getBuffer())),
               /*LowerCase=*/true);
}

StringRef writtenHash(const DIFile &file) {
  auto checksum = file.getChecksum();
  return checksum && checksum->Kind == DIFile::CSK_MD5 ? checksum->Value : "";
}

/// Guesses what `-ffile-prefix-map` turned into `path`: each of its tails,
/// longest first, below each folder that holds the main file.
std::vector<std::string> unmappedPaths(StringRef path, StringRef mainFile) {
  std::vector<std::string> guesses;
  for (StringRef tail = path.ltrim('/'); !tail.empty();
       tail = tail.split('/').second)
    for (StringRef folder = sys::path::parent_path(mainFile); !folder.empty();
         folder = sys::path::parent_path(folder))
      guesses.push_back((folder + "/" + tail).str());
  return guesses;
}

bool liesBelow(StringRef path, StringRef folder) {
  return path.consume_front(folder) && path.consume_front("/");
}

/// Projects also name their own headers with `-isystem`, to silence warnings.
bool isOwnFolder(StringRef folder, StringRef mainFile) {
  StringRef name = sys::path::filename(folder);
  if (name.contains("include") ||
      is_contained(std::array{"inc", "src", "api", "public", "headers"}, name))
    folder = sys::path::parent_path(folder);
  return liesBelow(mainFile, folder);
}

/// A C++20 module can be compiled in two steps. In the second, clang gives the
/// source's hash but the name of the first step's output.
bool isPrecompiled(StringRef path) { return endsWith(path, ".pcm"); }

std::string mainFileOf(const Module &module, const DIFile *unit) {
  if (!unit || !isPrecompiled(module.getSourceFileName()))
    return module.getSourceFileName();
  for (const Function &function : module)
    if (const DISubprogram *info = function.getSubprogram();
        info && info->getFile() && !isPrecompiled(info->getFilename()) &&
        writtenHash(*info->getFile()) == writtenHash(*unit))
      return writtenPath(*info->getFile());
  return writtenPath(*unit);
}

} // namespace

SourceFiles::SourceFiles(const Module &module) {
  auto units = module.debug_compile_units();
  const DIFile *unit = units.empty() ? nullptr : (*units.begin())->getFile();
  add({mainFileOf(module, unit)}, unit ? writtenHash(*unit) : "");
  for (const std::string &given : headers.systemFolders)
    if (std::string folder = normalize(given);
        !isOwnFolder(folder, table.front().path))
      foreignFolders.push_back(std::move(folder));
}

/// Takes the first candidate that exists and has the hash, if one is given.
uint32_t SourceFiles::add(ArrayRef<std::string> candidates, StringRef hash) {
  format::File file{normalize(candidates.front()), hash.str()};
  std::unique_ptr<MemoryBuffer> text;
  for (const std::string &candidate : candidates) {
    // The input can be a pipe, which must not be read again.
    if (!sys::fs::is_regular_file(candidate))
      continue;
    auto buffer = MemoryBuffer::getFile(candidate);
    if (!buffer)
      continue;
    std::string actual = hashOf(**buffer);
    if (hash.empty() || hash == actual) {
      file = {normalize(candidate), actual};
      text = std::move(*buffer);
      break;
    }
  }
  auto [found, isNew] = byPath.try_emplace(file.path, table.size());
  if (isNew) {
    if (text) {
      file.textOffset = allTexts.size();
      file.textSize = text->getBufferSize();
      allTexts += text->getBuffer();
    }
    table.push_back(std::move(file));
  }
  return found->second;
}

std::optional<uint32_t> SourceFiles::indexOf(const DIFile *file) {
  if (!file || isPrecompiled(file->getFilename()))
    return 0;
  auto [found, isNew] = byMetadata.try_emplace(file);
  if (!isNew)
    return found->second;
  std::string path = writtenPath(*file);
  std::string normal = normalize(path);
  // Debug information has no flag for a system header, so the path must tell.
  if (normal != table.front().path &&
      (format::isSystemPath(normal) ||
       any_of(foreignFolders,
              [&](StringRef folder) { return liesBelow(normal, folder); })))
    return std::nullopt;
  std::vector<std::string> candidates{path};
  if (!sys::fs::exists(path))
    append_range(candidates, unmappedPaths(path, table.front().path));
  return found->second = add(candidates, writtenHash(*file));
}

void SourceFiles::addIncludedHeaders() {
  std::vector<std::string> todo;
  for (const std::string &name : headers.forced)
    if (std::string path = headers.find(name, "."); !path.empty())
      todo.push_back(std::move(path));
  for (const format::File &file : table)
    append_range(todo, headers.findIncludes(
                           file.path, StringRef(allTexts).substr(
                                          file.textOffset, file.textSize)));
  while (!todo.empty()) {
    std::string path = normalize(todo.back());
    todo.pop_back();
    if (format::isSystemPath(path) ||
        !byPath.try_emplace(path, table.size()).second)
      continue;
    if (auto text = MemoryBuffer::getFile(path)) {
      table.push_back({path, hashOf(**text),
                       static_cast<uint32_t>(allTexts.size()),
                       static_cast<uint32_t>((*text)->getBufferSize()),
                       /*isOnlyIncluded=*/true});
      allTexts += (*text)->getBuffer();
      append_range(todo, headers.findIncludes(path, (*text)->getBuffer()));
    }
  }
}

bool SourceFiles::isSystemHeader(const DIFile *file) { return !indexOf(file); }

format::Place SourceFiles::placeOf(const DebugLoc &location) {
  if (location && location.getLine() != 0)
    if (std::optional<uint32_t> file = indexOf(location->getFile()))
      return {*file, location.getLine(), location.getCol()};
  return {};
}

format::Place SourceFiles::placeOf(const DILocalVariable &variable) {
  std::optional<uint32_t> file = indexOf(variable.getFile());
  return file ? format::Place{*file, variable.getLine()} : format::Place{};
}

format::Place SourceFiles::placeOf(const Function &function) {
  if (const DISubprogram *subprogram = function.getSubprogram())
    if (std::optional<uint32_t> file = indexOf(subprogram->getFile()))
      return {*file, subprogram->getLine(), 0};
  return {};
}

} // namespace covpath::pass
