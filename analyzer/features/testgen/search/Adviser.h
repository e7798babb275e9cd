// Asks a language model for inputs, of a function or of a whole program. What
// it gives is only ever data.

#pragma once

#include "chat/Client.h"
#include "coverage/Coverage.h"

#include "llvm/ADT/BitVector.h"

namespace covpath::testgen {

struct Question {
  static constexpr size_t maxKnown = 6;

  std::string form; ///< What one input is, in words.
  llvm::json::Value schema = nullptr;
  std::vector<FunctionId> functions; ///< Whose code the model sees.
  llvm::json::Array known;           ///< Some inputs so far.
  /// With any, the search has stalled, and these are asked for.
  std::vector<RequirementId> open;
};

/// The counts of requirements are of those that each covers.
struct ModelTally {
  size_t searchAlone = 0, modelAlone = 0, both = 0;
  size_t inputs = 0, illegal = 0;

  ModelTally &operator+=(const ModelTally &other);
  static void fields(auto &self, auto &io) {
    io(self.searchAlone, self.modelAlone, self.both, self.inputs, self.illegal);
  }
};

struct Adviser {
  chat::Client client;
  std::string statement, topic;

  /// The inputs are not yet checked in any way.
  Expected<llvm::json::Array> ask(const graph::Project &project,
                                  const Coverage &coverage,
                                  const Question &question, Notes &notes);
};

/// Those of the functions' requirements that are open without `covered`, which
/// has a bit for each of the project's.
std::vector<RequirementId> openIn(const Coverage &coverage,
                                  ArrayRef<FunctionId> functions,
                                  const llvm::BitVector &covered);

} // namespace covpath::testgen
