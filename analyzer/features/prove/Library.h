// Models the results of the standard libraries' common functions.

#pragma once

#include "prove/Machine.h"

namespace covpath::prove {

class Library {
public:
  explicit Library(Machine &machine);

  /// Of a call whose effects are in `version` already. Nothing if it has no
  /// model.
  std::optional<Datum> resultOf(const llvm::CallBase &call, SymbolId callee,
                                const Frame &frame, MemoryId &version);
  /// If it is the load that `isdigit` and its kin expand to in C.
  std::optional<Datum> readClasses(const llvm::Instruction &instruction,
                                   const Frame &frame, MemoryId version);

  /// Notes what the result is if an allocation, a read or a write succeeds.
  void expectSuccess(const llvm::CallBase &call, Term result,
                     const Frame &frame);

private:
  /// The same for the same name and inputs. The second says if it is new.
  std::pair<Term, bool> answerTo(StringRef name, std::vector<uint32_t> inputs,
                                 unsigned width);
  Term readOnlyResult(const llvm::CallBase &call, const Symbol &callee,
                      ArrayRef<Term> arguments, MemoryId version);
  Term readString(ir::LibcFunction::Operation member, ArrayRef<Term> arguments,
                  MemoryId version);
  Term classesOf(Term letter, MemoryId version);
  Term changeCase(Term letter, bool toLower, Term otherwise);
  Term firstByte(Term text, MemoryId version);

  Machine &machine;
  logic::Terms &terms;
  Place locale;
  std::map<std::pair<StringRef, std::vector<uint32_t>>, Term> answers;
};

} // namespace covpath::prove
