// Finds data folders and the files in them, and removes those files.

#include "store/Folders.h"

#include "store/Signature.h"
#include "support/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

#include <set>
#include <unistd.h>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace covpath::store {
namespace {

/// Passes over what it may not read, and follows no link but one to a data
/// folder.
void findFolders(const std::string &parent, std::vector<std::string> &found) {
  std::error_code error;
  for (fs::directory_iterator entry(parent, error, /*follow_symlinks=*/false),
       end;
       !error && entry != end; entry.increment(error)) {
    StringRef name = sys::path::filename(entry->path());
    if (name == format::defaultFolder && fs::is_directory(entry->path()))
      found.emplace_back(sys::path::remove_leading_dotslash(entry->path()));
    else if (entry->type() == fs::file_type::directory_file && name != ".git")
      findFolders(entry->path(), found);
  }
}

bool hasOwnName(StringRef path, const format::FileKind &kind, bool partialToo) {
  StringRef name = sys::path::filename(path);
  if (partialToo)
    name.consume_back(format::partialSuffix);
  return name.consume_back(kind.suffix) && name.size() == 16 &&
         all_of(name, isHexDigit);
}

std::string subfolder(StringRef folder, const format::FileKind &kind) {
  SmallString<256> path(folder);
  sys::path::append(path, kind.folder);
  return std::string(path);
}

Expected<std::vector<std::string>>
list(StringRef folder, const format::FileKind &kind, bool partialToo) {
  std::vector<std::string> files;
  std::string path = subfolder(folder, kind);
  std::error_code error;
  for (fs::directory_iterator entry(path, error), end; !error && entry != end;
       entry.increment(error))
    if (hasOwnName(entry->path(), kind, partialToo))
      files.push_back(entry->path());
  if (error && error != std::errc::no_such_file_or_directory &&
      error != std::errc::not_a_directory)
    return failure("cannot read {}: {}", path, error.message());
  std::ranges::sort(files);
  return files;
}

} // namespace

Expected<std::vector<std::string>> chooseFolders(ArrayRef<std::string> given) {
  std::vector<std::string> candidates = given, folders;
  for (const std::string &folder : given)
    if (!fs::is_directory(folder))
      return failure("--dir {}: there is no such folder. Name the folder that "
                     "COVPATH_DIR named when the tests ran",
                     folder);
  if (given.empty()) {
    std::string variable = sys::Process::GetEnv("COVPATH_DIR").value_or("");
    if (variable.empty())
      findFolders(".", candidates);
    else
      candidates.push_back(variable);
    std::ranges::sort(candidates);
  }
  std::set<fs::UniqueID> seen;
  for (std::string &folder : candidates)
    if (fs::UniqueID id; fs::getUniqueID(folder, id) || seen.insert(id).second)
      folders.push_back(std::move(folder));
  return folders;
}

Expected<std::vector<std::string>> listFiles(StringRef folder,
                                             const format::FileKind &kind) {
  return list(folder, kind, /*partialToo=*/false);
}

std::string filePath(StringRef folder, const format::FileKind &kind,
                     uint64_t id) {
  return fmt::format("{}/{:016x}{}", subfolder(folder, kind), id, kind.suffix);
}

Error publish(StringRef folder, const format::FileKind &kind, uint64_t id,
              StringRef bytes) {
  std::string path = filePath(folder, kind, id);
  std::string partial =
      filePath(folder, kind, format::mix(id, sys::Process::getProcessId())) +
      format::partialSuffix;
  std::error_code error =
      fs::create_directories(sys::path::parent_path(path), true, fs::all_all);
  if (!error)
    error = writeFile(partial, bytes);
  if (!error)
    error = fs::rename(partial, path);
  if (!error)
    return Error::success();
  std::remove(partial.c_str());
  return failure("cannot write {}: {}", path, error.message());
}

bool DistinctFiles::has(StringRef path) const {
  return names.contains(sys::path::filename(path));
}

Error DistinctFiles::add(StringRef path, Error result) {
  if (result.isA<UnknownVersion>())
    return failure("cannot read {}: {}", path, toString(std::move(result)));
  if (result)
    damage.push_back(
        fmt::format("{} is left out: {}", path, toString(std::move(result))));
  else
    names.insert(sys::path::filename(path));
  return Error::success();
}

Error readFiles(ArrayRef<std::string> folders, const format::FileKind &kind,
                Notes &damage, function_ref<Error(StringRef)> read) {
  DistinctFiles files(damage);
  for (const std::string &folder : folders) {
    auto paths = COVPATH_TRY(listFiles(folder, kind));
    for (const std::string &path : paths) {
      if (files.has(path))
        continue;
      auto file =
          MemoryBuffer::getFile(path, false, /*RequiresNullTerminator=*/false);
      COVPATH_TRY(files.add(path, file ? read((*file)->getBuffer())
                                       : errorCodeToError(file.getError())));
    }
  }
  return Error::success();
}

Error removeFile(const std::string &path) {
  if (std::error_code error = fs::remove(path))
    return failure("cannot remove {}: {}", path, error.message());
  return Error::success();
}

Expected<size_t> cleanFolder(StringRef folder) {
  size_t removed = 0;
  for (const format::FileKind &kind : format::fileKinds) {
    auto files = COVPATH_TRY(list(folder, kind, /*partialToo=*/true));
    for (const std::string &file : files)
      COVPATH_TRY(removeFile(file));
    removed += files.size();
  }
  if (removed == 0)
    return 0;
  // These fail, as they should, where a folder still holds something.
  for (const format::FileKind &kind : format::fileKinds)
    ::rmdir(subfolder(folder, kind).c_str());
  ::rmdir(folder.str().c_str());
  return removed;
}

} // namespace covpath::store
