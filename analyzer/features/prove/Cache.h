// Reads and writes the files in which the prover keeps its work. One from
// another revision of the prover, or a damaged one, is ignored.

#pragma once

#include "prove/Revision.h"
#include "store/Sealed.h"
#include "support/Paths.h"

namespace covpath::prove {

/// One from each folder that has it.
template <typename T>
std::vector<T> readCached(ArrayRef<std::string> folders,
                          const format::FileKind &kind, uint64_t id) {
  std::vector<T> all;
  for (const std::string &folder : folders)
    if (std::optional<T> one = llvm::expectedToOptional(store::readSealed<T>(
            contentsOf(store::filePath(folder, kind, id)), kind));
        one && one->revision == revision)
      all.push_back(std::move(*one));
  return all;
}

/// Writes to the first folder that allows it.
Error writeCached(ArrayRef<std::string> folders, const format::FileKind &kind,
                  uint64_t id, auto &contents) {
  contents.revision = revision;
  for (const std::string &folder : folders) {
    Error error = store::writeSealed(folder, kind, id, contents);
    if (!error || &folder == &folders.back())
      return error;
    consumeError(std::move(error));
  }
  return Error::success();
}

} // namespace covpath::prove
