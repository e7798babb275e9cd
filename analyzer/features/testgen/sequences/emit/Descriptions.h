// Gives each test a name and a comment that say what it is for.

#pragma once

#include "coverage/Coverage.h"
#include "mutants/Mutants.h"
#include "testgen/sequences/emit/Statements.h"

namespace covpath::testgen::sequences {

struct Scenario : Test {
  Lines comment;
};

/// One sequence, or a few short ones about the same thing.
struct NamedTest {
  std::string name;
  std::vector<Scenario> scenarios;

  /// Of public functions, with those that observe and free.
  size_t callCount(const Interface &interface) const;
};

/// Sorted by the place in the source that each is about.
std::vector<NamedTest> describe(const Interface &interface,
                                const graph::Project &project,
                                const Coverage &coverage,
                                ArrayRef<mutants::Mutant> mutants,
                                std::vector<Test> tests);

} // namespace covpath::testgen::sequences
