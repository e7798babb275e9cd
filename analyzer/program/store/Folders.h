// Finds data folders and the files in them, and removes those files.

#pragma once

#include "format/Files.h"
#include "support/Support.h"

#include "llvm/ADT/StringSet.h"

namespace covpath::store {

/// The given folders, each once; else COVPATH_DIR; else every covpath-out below
/// the current directory. Only a given folder must exist.
Expected<std::vector<std::string>> chooseFolders(ArrayRef<std::string> given);

/// The finished files of one kind, sorted.
Expected<std::vector<std::string>> listFiles(StringRef folder,
                                             const format::FileKind &kind);

std::string filePath(StringRef folder, const format::FileKind &kind,
                     uint64_t id);

/// Writes a file so that readers see all of it or none.
Error publish(StringRef folder, const format::FileKind &kind, uint64_t id,
              StringRef bytes);

/// The files that have been read. Copies in other folders have the same name.
class DistinctFiles {
public:
  explicit DistinctFiles(Notes &damage) : damage(damage) {}

  bool has(StringRef path) const;
  /// Takes the result of reading a file, and notes a fault as damage. Fails
  /// only if the file is of an unknown version.
  Error add(StringRef path, Error result);

private:
  Notes &damage;
  llvm::StringSet<> names;
};

/// Calls `read` with the bytes of each distinct file of one kind.
Error readFiles(ArrayRef<std::string> folders, const format::FileKind &kind,
                Notes &damage, function_ref<Error(StringRef)> read);

Error removeFile(const std::string &path);

/// Removes the files that covpath wrote, and the folders that this empties.
/// Returns the number of files.
Expected<size_t> cleanFolder(StringRef folder);

} // namespace covpath::store
