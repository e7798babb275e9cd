// What the runtime needs to tell apart the tests that one process runs.

#pragma once

#include "map/Plan.h"

namespace covpath::pass {

/// Lays out an `abi::FunctionEntry` for each function.
class FunctionTable {
public:
  void add(const Plan &plan, bool hasGate);
  std::string finish();

private:
  std::string bytes;
};

/// Whether `function` hands a test to Unity, cmocka or covpath.h.
bool runsTests(const llvm::Function &function);

/// Tells the runtime of each test that the module hands to Unity or cmocka, and
/// lets it skip the test. The frameworks themselves need not be instrumented.
void hookTestFrameworks(llvm::Module &module);

} // namespace covpath::pass
