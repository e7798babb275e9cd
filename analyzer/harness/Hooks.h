// Makes the copy of the code that the harness runs.

#ifndef COVPATH_HARNESS_HOOKS_H
#define COVPATH_HARNESS_HOOKS_H

#include "harness/Code.h"

namespace covpath::harness {

/// Each copy counts its steps and says where it is. One that `isWatched` also
/// reports nodes, comparisons and events. It fills the code's lists.
std::unique_ptr<llvm::Module> addHooks(Code &code, bool isWatched);

} // namespace covpath::harness

#endif
