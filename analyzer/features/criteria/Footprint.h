// Works out which lines, nodes and edges have run, whatever the criterion is.

#pragma once

#include "coverage/Coverage.h"

namespace covpath::criteria {

class Footprint {
public:
  /// Gives each function of `coverage` its lines and its nodes, none of them
  /// run.
  Footprint(const store::Data &data, const graph::Project &project,
            Coverage &coverage);

  /// Marks the lines that an event of a selected function shows to have run,
  /// and returns them.
  SmallVector<LineCoverage *> addLines(graph::CopyId copy,
                                       const format::Event &event);

  /// Makes `test` the example of the step's nodes and edges that have none yet.
  void addExample(graph::CopyId copy, const format::Event &step, TestId test);

  /// Call it after the last event. It removes the jumps of which the traces
  /// cannot tell, and returns the lines that never ran although their node was
  /// entered.
  std::set<graph::Location> finish();

private:
  FunctionId functionOf(graph::CopyId copy) const {
    return *project.copies[copy.map][copy.index].function;
  }
  LineCoverage &lineAt(FunctionId function, const graph::Location &place);
  void addJumps(graph::CopyId copy, const format::Event &event,
                SmallVector<LineCoverage *> &ran);

  const store::Data &data;
  const graph::Project &project;
  Coverage &coverage;
  /// The lines that come after a call that some test made.
  std::set<graph::Location> awaited;
  std::set<const LineCoverage *> doubtful;
};

} // namespace covpath::criteria
