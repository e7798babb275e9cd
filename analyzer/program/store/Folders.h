// Finds data folders and the files in them, and removes those files.

#pragma once

#include "format/Files.h"
#include "support/Support.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringSet.h"

namespace covpath::store {

/// The given folders, each once; else COVPATH_DIR; else every covpath-out below
/// the current directory. Only a given folder must exist.
llvm::Expected<std::vector<std::string>>
chooseFolders(llvm::ArrayRef<std::string> given);

/// The finished files of one kind, sorted.
llvm::Expected<std::vector<std::string>>
listFiles(llvm::StringRef folder, const format::FileKind &kind);

std::string filePath(llvm::StringRef folder, const format::FileKind &kind,
                     uint64_t id);

/// Writes a file so that readers see all of it or none.
llvm::Error publish(llvm::StringRef folder, const format::FileKind &kind,
                    uint64_t id, llvm::StringRef bytes);

/// The files that have been read. Copies in other folders have the same name.
class DistinctFiles {
public:
  explicit DistinctFiles(Notes &damage) : damage(damage) {}

  bool has(llvm::StringRef path) const;
  /// Takes the result of reading a file, and notes a fault as damage. Fails
  /// only if the file is of an unknown version.
  llvm::Error add(llvm::StringRef path, llvm::Error result);

private:
  Notes &damage;
  llvm::StringSet<> names;
};

/// Calls `read` with the bytes of each distinct file of one kind.
llvm::Error readFiles(llvm::ArrayRef<std::string> folders,
                      const format::FileKind &kind, Notes &damage,
                      llvm::function_ref<llvm::Error(llvm::StringRef)> read);

llvm::Error removeFile(const std::string &path);

/// Removes the files that covpath wrote, and the folders that this empties.
/// Returns the number of files.
llvm::Expected<size_t> cleanFolder(llvm::StringRef folder);

} // namespace covpath::store
