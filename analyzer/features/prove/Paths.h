// Decides paths of one compiled function.

#pragma once

#include "format/Proofs.h"
#include "prove/summaries/Summaries.h"

#include <memory>

namespace covpath::logic {
class Z3;
} // namespace covpath::logic

namespace covpath::prove {

class Program;

/// Work is counted, not timed, so that results repeat. A unit is about a
/// microsecond on a current machine.
using Work = uint64_t;

enum class Effort : uint8_t {
  Full,
  Light,   ///< The solver gives up early.
  Lightest ///< And each loop just starts in any state.
};

class PathProver {
public:
  explicit PathProver(const Summaries &summaries);
  ~PathProver();

  /// Fills in each finding, with a proof of the narrowest scope that it finds.
  /// They must be sorted by
  /// path. Once it has spent `allowance`, it removes those that are left, but
  /// it decides one at least. It recurses as deep as the function is long.
  Work prove(SymbolId function, Scope widest,
             std::vector<format::Finding> &findings, Work allowance,
             Effort effort = Effort::Full);

  /// Reads the bitcode anew, so that the caller can change a function before
  /// its first proof. Null if it cannot be read.
  llvm::Function *freshBitcodeOf(SymbolId function);

private:
  const Summaries &summaries;
  std::unique_ptr<Program> program;
  std::unique_ptr<logic::Z3> z3;
};

} // namespace covpath::prove
