// Finds the extent of a statement or a function in the source's tokens. These
// are guesses, which decide what is shown and never a requirement's status.

#pragma once

#include "source/SourceText.h"

namespace covpath::source {

/// The simple statement or operand round a place; or empty.
std::string statementAt(const SourceText &text, uint32_t line, uint32_t column);

/// The token after the statement that `line` starts. Nothing if that is a jump,
/// is governed by an `if` or a loop without braces, or holds a block.
std::optional<ptrdiff_t> afterPlainStatement(const SourceText &text,
                                             uint32_t line);

/// The line of the closing brace of a function that starts on the line `first`
/// and has code up to the line `last`.
uint32_t endOfFunction(const SourceText &text, uint32_t first, uint32_t last);

/// For a line that compiles to no instruction, the lines whose code it governs
/// or belongs to: it may hold a `case`, a jump, or a part of a long statement.
std::vector<uint32_t> linesAffectedBy(const SourceText &text, uint32_t line);

} // namespace covpath::source
