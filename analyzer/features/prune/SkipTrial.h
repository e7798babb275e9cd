// Runs each framework's program with its skip list, as the user will. A case
// may pass only after another has run in the same process.

#pragma once

#include "prune/Pruning.h"

namespace covpath::prune {

/// Says what goes wrong with the skip lists, and does not without them.
Expected<Notes> trySkipLists(const suite::Tests &tests, const Pruning &pruning);

} // namespace covpath::prune
