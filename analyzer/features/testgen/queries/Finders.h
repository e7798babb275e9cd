// Looks for calls that satisfy a path query: by calling the function itself if
// it can have a table, and else through sequences of public calls.

#pragma once

#include "testgen/Pipeline.h"

namespace covpath::testgen::queries {

/// It keeps its harnesses from one query to the next.
class Finders {
public:
  /// If it `isInteractive`, each harness gets the probes of all points that
  /// have no condition, so that few queries need a new one. It refers to all
  /// its arguments but `options`.
  Finders(const store::Data &data, const graph::Project &project,
          Options options, bool isInteractive, Notes &notes);

  /// Fails with the reason why the function cannot be run. It is not yet
  /// prepared.
  Expected<scenario::Finder *> finderFor(FunctionId function);
  /// Works ahead on sequences, if there are headers or a query has needed them.
  /// Returns whether more of that would help.
  Expected<bool> explore(function_ref<bool()> isCancelled);

private:
  Expected<scenario::Finder *> indirectFinder();

  const store::Data &data;
  const graph::Project &project;
  const Options options;
  const bool isInteractive;
  Notes &notes;
  std::map<FunctionId, std::unique_ptr<scenario::Finder>> direct;
  std::unique_ptr<scenario::Finder> indirect;
};

} // namespace covpath::testgen::queries
