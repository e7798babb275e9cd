// Finds which lines of the measured files git says have changed.

#pragma once

#include "graph/Changes.h"

namespace covpath::changes {

/// Compares the work tree round the files' root with `revision`. Fails if one
/// of `selected` is no longer the version that was compiled.
Expected<graph::Changes> since(StringRef revision, const graph::Files &files,
                               ArrayRef<FileId> selected, Notes &notes);

} // namespace covpath::changes
