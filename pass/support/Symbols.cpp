// What symbols say about a value.

#include "support/Symbols.h"

#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace covpath::pass {

bool isConstructorOrDestructor(StringRef symbol) {
  // The demangler keeps pointers into the name.
  std::string name = symbol.str();
  ItaniumPartialDemangler demangler;
  return !demangler.partialDemangle(name.c_str()) && demangler.isCtorOrDtor();
}

StringRef calleeName(const Value *value) {
  const auto *call = dyn_cast_or_null<CallBase>(value);
  const auto *callee =
      call ? dyn_cast<GlobalValue>(withoutCasts(call->getCalledOperand()))
           : nullptr;
  return callee ? callee->getName() : "";
}

bool isIntrinsic(const Value *value, Intrinsic::ID id) {
  const auto *call = dyn_cast_or_null<CallBase>(value);
  return call && call->getIntrinsicID() == id;
}

std::optional<DestructorKind> destructorKind(StringRef symbol) {
  // The name ends in D0, D1 or D2, perhaps ABI tags, and "Ev".
  if (!startsWith(symbol, "_Z") || !endsWith(symbol, "Ev"))
    return std::nullopt;
  size_t at = symbol.rfind('D');
  if (at == StringRef::npos)
    return std::nullopt;
  StringRef rest = symbol.substr(at + 1);
  if (rest[0] < '0' || rest[0] > '2' || (rest.size() != 3 && rest[1] != 'B') ||
      !isConstructorOrDestructor(symbol))
    return std::nullopt;
  return static_cast<DestructorKind>(rest[0] - '0');
}

bool areConstructorVariants(StringRef complete, StringRef base) {
  if (complete.size() != base.size())
    return false;
  size_t at = std::ranges::mismatch(complete, base).in1 - complete.begin();
  return at > 0 && complete.substr(at - 1, 2) == "C1" && base[at] == '2' &&
         complete.substr(at + 1) == base.substr(at + 1) &&
         isConstructorOrDestructor(complete);
}

} // namespace covpath::pass
