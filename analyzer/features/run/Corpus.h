// Keeps a folder of inputs from a program that changes or removes its input.

#pragma once

#include "format/Run.h"
#include "process/ScratchFolder.h"

#include <set>

namespace covpath::run {

/// In a job's environment: the folder of the file that its arguments name.
constexpr llvm::StringLiteral corpusVariable = "COVPATH_INPUTS";

class CorpusCopies {
public:
  /// The copies leave out `dataFolder`.
  CorpusCopies(const process::ScratchFolder &scratch, std::string dataFolder)
      : scratch(scratch), dataFolder(std::move(dataFolder)) {}

  /// Makes the arguments name a copy of the input, if the launch has one. The
  /// files round the copy are those round the input. A copy that an earlier
  /// launch has used up is made again.
  Error redirect(format::Launch &launch, StringRef inputName);

private:
  Error copy(const std::string &folder, const std::string &top) const;

  const process::ScratchFolder &scratch;
  std::string dataFolder;
  std::set<std::string> copied, usedInputs;
};

} // namespace covpath::run
