// Makes users' text safe to show.

#pragma once

#include "support/Support.h"

namespace covpath {

/// Writes each byte that is not part of a UTF-8 character as `\xNN`.
std::string validUtf8(StringRef text);

/// Also escapes control characters, so that the text stays on one line and
/// cannot steer a terminal.
std::string printable(StringRef text);

/// Quotes `text` as one word for a POSIX shell, if it needs that.
std::string shellWord(StringRef text);

/// Splits a text into words as a shell would, but expands nothing.
std::vector<std::string> shellWords(StringRef text);

/// The text with one blank between its words, and no other white space.
std::string singleSpaced(StringRef text);

/// "1 test", "2 tests".
std::string counted(size_t count, StringRef noun);

/// "2", "0.25".
std::string decimalOfMillionths(uint64_t millionths);

/// "3 ms", "1.25 s".
std::string durationText(uint64_t microseconds);

/// "a, b and c".
std::string listText(ArrayRef<std::string> items,
                     StringRef conjunction = "and");

/// "a, b, c and 4 more".
std::string shortList(ArrayRef<std::string> items, size_t most = 3);

} // namespace covpath
