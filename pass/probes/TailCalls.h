// Restores the tail calls that markers have blocked.

#pragma once

#include "llvm/IR/Function.h"

namespace covpath::pass {

void restoreTailCalls(llvm::Function &function);

} // namespace covpath::pass
