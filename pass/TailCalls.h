// Restores the tail calls that markers have blocked.

#ifndef COVPATH_PASS_TAILCALLS_H
#define COVPATH_PASS_TAILCALLS_H

#include "llvm/IR/Function.h"

namespace covpath::pass {

void restoreTailCalls(llvm::Function &function);

} // namespace covpath::pass

#endif
