// Finds where a call can go, and executes one that is not followed.

#pragma once

#include "prove/Library.h"

namespace covpath::prove {

class Calls {
public:
  struct Callee {
    std::optional<SymbolId> symbol; ///< Nothing if it is not known.
    Term condition = Term::True;
  };

  explicit Calls(Machine &machine) : library(machine), machine(machine) {}

  Library library;

  /// The call goes to one whose condition holds, or else to the last.
  SmallVector<Callee, 1> calleesOf(const llvm::CallBase &call,
                                   const Frame &frame);
  /// Likewise, whatever its pointer is.
  SmallVector<Callee, 1> calleesOf(const llvm::CallBase &call);

  /// Whether the call is among the known ones of a closed function.
  bool mayGoTo(const llvm::CallBase &call, SymbolId function);
  /// The condition under which such a call goes there.
  Term goesTo(const llvm::CallBase &call, SymbolId function,
              const Frame &frame);

  const Effects &effectsOf(const llvm::CallBase &call, const Callee &callee);
  /// Goes by the callee's summary or model. Returns its result.
  Datum execute(const llvm::CallBase &call, const Callee &callee,
                const Frame &frame, MemoryId &version);

private:
  bool findPointees(Term pointer, ValueSet &pointees, unsigned &stepsLeft);
  Term isAddressOf(Term pointer, SymbolId function, unsigned depth = 0);

  Machine &machine;
};

} // namespace covpath::prove
