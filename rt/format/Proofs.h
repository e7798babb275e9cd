// A proofs file: what the prover has found about the functions of one map. It
// is a `SealedHeader` and then a `Proofs`, stored by Fields.h.

#pragma once

#include <compare>
#include <cstdint>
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

/// One of the conditions that conflict.
struct Cause {
  enum Kind : uint8_t {
    Before, ///< On the way to the path, control gets from one node to another.
    Turn,   ///< What holds on each turn of a loop before `to`.
    Step,   ///< The path's edge number `from`.
    Last = Step
  };
  Kind kind = Before;
  uint32_t from = 0, to = 0;

  auto operator<=>(const Cause &) const = default;
  static void fields(auto &self, auto &io) {
    io(self.kind, self.from, self.to);
  }
};

struct Finding {
  uint32_t function = 0; ///< An index into the map's functions.
  std::vector<uint32_t> path;
  Verdict verdict = Verdict::Allowed;
  std::vector<Cause> causes; ///< In the order in which they run.

  static void fields(auto &self, auto &io) {
    io(self.function, self.path, self.verdict, self.causes);
  }
};

struct Proofs {
  uint64_t revision = 0; ///< A hash of the prover's sources.
  uint64_t map = 0;
  std::vector<Finding> findings;

  static void fields(auto &self, auto &io) {
    io(self.revision, self.map, self.findings);
  }
};

} // namespace covpath::format
