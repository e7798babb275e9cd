// The source files of a module: where they really are, and what they hold.

#pragma once

#include "format/Map.h"
#include "source/Includes.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DebugLoc.h"

#include <optional>

namespace covpath::pass {

class SourceFiles {
public:
  explicit SourceFiles(const llvm::Module &module);

  /// Whether it lies under the system's or the compiler's include folders, or
  /// under one that `-isystem` names.
  bool isSystemHeader(const llvm::DIFile *file);

  /// An unknown place if there is no location, or one in a system header.
  format::Place placeOf(const llvm::DebugLoc &location);
  format::Place placeOf(const llvm::Function &function);
  format::Place placeOf(const llvm::DILocalVariable &variable);

  /// Adds the other headers that the files seem to include, with no text.
  void addIncludedHeaders();

  const std::vector<format::File> &files() const { return table; }
  /// The texts of all files, one after another.
  const std::string &texts() const { return allTexts; }

private:
  std::optional<uint32_t> indexOf(const llvm::DIFile *file);
  uint32_t add(llvm::ArrayRef<std::string> candidates, llvm::StringRef hash);

  HeaderOptions headers = HeaderOptions::ofThisCompiler();
  std::vector<std::string> foreignFolders;
  llvm::DenseMap<const llvm::DIFile *, std::optional<uint32_t>> byMetadata;
  llvm::StringMap<uint32_t> byPath;
  std::vector<format::File> table;
  std::string allTexts;
};

} // namespace covpath::pass
