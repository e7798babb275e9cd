// A proofs file: what the prover has found about the functions that were
// compiled from one source file. It is a `SealedHeader` and then a `Proofs`,
// stored by Fields.h.

#pragma once

#include "format/Scope.h"

#include "llvm/Support/xxhash.h"

#include <compare>
#include <string>
#include <vector>

namespace covpath::format {

enum class Verdict : uint8_t {
  Infeasible,
  Allowed, ///< The model lets the path run, so no proof exists in it.
  TooHard, ///< The solver reached its limit.
  TooBig,
  Unsupported, ///< The bitcode cannot be read, or its control flow not
               ///< followed.
  Crashed,     ///< This is never stored.
  Last = Unsupported
};

/// One of the conditions that conflict. Its lines count from the first line of
/// their function, so they stay right if that moves.
struct Cause {
  enum Kind : uint8_t {
    Before, ///< On the way to the path, control gets from one node to another.
    Turn,   ///< What holds on each turn of a loop before `to`.
    Step,   ///< The path's edge number `from`.
    Dereference, ///< Line `from` has used a pointer, which is thus not null.
    Known,       ///< What `text` says, of a variable or a function.
    Argument,    ///< What `text` says of the IR's argument `from`.
    /// Line `from` calls the symbol `text`. That is the path's own function if
    /// `to` is 1, a caller of that if it is 2, and so on.
    Call,
    DeadCall, ///< Likewise, but no run gets to the call.
    Uncalled, ///< No call that can run leads to the function.
    Last = Uncalled
  };
  Kind kind = Before;
  uint32_t from = 0, to = 0;
  /// The hash of the caller in which it lies. 0 for the path's own function.
  uint64_t caller = 0;
  std::string text;

  auto operator<=>(const Cause &) const = default;
  static void fields(auto &self, auto &io) {
    io(self.kind, self.from, self.to, self.caller, self.text);
  }
};

struct Finding {
  std::vector<uint32_t> path;
  Verdict verdict = Verdict::Allowed;
  Scope scope = Scope::Function; ///< If it is infeasible.
  Need need = Need::Nothing;     ///< If it is allowed.
  std::vector<Cause> causes;     ///< In the order in which they run.

  static void fields(auto &self, auto &io) {
    io(self.path, self.verdict, self.scope, self.need, self.causes);
  }
};

/// Findings about one function.
struct FindingGroup {
  std::string symbol;
  uint64_t key = 0; ///< A hash of all that they can depend on.
  std::vector<Finding> findings;

  static void fields(auto &self, auto &io) {
    io(self.symbol, self.key, self.findings);
  }
};

struct Proofs {
  uint64_t revision = 0;            ///< A hash of the prover's sources.
  std::vector<FindingGroup> groups; ///< The newest comes last.

  static void fields(auto &self, auto &io) { io(self.revision, self.groups); }
};

/// The file is named for the source's path, so that it outlives an edit.
inline uint64_t proofsId(llvm::StringRef source) {
  return llvm::xxHash64(source);
}

} // namespace covpath::format
