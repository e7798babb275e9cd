// The source files of a module: where they really are, and what they hold.

#include "SourceFiles.h"

#include "Compat.h"
#include "Includes.h"
#include "format/SystemPaths.h"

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

/// Debug information has no flag for this, so the path must tell.
} // namespace

SourceFiles::SourceFiles(const Module &module) {
  auto units = module.debug_compile_units();
  add({module.getSourceFileName()},
      units.empty() ? "" : writtenHash(*(*units.begin())->getFile()));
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
  if (!file)
    return 0;
  auto [found, isNew] = byMetadata.try_emplace(file);
  if (!isNew)
    return found->second;
  std::string path = writtenPath(*file);
  std::string normal = normalize(path);
  if (format::isSystemPath(normal) && normal != table.front().path)
    return std::nullopt;
  std::vector<std::string> candidates{path};
  if (!sys::fs::exists(path))
    append_range(candidates, unmappedPaths(path, table.front().path));
  return found->second = add(candidates, writtenHash(*file));
}

void SourceFiles::addIncludedHeaders() {
  std::vector<std::string> folders = includeFolders();
  std::vector<std::string> todo;
  for (const format::File &file : table)
    append_range(todo, findIncludes(file.path,
                                    StringRef(allTexts).substr(file.textOffset,
                                                               file.textSize),
                                    folders));
  while (!todo.empty()) {
    std::string path = normalize(todo.back());
    todo.pop_back();
    if (format::isSystemPath(path) ||
        !byPath.try_emplace(path, table.size()).second)
      continue;
    if (auto text = MemoryBuffer::getFile(path)) {
      table.push_back({path, hashOf(**text), 0, 0, /*isOnlyIncluded=*/true});
      append_range(todo, findIncludes(path, (*text)->getBuffer(), folders));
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
