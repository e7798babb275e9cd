// What a query asks of the generator and of the prover, which know nothing of
// each other.

#pragma once

#include "coverage/Criterion.h"
#include "scenario/Query.h"
#include "support/Clock.h"

#include "llvm/Support/JSON.h"

namespace covpath::scenario {

/// A value that a decision has used, and the line that set it.
struct Cause {
  std::string variable;
  uint32_t defined, used;
  bool isPassedIn;

  bool operator==(const Cause &) const = default;
};

/// One for each value, with all the lines that decide on it.
std::vector<std::string> causeLines(ArrayRef<Cause> causes);

/// Each once, in the order of their uses. Only locals and parameters whose
/// address is never taken have any.
std::vector<Cause> causesAlong(const format::Function &function,
                               ArrayRef<NodeId> path);

/// A call that has really run, and satisfies the query.
struct Witness {
  llvm::json::Value input = nullptr;
  std::vector<std::string> lines; ///< The input as source text.
  std::vector<NodeId> path;
  Arcs arcs;
  std::vector<Cause> causes;
};

/// Runs the code.
class Finder {
public:
  struct Task {
    const Query &query;
    const Arcs &viable; ///< Those that are not known to be impossible.
    double seconds;
    function_ref<bool()> isCancelled;
  };
  /// What `-o` asks for.
  struct Wishes {
    std::optional<Criterion> criterion; ///< Without one, the edges.
    /// The edge pairs that the suite leaves open, if it runs the function at
    /// all.
    std::set<std::vector<NodeId>> uncovered;
  };
  struct Tests {
    std::string text; ///< Empty if there is none.
    size_t count = 0;
    Arcs arcs; ///< Those that they take in calls that satisfy the query.
  };

  virtual ~Finder() = default;
  /// Call this first for each query. It builds a harness, unless the last one
  /// will do.
  virtual Error prepare(const Query &query) = 0;
  /// Looks for calls that take `wanted` edges; or for any call, if there are
  /// none.
  virtual Expected<std::vector<Witness>> search(const Task &task,
                                                const Arcs &wanted) = 0;
  /// Takes the bits of the arguments in the IR.
  virtual std::optional<Witness> tryArguments(ArrayRef<uint64_t>) {
    return std::nullopt;
  }
  /// Runs the function on each input that it can have. Gives witnesses for all
  /// edges that the satisfying calls take; or nothing, if an input fails or the
  /// time runs out.
  virtual std::optional<std::vector<Witness>> tryAll(const Task &) {
    return std::nullopt;
  }
  virtual Expected<Tests> writeTests(const Task &task,
                                     const Wishes &wishes) = 0;
  /// Works ahead for later queries. Returns whether more of that would help.
  virtual Expected<bool> explore(function_ref<bool()>) { return false; }

  /// It reaches the function only through the public interface.
  bool isIndirect = false;
  bool hasMissed = false;      ///< The latest search has not even called it.
  bool takesArguments = false; ///< `tryArguments` can succeed.
  bool hasFewInputs = false;   ///< So can `tryAll`.
};

/// Whether a call can satisfy the query and take one of `arcs`; or at all, if
/// there are none.
struct Question {
  const Query *query;
  Arcs arcs;
  unsigned turns = 0; ///< Each loop gets so many exact ones at least.
  /// Only runs within those turns count. It then finds arguments, and proves
  /// nothing.
  bool isBounded = false;
  /// The function's lines whose decisions and assignments may go any way.
  std::set<uint32_t> ignoredLines;
};

struct Reply {
  bool isImpossible = false;
  bool hasLoops = false;
  std::vector<uint64_t> arguments; ///< Some that may do it; or none.

  static void fields(auto &self, auto &io) {
    io(self.isImpossible, self.hasLoops, self.arguments);
  }
};

/// Gives a reply for each. What it has not decided by the deadline is not
/// impossible.
using Prover =
    std::function<std::vector<Reply>(ArrayRef<Question>, Clock::time_point)>;

} // namespace covpath::scenario
