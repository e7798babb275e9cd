// Shows what one test ran, in order.

#pragma once

#include "graph/Project.h"
#include "suite/Tests.h"

namespace covpath::report {

struct TraceSource {
  const store::Data &data;
  const graph::Project &project;
  const suite::Test &test;
};

/// Both add a note for each reason that the trace is not complete.
void writeTraceText(raw_ostream &out, const TraceSource &source, Notes &notes);
void writeTraceJson(raw_ostream &out, const TraceSource &source, Notes &notes);

} // namespace covpath::report
