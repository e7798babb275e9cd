// What memory a call can change.

#pragma once

#include "prove/summaries/ValueFlow.h"

#include "llvm/ADT/SparseBitVector.h"

namespace covpath::prove {

struct Effects {
  /// What it can change besides what is listed. Each includes the one before.
  enum Reach : uint8_t {
    Listed,
    Escaped, ///< Whatever a pointer can lead to.
    /// The closed variables that a handler of a signal, a stream's own
    /// functions or a second thread could use.
    Callbacks,
    Anything
  };
  /// Stands for each argument.
  static constexpr uint32_t anyParameter = UINT32_MAX;

  Reach reach = Listed;
  bool setsErrno = false;
  bool setsOpenVariable = false; ///< One of `variables` is not closed.
  llvm::SparseBitVector<> variables;
  SmallVector<outline::Target, 0> parameters;

  static Effects ofLibrary(ir::LibcFunction function);

  bool isEmpty() const {
    return reach == Listed && !setsErrno && variables.empty() &&
           parameters.empty();
  }
  bool sets(SymbolId variable) const {
    return variables.test(static_cast<unsigned>(variable));
  }
  /// Leaves out the parameters. Returns whether it has grown.
  bool add(const Effects &other);
};

/// Takes the index of each argument that is written through, and where.
void forEachWrittenArgument(
    const Effects &effects, size_t argumentCount,
    function_ref<void(uint32_t, const outline::Extent &)> visit);

/// For each function that has a body, and for each of the standard library.
/// Any other can do anything.
IdVector<SymbolId, Effects> findEffects(const Linkage &linkage,
                                        const ValueFlow &values);

} // namespace covpath::prove
