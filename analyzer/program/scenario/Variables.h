// Finds variables, constants and fields by their names, in a function's debug
// information.

#pragma once

#include "support/Support.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Function.h"

#include <map>

namespace covpath::scenario {

/// Without typedefs and qualifiers. An enumeration stays what it is.
const llvm::DIType *bareType(const llvm::DIType *type);

struct Member {
  const llvm::DIDerivedType *field;
  uint64_t offset; ///< In bits.
};
/// Also those of base classes and of unnamed members.
std::map<std::string, Member> membersOf(const llvm::DIType *record);

class Variables {
public:
  explicit Variables(llvm::Function &function);

  struct Variable {
    const llvm::DIType *type;
    llvm::Value *address; ///< Null for a constant.
    uint64_t value = 0;
  };
  /// Those in scope just before an instruction. `seesOwnLine` includes the
  /// locals that its line declares, as the condition of a `for` may.
  std::map<std::string, Variable> at(const llvm::Instruction &position,
                                     bool seesOwnLine) const;

private:
  llvm::Function &function;
  std::vector<std::pair<const llvm::DILocalVariable *, llvm::Value *>> locals;
};

} // namespace covpath::scenario
