// What a function in SSA form does with a pointer parameter.

#ifndef COVPATH_SIGNATURE_USES_H
#define COVPATH_SIGNATURE_USES_H

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Instructions.h"

namespace covpath::signature {

class Uses {
public:
  Uses(const llvm::Argument &pointer, uint64_t elementSize)
      : elementSize(elementSize) {
    follow(pointer, /*isInside=*/false);
  }

  /// Whether the code takes the two to point into one array.
  bool meets(const Uses &other) const;

  bool isIndexed = false;  ///< It may reach beyond the first element.
  bool seeksZero = false;  ///< As in a C string.
  bool isSearched = false; ///< By `strchr`, which is used on counted text too.
  bool isPassedOn = false;
  llvm::SmallSetVector<const llvm::Value *, 4> indexes; ///< Their cores.

private:
  void addPartner(const llvm::User &user, const llvm::Value &own);
  void followCall(const llvm::CallBase &call, const llvm::Value &pointer);
  /// `isInside` holds once the pointer has been narrowed to a member or a row.
  void follow(const llvm::Value &pointer, bool isInside);

  uint64_t elementSize;
  llvm::SmallPtrSet<const llvm::Value *, 16> seen, partners;
};

/// Without conversions, and constants that are added.
const llvm::Value *coreOf(const llvm::Value *number);

/// The product that an index is, or that it adds something to; or null.
const llvm::BinaryOperator *productIn(const llvm::Value *index);

/// Whether one of the indexes is tested to be below the number.
bool limitsOneOf(const llvm::Argument &number,
                 llvm::ArrayRef<const llvm::Value *> indexes);

} // namespace covpath::signature

#endif
