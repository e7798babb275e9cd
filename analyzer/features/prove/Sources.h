// The source of the functions that a reason names. They need not be selected.

#pragma once

#include "prove/summaries/Summaries.h"

namespace covpath::prove {

class Sources {
public:
  Sources(const Summaries &summaries, const graph::Project &project)
      : summaries(summaries), files(project.files) {}

  /// The function that a cause names by its hash. It has no graph if it is not
  /// measured. Its lines name their file, unless that is `from`.
  const graph::Function &callerWith(uint64_t hash, FileId from);

  /// Of a function's first copy.
  const format::Function &storedOf(const graph::Function &function) const;
  FileId fileOf(const graph::Function &function,
                const format::Place &place) const {
    return files.find(function.copies.front().map, place.file);
  }
  const source::SourceText &textOf(FileId file);

  /// What a callee is known to write.
  struct Writes {
    std::set<std::string> variables; ///< Without their namespaces.
    bool toArgument = false;         ///< Through some pointer that it gets.
    size_t argumentCount = 0;        ///< In the IR, so with `this`.
  };
  /// By the names of the callees, without their scopes. Overloads are merged.
  const std::map<std::string, Writes> &
  calleesOf(const graph::Function &function);

  /// Takes the number of an argument in the IR.
  std::string parameterName(const graph::Function &function,
                            uint32_t index) const;

private:
  const Summaries &summaries;
  graph::Files files;
  Notes ignored;
  std::map<uint64_t, SymbolId> byHash;
  std::map<std::pair<uint64_t, FileId>, graph::Function> callers;
  std::map<std::optional<SymbolId>, std::map<std::string, Writes>> callees;
};

} // namespace covpath::prove
