// Reads a skip list, and says which cases it names. See format/SkipList.h.

#pragma once

#include "Settings.h"

namespace covpath::rt {

/// Adds the list's options to `settings`, whose program must be known. If the
/// list cannot be read, it warns, and no case is skipped.
void readSkipList(const char *path, Settings &settings);

bool hasSkipList();
bool isSkipped(const char *name);

} // namespace covpath::rt
