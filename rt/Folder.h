// Prepares a data folder and copies a program's maps into it.

#pragma once

#include "Text.h"
#include "format/Abi.h"
#include "format/Files.h"

#include <span>

namespace covpath::rt {

void setFilePath(Path &path, const Path &folder, const format::FileKind &kind,
                 uint64_t id);

/// Creates the missing folders above the file at `path`. Returns 0 or an error
/// number.
int createFoldersFor(const Path &path);

uint64_t imageId(std::span<const abi::Module> modules);

/// Stores the maps and the list of `modules`, unless the folder has them.
/// Returns 0 or an error number. One thread at a time may call it.
int storeImage(const Path &folder, std::span<const abi::Module> modules);

} // namespace covpath::rt
