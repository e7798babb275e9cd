// Finds data folders and the files in them, and removes those files.

#ifndef COVPATH_STORE_FOLDERS_H
#define COVPATH_STORE_FOLDERS_H

#include "format/Files.h"
#include "support/Support.h"

#include "llvm/ADT/ArrayRef.h"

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

/// Calls `read` with the path and the bytes of each file of one kind. A file
/// that it fails on is noted as damaged, unless it is of an unknown version.
/// Of a file with more than `most` bytes, `read` gets only the start.
llvm::Error readFiles(
    llvm::ArrayRef<std::string> folders, const format::FileKind &kind,
    Notes &damage,
    llvm::function_ref<llvm::Error(const std::string &, llvm::StringRef)> read,
    size_t most = SIZE_MAX);

/// Removes the files that covpath wrote, and the folders that this empties.
/// Returns the number of files.
llvm::Expected<size_t> cleanFolder(llvm::StringRef folder);

} // namespace covpath::store

#endif
