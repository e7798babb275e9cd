// The line by which covpath knows a file as its own, and as unedited.

#pragma once

#include "support/Support.h"

namespace covpath::testgen {

/// The versions of the format. A file has the lowest that can hold it.
inline constexpr unsigned tablesFormat = 1, sequencesFormat = 2;

/// With a blank checksum, which `stamped` fills in.
std::string stampLine(unsigned version = tablesFormat);
std::string stamped(std::string text);

enum class Origin : uint8_t { Foreign, Newer, Edited, Unedited };

/// Changes to white space do not count as edits.
Origin originOf(StringRef text);

} // namespace covpath::testgen
