// Keeps a folder of inputs from a program that changes or removes its input.

#ifndef COVPATH_RUN_CORPUS_H
#define COVPATH_RUN_CORPUS_H

#include "format/Run.h"
#include "support/Paths.h"

#include <set>

namespace covpath::run {

/// In a job's environment: the folder of the file that its arguments name.
constexpr llvm::StringLiteral corpusVariable = "COVPATH_INPUTS";

class CorpusCopies {
public:
  /// The copies leave out `dataFolder`.
  CorpusCopies(const ScratchFolder &scratch, std::string dataFolder)
      : scratch(scratch), dataFolder(std::move(dataFolder)) {}

  /// Makes the arguments name a copy of the input, if the launch has one. The
  /// files round the copy are those round the input.
  llvm::Error redirect(format::Launch &launch, llvm::StringRef inputName);

private:
  llvm::Error copy(const std::string &folder, const std::string &top) const;

  const ScratchFolder &scratch;
  std::string dataFolder;
  std::set<std::string> copied;
};

} // namespace covpath::run

#endif
