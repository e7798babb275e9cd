// Moves a folder's finished traces into archives, and removes traces.

#pragma once

#include "store/TraceFiles.h"

namespace covpath::store {

/// Leaves a trace alone that is huge or damaged, or that a process may still
/// write, and all if they take little room.
Error archiveTraces(const std::string &folder, ArrayRef<TraceEntry> traces);

/// An archive that keeps some of its traces is written anew.
Error removeTraces(const std::string &folder, ArrayRef<TraceEntry> traces);

} // namespace covpath::store
