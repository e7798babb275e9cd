// A mutation analysis of a project, which goes on from what its folder knows.

#pragma once

#include "graph/Project.h"
#include "mutants/KillMatrix.h"
#include "suite/Tests.h"

namespace covpath::mutate {

struct Settings {
  /// If it is not given, it is as in the last analysis.
  std::optional<bool> comparesOutput;
  bool isFresh = false;    ///< It forgets what the folder knows.
  bool isNarrowed = false; ///< The user chose only a part of the code.
  size_t parallel = 1;
  size_t shardIndex = 0, shardCount = 1;
  std::function<void(StringRef)> onProgress;
};

class Session : public mutants::KillMatrix {
public:
  /// Runs nothing. The arguments must outlive the session, which keeps its
  /// results in the first of `folders`. The notes tell of damaged results.
  static Expected<std::unique_ptr<Session>>
  open(const store::Data &data, const graph::Project &project,
       const suite::Tests &tests, ArrayRef<std::string> folders,
       Settings settings, Notes &notes);

  /// Looks for a killer of each mutant. Like all that runs tests, it saves what
  /// it has found even if it fails or is interrupted.
  virtual Error killMutants() = 0;
  /// Then, for each test that has killed none, looks for a mutant that it
  /// kills.
  virtual Error findIdleTests() = 0;

  /// What is known by now. No mutant is yet marked as equivalent.
  virtual mutants::Analysis analysis() const = 0;
};

} // namespace covpath::mutate
