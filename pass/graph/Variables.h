// Finds where a function defines and uses its locals and parameters.

#pragma once

#include "graph/SourceGraph.h"
#include "source/SourceFiles.h"

namespace covpath::pass {

class Variables {
public:
  Variables(llvm::Function &function, const SourceGraph &graph,
            const Roles &roles, SourceFiles &files);

  /// Whether the debug information would name the function's variables.
  bool areKnown() const { return hasFullInfo; }
  const std::vector<format::Variable> &list() const { return table; }

  /// What happens at an item of the graph, in order and with no stage yet.
  llvm::ArrayRef<format::Access> at(const llvm::Instruction &item) const;

private:
  using Blocks = llvm::SmallPtrSet<const llvm::BasicBlock *, 8>;

  void add(const llvm::AllocaInst &slot, const llvm::DILocalVariable &variable,
           const Blocks &hidden);
  void addEnds(const SourceGraph &graph);
  void leave(const llvm::DILocalScope *from, const llvm::Instruction &item);

  const Roles &roles;
  SourceFiles &files;
  bool hasFullInfo = false;
  std::vector<format::Variable> table;
  llvm::DenseMap<const llvm::Instruction *,
                 llvm::SmallVector<format::Access, 1>>
      accesses;
  /// The tracked variables of each inner block.
  llvm::DenseMap<const llvm::DIScope *, llvm::SmallVector<uint32_t, 2>> byBlock;
};

} // namespace covpath::pass
