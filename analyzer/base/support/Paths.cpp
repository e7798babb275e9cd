// Small jobs on files and folders.

#include "support/Paths.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <filesystem>

using namespace llvm;

namespace covpath {

std::string absolutePath(StringRef path) {
  std::error_code error;
  std::filesystem::path whole = std::filesystem::absolute(path.str(), error);
  std::filesystem::path real = std::filesystem::weakly_canonical(whole, error);
  return error ? whole : real;
}

size_t commonEnding(StringRef a, StringRef b) {
  namespace path = llvm::sys::path;
  return std::distance(path::rbegin(a),
                       std::mismatch(path::rbegin(a), path::rend(a),
                                     path::rbegin(b), path::rend(b))
                           .first);
}

std::string contentsOf(const std::string &path) {
  auto file = MemoryBuffer::getFile(path, false, false, /*IsVolatile=*/true);
  return file ? (*file)->getBuffer().str() : "";
}

std::error_code writeFile(const std::string &path, StringRef bytes) {
  std::error_code error;
  raw_fd_ostream out(path, error);
  if (error)
    return error;
  (out << bytes).flush();
  error = out.error();
  out.clear_error();
  return error;
}

std::error_code makeStandIn(const std::string &folder, const std::string &top) {
  namespace fs = std::filesystem;
  std::error_code error, ignored;
  fs::create_directories(top + folder, error);
  for (fs::path above = folder; !error && above.has_relative_path();) {
    above = above.parent_path();
    for (fs::directory_iterator entry(above, ignored), end; entry != end;
         entry.increment(ignored))
      fs::create_symlink(entry->path(), top + entry->path().string(), ignored);
  }
  return error;
}

} // namespace covpath
