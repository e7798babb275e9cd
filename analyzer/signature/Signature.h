// What a function takes and returns, and how to call it.

#ifndef COVPATH_SIGNATURE_SIGNATURE_H
#define COVPATH_SIGNATURE_SIGNATURE_H

#include "signature/DataType.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace covpath::signature {

/// Where an argument of the IR comes from, within `Signature::arguments`.
struct Passing {
  enum Kind : uint8_t { Loaded, Address, Result };
  Kind kind;
  uint64_t offset = 0;
  unsigned parameter = 0;
};

struct Signature {
  std::string name;   ///< With its namespaces and template arguments.
  DataType arguments; ///< A struct, whose members are the parameters.
  DataType result;
  bool isCxx = false, hasCLinkage = true;
  /// A prototype does not reach it: it is static or inline, a template or a
  /// member.
  bool isLocal = false;
  std::vector<Passing> passing;

  const std::vector<DataType> &parameters() const { return arguments.parts; }
  std::optional<unsigned> indexOf(llvm::StringRef parameter) const;
};

/// An error says which parameter is not supported, and why. It reads the
/// function's body, which must be loaded.
llvm::Expected<Signature> readSignature(const llvm::Function &function);

/// By its debug information, or else by its symbols.
bool isCxx(const llvm::Module &module);

/// Whether both can be given the same arguments.
bool takeTheSame(const Signature &a, const Signature &b);

} // namespace covpath::signature

#endif
