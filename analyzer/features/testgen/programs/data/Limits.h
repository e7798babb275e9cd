// Checks, widens and words the limits within which a program's inputs stay.

#pragma once

#include "testgen/programs/data/Form.h"

namespace covpath::testgen::programs {

bool holds(const Form &form, const Relation &relation, const Tokens &tokens);

/// The first limit that the tokens break, as a clause; or empty.
std::string breachOf(const Form &form, const Tokens &tokens);

/// Whether the answer has a negative number though the input has no minus sign.
/// That often means a broken promise, such as an end before its start.
bool hasStrayNegative(const Tokens &tokens, StringRef answer);

/// Widens the limits just so far that the tokens keep them. It leaves those
/// that were given, and the relations that say what a count counts.
void admit(Form &form, const Tokens &tokens);

/// Takes ranges such as `a-z`, and a `-` at either end for itself.
Alphabet alphabetOf(StringRef text);

/// As in "1..9".
std::string rangeText(const Field &field);

struct Limit {
  std::string name, text; ///< As in "n" and "1..9".
  std::string
      source; ///< "examples", "program", "statement", "option" or "guess".
};
/// Of the fields that an example or a test has.
std::vector<Limit> limitsOf(const Form &form, ArrayRef<Specimen> tests);

} // namespace covpath::testgen::programs
