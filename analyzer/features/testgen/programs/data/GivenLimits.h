// Reads the limits that the user gives, in options or in the statement.

#pragma once

#include "testgen/programs/data/Form.h"

namespace covpath::testgen::programs {

/// One of `--limit NAME=LOW..HIGH`, or else of `--alphabet NAME=CHARACTERS`.
Error overrule(Form &form, StringRef setting, bool isAlphabet);

/// Takes each range such as `1 <= n <= 100` that names a number, and that the
/// examples keep. One such as "from 0 to 100" needs no name if just one number
/// is left that it can mean.
void readStatement(Form &form, StringRef statement, ArrayRef<Tokens> examples);

} // namespace covpath::testgen::programs
