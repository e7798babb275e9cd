// The line by which covpath knows a file as its own, and as unedited.

#pragma once

#include "support/Support.h"

namespace covpath::testgen {

/// With a blank checksum, which `stamped` fills in.
std::string stampLine();
std::string stamped(std::string text);

enum class Origin : uint8_t { Foreign, Newer, Edited, Unedited };

/// Changes to white space do not count as edits.
Origin originOf(StringRef text);

} // namespace covpath::testgen
