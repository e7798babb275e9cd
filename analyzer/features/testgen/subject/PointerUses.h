// Follows a pointer parameter through a function in SSA form, and notes the
// uses that hint at its shape: whether it is indexed, compared with another
// pointer, or read until a zero.

#pragma once

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Instructions.h"

namespace covpath::testgen {

class PointerUses {
public:
  PointerUses(const llvm::Argument &pointer, uint64_t elementSize)
      : elementSize(elementSize) {
    follow(pointer, /*isInside=*/false);
  }

  /// Whether the code takes the two to point into one array.
  bool meets(const PointerUses &other) const;

  bool isIndexed = false;  ///< It may reach beyond the first element.
  bool seeksZero = false;  ///< As in a C string.
  bool isSearched = false; ///< By `strchr`, which is used on counted text too.
  bool isPassedOn = false;
  llvm::SmallSetVector<const llvm::Value *, 4>
      indexes; ///< As `coreOf` gives them.

private:
  /// A partner is what the pointer is compared with, or subtracted from.
  void addPartner(const llvm::User &user, const llvm::Value &own);
  void followCall(const llvm::CallBase &call, const llvm::Value &pointer);
  /// `isInside` holds once the pointer has been narrowed to a member or a row.
  void follow(const llvm::Value &pointer, bool isInside);

  uint64_t elementSize;
  llvm::SmallPtrSet<const llvm::Value *, 16> seen, partners;
};

/// The number without conversions and added constants: `i` for `(long)(i + 1)`.
const llvm::Value *coreOf(const llvm::Value *number);

/// The product that an index is, or that it adds something to; or null.
const llvm::BinaryOperator *productIn(const llvm::Value *index);

/// Whether one of the indexes is tested to be below the number.
bool limitsOneOf(const llvm::Argument &number,
                 llvm::ArrayRef<const llvm::Value *> indexes);

} // namespace covpath::testgen
