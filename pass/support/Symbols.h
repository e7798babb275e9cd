// What symbols say about a value.

#pragma once

#include "support/Compat.h"

namespace covpath::pass {

/// The symbol that `value` calls directly; empty for any other value.
llvm::StringRef calleeName(const llvm::Value *value);

bool isIntrinsic(const llvm::Value *value, llvm::Intrinsic::ID id);

bool isConstructorOrDestructor(llvm::StringRef symbol);

enum class DestructorKind : uint8_t { Deleting, Complete, Base };
std::optional<DestructorKind> destructorKind(llvm::StringRef symbol);

/// Whether the two are the C1 and the C2 variant of one constructor.
bool areConstructorVariants(llvm::StringRef complete, llvm::StringRef base);

} // namespace covpath::pass
