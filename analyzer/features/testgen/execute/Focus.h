// A path query, as the harness watches it. With one, the generator counts only
// the calls that satisfy it.

#pragma once

#include "format/Harness.h"
#include "ir/Modules.h"
#include "scenario/Engines.h"

namespace covpath::testgen {

class Focus {
public:
  Focus(const store::Data &data, const graph::Project &project)
      : data(data), project(project) {}

  /// Returns whether that has added probes, so that the harness must be built
  /// anew.
  bool aimAt(const scenario::Query &query);
  /// Has the modules get a marker for each of `probes`.
  void mark(ir::Modules &modules) const;

  struct Call {
    std::vector<format::harness::Visit>
        visits; ///< Its own, without the probes'.
    scenario::Monitor monitor;
  };
  /// Those of the function that has this number in the harness. None if the
  /// visits were cut off.
  std::vector<Call> callsIn(ArrayRef<format::harness::Visit> visits,
                            uint32_t function) const;
  /// Hashes of 29 bits. A new one means that a call has come nearer to the
  /// query, or has taken another edge at the same distance.
  std::vector<uint32_t> featuresOf(ArrayRef<format::harness::Visit> visits,
                                   uint32_t function) const;

  scenario::Query query;
  std::vector<scenario::Probe> probes; ///< All that the harness has.
  scenario::Arcs viable;               ///< The search need not leave them.
  bool wantsBoundaries = false;
  /// A table's row stands for its outermost call alone.
  bool skipsNestedCalls = false;

private:
  const store::Data &data;
  const graph::Project &project;
  /// For each probe that the query needs, its points.
  std::map<uint32_t, SmallVector<size_t, 1>> listeners;
};

/// Turns the markers into hooks.
void hookProbes(llvm::Module &module);

/// As the lines of a test's comment.
std::vector<std::string> causesOf(ArrayRef<scenario::Witness> witnesses);

} // namespace covpath::testgen
